#include "python/command_line.hpp"

namespace tagline::python {

int run_command_line(const std::vector<std::string>& words,
                     const std::shared_ptr<core::PluginProvider>& provider) {
  return cli::run_command_line(words, provider);
}

}  // namespace tagline::python
