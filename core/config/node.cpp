#include "core/config/node.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/files.hpp"

namespace tagline::core {
namespace {

template <class Number>
bool parse_number(const Node& node, Number& value) {
  std::string_view text = node.text;
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return node.type == Node::Type::scalar && error == std::errc() &&
         end == text.data() + text.size();
}

}  // namespace

std::string Place::prefix() const {
  if (!source) return {};
  if (!source->has_lines || line == 0) return source->name + ": ";
  return fmt::format("{}:{}:{}: ", source->name, line, column);
}

Failure Place::failure(std::string_view message) const { return Failure(prefix().append(message)); }

Node Node::scalar(std::string text) { return {.type = Type::scalar, .text = std::move(text)}; }
Node Node::map() { return {.type = Type::map}; }

Node Node::list(const Names& texts) {
  return {.type = Type::list, .items = transformed(texts, scalar)};
}

const Node* Node::find(std::string_view name) const {
  const auto& entries = as_map();
  const auto found = std::ranges::find(entries, name, &Node::key);
  return found == entries.end() || found->is_null() ? nullptr : &*found;
}

const Node& Node::at(std::string_view name) const {
  if (const Node* found = find(name)) return *found;
  if (key.empty()) throw place.failure("the key '{}' is missing", name);
  throw key_place.failure("'{}' needs the key '{}'", key, name);
}

Node& Node::set(const std::string& name, Node value) {
  value.key = name;
  if (!value.key_place.source) value.key_place = value.place;
  if (value.type == Type::list) {
    for (Node& item : value.items) item.key = name;
  }
  const auto found = std::ranges::find(items, name, &Node::key);
  if (found != items.end()) return *found = std::move(value);
  return items.emplace_back(std::move(value));
}

void Node::erase(std::string_view name) {
  std::erase_if(items, [&](const Node& item) { return item.key == name; });
}

Names Node::keys() const { return transformed(as_map(), &Node::key); }

void Node::allow_only(const Names& allowed, std::string_view owner) const {
  for (const Node& item : as_map()) {
    if (contains(allowed, item.key)) continue;
    throw item.key_place.failure("{} has no key '{}'{}", owner, item.key,
                                 suggest(item.key, allowed));
  }
}

const std::vector<Node>& Node::as_map() const {
  if (!is_map()) throw expected("a mapping of keys to values");
  return items;
}

std::vector<Node> Node::as_list() const {
  if (type == Type::list) return items;
  if (type == Type::scalar) return {*this};
  throw expected("a list");
}

Names Node::as_names() const { return transformed(as_list(), &Node::as_text); }

const std::string& Node::as_text() const {
  if (type != Type::scalar) throw expected("a single value");
  return text;
}

const std::string& Node::as_choice(const Names& choices) const {
  if (contains(choices, as_text())) return text;
  throw place.failure("'{}' cannot be '{}'{}", key, text, suggest(text, choices));
}

bool Node::as_bool() const {
  if (contains({"true", "True", "TRUE", "yes", "on"}, text)) return true;
  if (contains({"false", "False", "FALSE", "no", "off"}, text)) return false;
  throw expected("true or false");
}

std::int64_t Node::as_integer(std::int64_t minimum, std::int64_t maximum) const {
  std::int64_t value = 0;
  if (!parse_number(*this, value)) throw expected("a whole number");
  if (value < minimum) throw expected(fmt::format("at least {}", minimum));
  if (value > maximum) throw expected(fmt::format("at most {}", maximum));
  return value;
}

double Node::as_real() const {
  double value = 0;
  if (!parse_number(*this, value) || !std::isfinite(value)) throw expected("a number, such as 0.5");
  return value;
}

std::int64_t Node::as_version(std::string_view kind, std::int64_t newest) const {
  const std::int64_t version = as_integer(1, INT32_MAX);
  if (version <= newest) return version;
  throw place.failure(
      "the {} is in format version {}, newer than this tagline's {}; upgrade tagline", kind,
      version, newest);
}

std::string Node::as_path() const {
  if (place.is_in_model()) return as_text();
  return absolute_path(as_text(), place.source ? place.source->folder : "");
}

std::string Node::as_existing_file() const {
  std::string path = as_path();
  const std::string why = why_unreadable(path);
  if (why.empty()) return path;
  throw place.failure("cannot read {}: {}{}", path, why,
                      text.find('\\') == std::string::npos ? "" : "; separate folders with /");
}

Failure Node::expected(std::string_view what) const {
  const std::string found = type == Type::scalar ? "'" + text + "'"
                            : type == Type::list ? "a list"
                            : type == Type::map  ? "a mapping"
                                                 : "empty";
  return place.failure("{} must be {}, but is {}", key.empty() ? "this" : "'" + key + "'", what,
                       found);
}

}  // namespace tagline::core
