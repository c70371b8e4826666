// A command declares its flags once; parsing and help both come from that.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/suggest.hpp"
#include "core/host/provider.hpp"

namespace tagline::cli {

using core::Names;
using core::UsageError;

struct Flag {
  std::string name;
  std::string value;  // such as "FILE", or "FILE..." for several; empty for a switch
  std::string help;
  Names choices;
  char letter = 0;
  bool repeats = false;
  bool required = false;
  // Why a value could never do, or "". May be null.
  std::string (*why_refused)(const std::string& value) = nullptr;
};

class Arguments {
 public:
  Arguments(Names operands, std::map<std::string, Names, std::less<>> flags)
      : operands_(std::move(operands)), flags_(std::move(flags)) {}

  const Names& operands() const { return operands_; }
  // Standard input, as "-", if there are none.
  std::string input_path() const { return operands_.empty() ? "-" : operands_[0]; }
  bool has(std::string_view flag) const { return flags_.contains(flag); }
  Names all(std::string_view flag) const;
  std::optional<std::string> find(std::string_view flag) const;
  // A flag's comma-separated names.
  std::optional<Names> list(std::string_view flag) const;
  std::optional<std::uint32_t> number(std::string_view flag, std::uint32_t minimum) const;

  // Null in the plain program.
  const std::shared_ptr<core::PluginProvider>& provider() const { return provider_; }
  void set_provider(std::shared_ptr<core::PluginProvider> provider) {
    provider_ = std::move(provider);
  }

 private:
  std::shared_ptr<core::PluginProvider> provider_;
  Names operands_;
  std::map<std::string, Names, std::less<>> flags_;
};

struct Command {
  std::string name;  // "train", "plugin list"
  Names operands;    // as in {"MODEL", "[FILE...]"}
  std::string summary;
  std::vector<Flag> flags;
  Names examples;
  void (*run)(const Arguments&) = nullptr;
  std::string lister;  // the command that lists what its operands may be, if they are not files
};

// Nothing if `--help` was asked for.
std::optional<Arguments> parse(const Command& command, const Names& words);
std::string usage(const Command& command);
std::string help(const Command& command);
// A flag's help, with its choices.
std::string help(const Flag& flag);

// Returns the exit status.
int run_one_of(const std::vector<Command>& commands, const Names& words,
               const std::shared_ptr<core::PluginProvider>& provider);

Command train_command();
Command distill_command();
Command check_command();
Command run_command();
Command select_command();
Command serve_command();
Command eval_command();
Command score_command();
Command convert_command();
Command inspect_command();
Command experiment_command();
Command plugin_schema_command();
std::vector<Command> plugin_commands();
std::vector<Command> corpus_commands();

}  // namespace tagline::cli
