// Flags that several commands share, and what they set up.
#pragma once

#include <initializer_list>
#include <vector>

#include "core/api/label_files.hpp"
#include "core/api/session.hpp"
#include "core/cli/command.hpp"
#include "core/cli/console.hpp"

namespace tagline::cli {

using Flags = std::vector<Flag>;

// The groups in turn, then the flags that every command has.
Flags with_common_flags(std::initializer_list<Flags> groups);
Flag set_flag(const std::string& help = "Replace a key of the pipeline with a YAML value",
              const std::string& value = "KEY=VALUE");
Flag json_flag();
// For a command that writes nowhere else. `value` is as in "DIR".
Flag required_output_flag(std::string value, std::string help);
// How to read any input; `input_flags` adds its format and columns.
Flags reading_flags();
Flags input_flags();
Flags output_flags();
// For a command that takes a PIPELINE: the data to train it on, and `--set`.
Flags pipeline_flags();

// Those of `--set`.
std::vector<core::Override> overrides_of(const Arguments& arguments);

// A base of Session, so that the console is there before anything reports to it.
struct WithConsole {
  Console console;
};

// What every command works with.
struct Session : WithConsole, core::Session {
  explicit Session(const Arguments& arguments);
};

// Also heeds `pipeline_flags`.
struct PipelineSession : Session {
  // `other_flags` describe another input than the pipeline's data.
  explicit PipelineSession(const Arguments& arguments, const Names& other_flags = {});
};

// Fails if --output is this input, whose gold or comments would be lost.
void refuse_to_replace(const Arguments& arguments, const std::string& input);

// For messages.
std::string input_name(const std::string& path);
std::optional<core::Format> format_flag(const Arguments& arguments, std::string_view flag);
// Its columns are those of `--columns`, or else empty.
core::ReadOptions read_options(const Arguments& arguments, const std::string& path);
// All but its layers. Fails if --output names a kind of file that cannot be written.
core::WriteOptions write_options(const Arguments& arguments, core::Format input);

}  // namespace tagline::cli
