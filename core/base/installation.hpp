// Where tagline's own files are, worked out from where its code was loaded, so the tree can move.
#pragma once

#include <string>

namespace tagline::core {

// The file that holds this code: the program, or the shared library.
std::string runner_file();
std::string installation_prefix();
std::string builtin_plugin_folder();
std::string data_folder();
std::string program_folder();

}  // namespace tagline::core
