#include "core/host/library.hpp"

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <utility>

#include "core/base/failure.hpp"
#include "core/base/files.hpp"
#include "core/host/abi_sizes.hpp"

namespace tagline::core {
namespace {

const tagline_plugin* open_library(const std::string& path) {
  constexpr const char* entry = "tagline_plugin_entry";
  if (const auto why = why_unreadable(path); !why.empty()) throw Failure("{}: {}", path, why);
  // Binding everything now turns a missing symbol into an error here, not a crash in mid-run.
  const auto mode = static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  boost::dll::shared_library library;
  try {
    library.load(path, mode);
  } catch (const std::system_error& error) {
    // Boost wraps dlerror's words, which are the ones that help, in its own.
    std::string_view reason = error.what();
    const std::size_t start = reason.find("dlerror: ");
    if (start != std::string_view::npos)
      reason = reason.substr(0, reason.rfind(')')).substr(start + 9);
    if (reason.starts_with(path + ": ")) reason.remove_prefix(path.size() + 2);
    throw Failure("{}: cannot be loaded as a plugin: {}", path, reason);
  }
  if (!library.has(entry)) {
    throw Failure("{}: is not a tagline plugin: it does not export the symbol {}", path, entry);
  }
  const tagline_plugin* plugin = library.get<const tagline_plugin*()>(entry)();
  if (plugin == nullptr) throw Failure("{}: is not a tagline plugin: {} gave NULL", path, entry);
  return plugin;
}

template <class Ability>
const Ability* find_ability(const tagline_plugin& plugin, const char* id) {
  return plugin.ability != nullptr ? static_cast<const Ability*>(plugin.ability(id)) : nullptr;
}

bool is_name(const char* name, std::string_view punctuation) {
  return name != nullptr && *name != '\0' &&
         std::ranges::all_of(std::string_view(name), [&](char c) {
           return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ||
                  punctuation.find(c) != std::string_view::npos;
         });
}

}  // namespace

Plugin::Plugin(const std::string& path)
    : path_(absolute_path(path)),
      files_{path_},
      raw_(std::shared_ptr<void>(), open_library(path_)) {
  read_declaration();
}

Plugin::Plugin(ProvidedPlugin provided)
    : path_(std::move(provided.path)),
      files_(std::move(provided.files)),
      language_(std::move(provided.language)),
      raw_(std::move(provided.raw)) {
  read_declaration();
}

void Plugin::read_declaration() {
  if (raw_->abi_version != TAGLINE_ABI_VERSION) {
    throw Failure("{}: was built for plugin ABI version {}, but this tagline has version {}; {}",
                  path_, raw_->abi_version, TAGLINE_ABI_VERSION,
                  raw_->abi_version > TAGLINE_ABI_VERSION ? "it is newer, so upgrade tagline"
                                                          : "rebuild the plugin");
  }
  if (!has_first_members(*raw_)) {
    throw Failure("{}: its tagline_plugin is too small; set `size` to its sizeof", path_);
  }
  trainer_ = find_ability<tagline_train_ability>(*raw_, TAGLINE_ABILITY_TRAIN);
  calibrator_ = find_ability<tagline_calibrate_ability>(*raw_, TAGLINE_ABILITY_CALIBRATE);
  importer_ = find_ability<tagline_import_ability>(*raw_, TAGLINE_ABILITY_IMPORT);
  teacher_ = find_ability<tagline_teach_ability>(*raw_, TAGLINE_ABILITY_TEACH);
  tokenizer_ = find_ability<tagline_tokenize_ability>(*raw_, TAGLINE_ABILITY_TOKENIZE);
  evaluator_ = find_ability<tagline_evaluate_ability>(*raw_, TAGLINE_ABILITY_EVALUATE);
  inspector_ = find_ability<tagline_inspect_ability>(*raw_, TAGLINE_ABILITY_INSPECT);
  check_declaration();
}

bool Plugin::is_default() const {
  return find_ability<void>(*raw_, TAGLINE_ABILITY_DEFAULT) != nullptr;
}

void Plugin::check_declaration() const {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Failure("{}: is a faulty plugin: {}", path_, what);
  };
  const auto is_whole = [](const auto* ability, auto... functions) {
    return ability == nullptr ||
           (has_first_members(*ability) && ((ability->*functions != nullptr) && ...));
  };
  require(is_name(raw_->name, "-_"), "its name must be lower-case letters, digits, '-' and '_'");
  require(raw_->version != nullptr && raw_->summary != nullptr, "it lacks a version or a summary");
  require(raw_->create != nullptr && raw_->destroy != nullptr, "it lacks `create` or `destroy`");
  require(
      is_whole(trainer_, &tagline_train_ability::train, &tagline_train_ability::load) &&
          is_whole(calibrator_, &tagline_calibrate_ability::is_enabled,
                   &tagline_calibrate_ability::train_sample, &tagline_calibrate_ability::calibrate,
                   &tagline_calibrate_ability::load_calibration) &&
          is_whole(importer_, &tagline_import_ability::signature, &tagline_import_ability::pipeline,
                   &tagline_import_ability::convert) &&
          is_whole(teacher_, &tagline_teach_ability::teach) &&
          is_whole(tokenizer_, &tagline_tokenize_ability::cut) &&
          is_whole(evaluator_, &tagline_evaluate_ability::count,
                   &tagline_evaluate_ability::summarise) &&
          is_whole(inspector_, &tagline_inspect_ability::inspect),
      "one of its abilities lacks a function or its size");
  require(trainer_ == nullptr || trainer_->learns_from <= TAGLINE_LEARNS_FROM_GOLD,
          "`learns_from` is not a TAGLINE_LEARNS_FROM_ value; it may need a later tagline");
  require(calibrator_ == nullptr || learns_from(TAGLINE_LEARNS_FROM_GOLD),
          "it calibrates its scores, so it must learn from gold");
  require(importer_ == nullptr || (trainer_ != nullptr && *importer_->signature != '\0'),
          "it imports models, so it must learn, and give their signature");
  require(teacher_ == nullptr || learns_from(TAGLINE_LEARNS_FROM_GOLD),
          "it is a label source, so it must learn from gold");
  require(tokenizer_ == nullptr || !learns_from(TAGLINE_LEARNS_FROM_GOLD),
          "it is a tokenizer, which runs before any other stage, so it cannot learn from gold");

  require(raw_->option_count == 0 || raw_->options != nullptr, "its options are NULL");
  std::vector<std::string_view> taken{"use", "learn", "train_on", "fit", "continue", "compare"};
  for (const tagline_option* option : options()) {
    require(option != nullptr && has_first_members(*option) && is_name(option->name, "-_"),
            "an option lacks its size, or a name of lower-case letters, digits and underscores");
    const std::string about = fmt::format("its option '{}' ", option->name);
    require(std::ranges::count(taken, option->name) == 0, about + "has a name that is taken");
    require(option->help != nullptr, about + "has no help");
    require(option->type >= TAGLINE_TYPE_BOOL && option->type <= TAGLINE_TYPE_FILE_TEXT &&
                option->shape <= TAGLINE_SHAPE_MAP && option->flags < 2 * TAGLINE_OPTION_OR_FOLDER,
            about + "has an unknown type, shape or flag; it may need a later tagline");
    taken.emplace_back(option->name);
  }
}

}  // namespace tagline::core
