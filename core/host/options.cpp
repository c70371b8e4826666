#include "core/host/options.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <tagline/layer.hpp>

#include "core/base/stored_path.hpp"
#include "core/config/yaml.hpp"

namespace tagline::core {
namespace {

void check_bounds(const tagline_option& option, const Node& node, double value) {
  if (option.minimum == option.maximum) return;
  if (value < option.minimum) throw node.expected(fmt::format("at least {}", option.minimum));
  if (value > option.maximum) throw node.expected(fmt::format("at most {}", option.maximum));
}

std::int64_t integer_of(const Node& node) {
  return node.as_integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
}

void resolve_one(const tagline_option& option, Node& node) {
  switch (option.type) {
    case TAGLINE_TYPE_BOOL:
      node.text = node.as_bool() ? "true" : "false";
      break;
    case TAGLINE_TYPE_INTEGER:
      check_bounds(option, node, static_cast<double>(integer_of(node)));
      break;
    case TAGLINE_TYPE_REAL:
      check_bounds(option, node, node.as_real());
      break;
    case TAGLINE_TYPE_PATH:
      node.text = node.as_path();
      break;
    case TAGLINE_TYPE_FILE_TEXT:
      if (!node.is_map()) {
        if (node.place.is_in_model()) {
          throw node.place.failure(
              "'{}' names a file, but a model must hold the text itself; train it again", node.key);
        }
        Node text = Node::scalar(read_text(node.as_existing_file()));
        node.type = Node::Type::map;
        node.set("text", std::move(text));
      }
      node.allow_only({"text"}, "'" + node.key + "'");
      node.at("text").as_text();
      break;
    default:
      option.choices != nullptr ? node.as_choice(split(option.choices, '|')) : node.as_text();
  }
}

Node resolve(const tagline_option& option, Node node) {
  if (option.shape == TAGLINE_SHAPE_ONE) {
    resolve_one(option, node);
    return node;
  }
  if (option.shape == TAGLINE_SHAPE_LIST) {
    node.items = node.as_list();
    node.type = Node::Type::list;
  } else {
    node.as_map();
  }
  for (Node& item : node.items) resolve_one(option, item);
  return node;
}

constexpr tagline_option runner_key(const char* name, std::uint32_t type, std::uint32_t shape,
                                    std::uint32_t flags, const char* help) {
  return {sizeof(tagline_option), type, shape, flags, name, help};
}

constexpr auto learn_key =
    runner_key("learn", TAGLINE_TYPE_STRING, TAGLINE_SHAPE_LIST, TAGLINE_OPTION_REQUIRED,
               "The gold to learn: DATA.COLUMN, several of those, or a training-only layer");
constexpr auto train_on_key = runner_key("train_on", TAGLINE_TYPE_STRING, TAGLINE_SHAPE_MAP, 0,
                                         "Predicted layers, each with the gold or training-only "
                                         "layer that replaces it while this stage trains");
constexpr auto fit_key = runner_key("fit", TAGLINE_TYPE_STRING, TAGLINE_SHAPE_LIST, 0,
                                    "The data whose training text to fit on (default: all)");
constexpr auto continue_key = runner_key("continue", TAGLINE_TYPE_PATH, TAGLINE_SHAPE_ONE, 0,
                                         "A model whose stage of this name training goes on from");
constexpr auto compare_key =
    runner_key("compare", TAGLINE_TYPE_STRING, TAGLINE_SHAPE_MAP, TAGLINE_OPTION_RUN_TIME,
               "Layers and their gold, as LAYER: DATA.COLUMN (default: every learnt layer)");

}  // namespace

std::vector<const tagline_option*> stage_keys(const Plugin& plugin) {
  std::vector<const tagline_option*> keys;
  if (plugin.learns_from(TAGLINE_LEARNS_FROM_GOLD)) {
    keys.push_back(&learn_key);
    if (plugin.teacher() == nullptr) keys.push_back(&train_on_key);
  }
  if (plugin.learns_from(TAGLINE_LEARNS_FROM_TEXT)) keys.push_back(&fit_key);
  if (plugin.trainer() != nullptr && plugin.trainer()->can_continue != 0) {
    keys.push_back(&continue_key);
  }
  if (plugin.evaluator() != nullptr) keys.push_back(&compare_key);
  keys.insert(keys.end(), plugin.options().begin(), plugin.options().end());
  return keys;
}

Node default_of(const Plugin& plugin, const tagline_option& option) {
  Node node = parse_yaml(option.default_value, {.name = plugin.path(), .has_lines = false});
  node.key = option.name;
  node = resolve(option, std::move(node));
  // Later errors about it should point at the stage, which the user can see.
  node.place = {};
  for (Node& item : node.items) item.place = {};
  return node;
}

Node resolve_options(const Plugin& plugin, const Node& stage) {
  Names allowed{"use"};
  for (const tagline_option* option : stage_keys(plugin)) allowed.emplace_back(option->name);
  const std::string owner = fmt::format("stage '{}' ({})", stage.key, plugin.name());
  stage.allow_only(allowed, owner);

  Node resolved = Node::map();
  for (const tagline_option* option : plugin.options()) {
    if (const Node* given = stage.find(option->name)) {
      resolved.set(option->name, resolve(*option, *given));
    } else if (option->default_value != nullptr) {
      resolved.set(option->name, default_of(plugin, *option));
    } else if ((option->flags & TAGLINE_OPTION_REQUIRED) != 0) {
      throw stage.key_place.failure("{} needs the option '{}' ({})", owner, option->name,
                                    option->help);
    }
  }
  return resolved;
}

std::string folder_or_name(const Node& value) {
  const std::string& text = value.as_text();
  if (is_stored_folder(text)) return find_folder(text);
  if (text.empty() || value.place.is_in_model()) return text;
  std::error_code error;
  const std::string folder = std::filesystem::weakly_canonical(value.as_path() + "/.", error);
  const bool is_path =
      text.find_first_of("/.~") == 0 || std::filesystem::is_directory(folder, error);
  return is_path ? folder.substr(0, folder.find_last_not_of('/') + 1) : text;
}

Names check_option_files(const Plugin& plugin, const Node& resolved) {
  Names paths;
  for (const tagline_option* option : plugin.options()) {
    const Node* node = resolved.find(option->name);
    if (node == nullptr || option->type != TAGLINE_TYPE_PATH) continue;
    if (option->shape == TAGLINE_SHAPE_ONE) paths.push_back(node->as_existing_file());
    for (const Node& item : node->items) paths.push_back(item.as_existing_file());
  }
  return paths;
}

std::string describe_type(const tagline_option& option) {
  constexpr std::array names{"", "boolean", "integer", "number", "string", "path", "path"};
  std::string one =
      option.choices != nullptr ? join(split(option.choices, '|'), " | ") : names[option.type];
  const char* plural = option.choices != nullptr ? "" : "s";
  if (option.shape == TAGLINE_SHAPE_LIST) return fmt::format("list of {}{}", one, plural);
  if (option.shape == TAGLINE_SHAPE_MAP) return fmt::format("map of {}{}", one, plural);
  return one;
}

OptionValues::OptionValues(const Plugin& plugin, Node resolved) : resolved_(std::move(resolved)) {
  for (const tagline_option* option : plugin.options()) {
    const Node* node = resolved_.find(option->name);
    top_.push_back(node != nullptr ? add(*option, *node, option->shape != TAGLINE_SHAPE_ONE)
                                   : nullptr);
  }
}

const tagline_value* OptionValues::add(const tagline_option& option, const Node& node,
                                       bool is_collection) {
  Entry& entry = entries_.emplace_back(Entry{.node = &node});
  tagline_value& value = entry.value;
  value.size = sizeof value;
  value.key = to_abi(node.key);
  value.text = to_abi(node.text);
  if (is_collection) {
    for (const Node& item : node.items) entry.items.push_back(add(option, item, false));
    value.count = static_cast<std::uint32_t>(entry.items.size());
    value.items = entry.items.data();
  } else if (option.type == TAGLINE_TYPE_BOOL) {
    value.integer = node.as_bool() ? 1 : 0;
  } else if (option.type == TAGLINE_TYPE_INTEGER) {
    value.integer = integer_of(node);
  } else if (option.type == TAGLINE_TYPE_REAL) {
    value.real = node.as_real();
  } else if (option.type == TAGLINE_TYPE_FILE_TEXT) {
    value.text = to_abi(node.at("text").text);
  } else if ((option.flags & TAGLINE_OPTION_OR_FOLDER) != 0) {
    entry.folder = folder_or_name(node);
    if (std::error_code error;
        entry.folder.starts_with('/') && !std::filesystem::is_directory(entry.folder, error)) {
      throw node.place.failure("there is no folder {}", entry.folder);
    }
    value.text = to_abi(entry.folder);
  }
  return &value;
}

const Place* OptionValues::place_of(const tagline_value* value) const {
  const auto found =
      std::ranges::find(entries_, value, [](const Entry& entry) { return &entry.value; });
  return found != entries_.end() && found->node->place.source ? &found->node->place : nullptr;
}

}  // namespace tagline::core
