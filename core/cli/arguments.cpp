#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <charconv>
#include <sstream>

#include "core/cli/command.hpp"

namespace tagline::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe_flags(const Command& command) {
  constexpr unsigned width = 100;
  po::options_description description("Options", width);
  for (const Flag& flag : command.flags) {
    const std::string name = flag.letter != 0 ? flag.name + ',' + flag.letter : flag.name;
    const std::string text = help(flag);
    if (flag.value.empty()) {
      description.add_options()(name.c_str(), text.c_str());
    } else {
      auto* value = po::value<std::string>()->value_name(flag.value);
      description.add_options()(
          name.c_str(), flag.value.ends_with("...") ? value->multitoken() : value, text.c_str());
    }
  }
  description.add_options()("help,h", "Show this help");
  return description;
}

std::vector<po::option> scan(const Command& command, const Names& words) {
  // An abbreviation that works today would break when a later flag came to share it.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    const auto description = describe_flags(command);
    return po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& error) {
    Names known;
    for (const Flag& flag : command.flags) known.push_back("--" + flag.name);
    const std::string given = error.get_option_name();
    throw UsageError("unknown option '{}'{}", given,
                     core::suggest(given.substr(0, given.find('=')), known));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

void check_operands(const Command& command, const Names& given) {
  const Names& wanted = command.operands;
  if (given.size() < wanted.size() && !wanted[given.size()].starts_with('[')) {
    throw UsageError("{} is missing", wanted[given.size()]);
  }
  if (given.size() > wanted.size() && (wanted.empty() || !wanted.back().ends_with("...]"))) {
    throw UsageError("did not expect '{}'", given[wanted.size()]);
  }
}

void check_flag(const Flag& flag, const Arguments& arguments) {
  const Names values = arguments.all(flag.name);
  if (flag.required && values.empty())
    throw UsageError("--{} {} is missing", flag.name, flag.value);
  if (!flag.repeats && values.size() > 1) throw UsageError("--{} is given twice", flag.name);
  for (const auto& value : values) {
    if (value.empty()) throw UsageError("--{} needs a {}", flag.name, flag.value);
    const std::string why = flag.why_refused != nullptr ? flag.why_refused(value) : "";
    if (!why.empty()) throw UsageError("--{}: {}", flag.name, why);
    if (flag.choices.empty() || core::contains(flag.choices, value)) continue;
    throw UsageError("--{} cannot be '{}'{}", flag.name, value, core::suggest(value, flag.choices));
  }
}

}  // namespace

Names Arguments::all(std::string_view flag) const {
  const auto found = flags_.find(flag);
  return found == flags_.end() ? Names{} : found->second;
}

std::optional<std::string> Arguments::find(std::string_view flag) const {
  const Names values = all(flag);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<Names> Arguments::list(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  Names names = core::split(*find(flag), ',');
  for (auto& name : names) {
    std::erase(name, ' ');
    if (name.empty())
      throw UsageError("--{} takes names with commas between, as in word,pos", flag);
    // Any other may be several levels of one layer of spans.
    if (name == "word" && std::ranges::count(names, name) > 1) {
      throw UsageError("--{} names '{}' twice", flag, name);
    }
  }
  return names;
}

std::optional<std::uint32_t> Arguments::number(std::string_view flag, std::uint32_t minimum) const {
  const auto text = find(flag);
  if (!text) return std::nullopt;
  std::uint32_t value = 0;
  const char* end = text->data() + text->size();
  const auto result = std::from_chars(text->data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || value < minimum) {
    throw UsageError("--{} takes a whole number from {} up, not '{}'", flag, minimum, *text);
  }
  return value;
}

std::optional<Arguments> parse(const Command& command, const Names& words) {
  Names operands;
  std::map<std::string, Names, std::less<>> flags;
  for (const po::option& option : scan(command, words)) {
    Names& values = option.position_key >= 0 ? operands : flags[option.string_key];
    values.insert(values.end(), option.value.begin(), option.value.end());
  }
  if (flags.contains("help")) return std::nullopt;
  check_operands(command, operands);
  Arguments arguments(std::move(operands), std::move(flags));
  for (const Flag& flag : command.flags) check_flag(flag, arguments);
  return arguments;
}

std::string usage(const Command& command) {
  std::string line = command.name;
  for (const auto& operand : command.operands) line += " " + operand;
  for (const Flag& flag : command.flags) {
    if (!flag.required) continue;
    line += fmt::format(" -{} {}", flag.letter != 0 ? std::string{flag.letter} : "-" + flag.name,
                        flag.value);
  }
  return line;
}

std::string help(const Flag& flag) {
  return flag.choices.empty() ? flag.help : flag.help + ": " + core::join(flag.choices);
}

std::string help(const Command& command) {
  std::ostringstream text;
  text << "Usage: tagline " << usage(command) << " [options]\n\n"
       << command.summary << ".\n\n"
       << describe_flags(command) << "\nExamples:\n";
  for (const auto& example : command.examples) text << "  " << example << '\n';
  return text.str();
}

}  // namespace tagline::cli
