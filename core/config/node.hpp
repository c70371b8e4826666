// A tree of settings in which every value knows where it was written.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/suggest.hpp"

namespace tagline::core {

struct Source {
  std::string name;
  std::string folder;  // that relative paths start from; empty for the current one
  bool has_lines = true;
  bool is_model = false;  // so it holds all that its stages need, and may send them to no file
};

struct Place {
  std::shared_ptr<const Source> source;
  int line = 0;  // from 1
  int column = 0;

  // "ner.yaml:14:9: " and the message.
  Failure failure(std::string_view message) const;
  template <class First, class... Rest>
  Failure failure(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest) const {
    return failure(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...));
  }
  std::string prefix() const;
  bool is_in_model() const { return source && source->is_model; }
};

// The `as_` functions fail with the node's place and key if it is not what they ask for.
struct Node {
  enum class Type : std::uint8_t { null, scalar, list, map };

  Type type = Type::null;
  std::string text;
  std::vector<Node> items;  // of a list, or of a map in the order written
  std::string key;          // in a map; a list's items bear the list's key
  Place place;
  Place key_place;

  static Node scalar(std::string text);
  static Node number(std::uint64_t value) { return scalar(std::to_string(value)); }
  static Node list(const Names& texts = {});
  static Node map();

  bool is_null() const { return type == Type::null; }
  bool is_map() const { return type == Type::map; }

  // In a map. A key whose value is null counts as absent.
  const Node* find(std::string_view name) const;
  Node* find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }
  const Node& at(std::string_view name) const;
  Node& set(const std::string& name, Node value);
  void erase(std::string_view name);
  Names keys() const;
  // Refuses any other key. `owner` is as in "stage 'pos'".
  void allow_only(const Names& allowed, std::string_view owner) const;

  const std::vector<Node>& as_map() const;
  // A single value counts as a list of one.
  std::vector<Node> as_list() const;
  Names as_names() const;
  const std::string& as_text() const;
  const std::string& as_choice(const Names& choices) const;
  bool as_bool() const;
  std::int64_t as_integer(std::int64_t minimum, std::int64_t maximum) const;
  double as_real() const;
  // The version of a file's format. `kind` is as in "pipeline".
  std::int64_t as_version(std::string_view kind, std::int64_t newest) const;
  // Absolute, read against the folder of the file that it was written in. One in a model stays as
  // it is stored, for Model::locate.
  std::string as_path() const;
  std::string as_existing_file() const;

  Failure expected(std::string_view what) const;
};

}  // namespace tagline::core
