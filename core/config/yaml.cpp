#include "core/config/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "core/base/files.hpp"
#include "core/io/lines.hpp"

namespace tagline::core {
namespace {

// Builds the tree from the parser's events, since yaml-cpp's own tree keeps duplicate keys and lets
// aliases form cycles.
class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::shared_ptr<const Source> source) : source_(std::move(source)) {
    root_.place = {source_, 1, 1};
  }

  Node take() { return std::move(root_); }
  Place place(const YAML::Mark& mark) const { return {source_, mark.line + 1, mark.column + 1}; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma, yaml-cpp would begin empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw place(mark).failure("not valid YAML: nothing can begin with this character");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.place = place(mark)}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add({.type = Node::Type::scalar, .text = value, .place = place(mark)}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw place(mark).failure("this alias refers to its own container");
    charge(found->second, open_.size(), place(mark));
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({.type = Node::Type::list, .place = place(mark)}, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({.type = Node::Type::map, .place = place(mark)}, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Container {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  // awaiting its value
    std::set<std::string> keys;
  };

  void charge(const Node& node, std::size_t depth, const Place& where) {
    ++nodes_;
    bytes_ += node.text.size() + node.key.size();
    if (depth > max_yaml_depth) throw where.failure("nested more than {} deep", max_yaml_depth);
    if (nodes_ > max_yaml_nodes || bytes_ > max_yaml_bytes) {
      throw where.failure(
          "with aliases expanded, this is more than the limit of {} values or {} MB",
          max_yaml_nodes, max_yaml_bytes >> 20);
    }
    for (const Node& item : node.items) charge(item, depth + 1, where);
  }

  void open(Node node, YAML::anchor_t anchor) {
    charge(node, open_.size(), node.place);
    open_.push_back({std::move(node), anchor});
  }

  void close() {
    Container done = std::move(open_.back());
    open_.pop_back();
    add(std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (node.items.empty() || anchor != YAML::NullAnchor) charge(node, open_.size(), node.place);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (open_.empty()) {
      if (!root_.is_null() && !node.is_null()) {
        throw node.place.failure("a second YAML document begins here; a file holds only one");
      }
      if (!node.is_null()) root_ = std::move(node);
    } else if (open_.back().node.is_map()) {
      add_to_map(open_.back(), std::move(node));
    } else {
      open_.back().node.items.push_back(std::move(node));
    }
  }

  static void add_to_map(Container& map, Node node) {
    if (!map.key) {
      if (node.type != Node::Type::scalar) {
        throw node.place.failure("a key must be plain text; put it in quotes");
      }
      if (!map.keys.insert(node.text).second) {
        throw node.place.failure("the key '{}' is given twice; remove one", node.text);
      }
      map.key = std::move(node);
      return;
    }
    node.key = map.key->text;
    node.key_place = map.key->place;
    if (node.is_null()) node.place = node.key_place;
    if (node.type == Node::Type::list) {
      for (Node& item : node.items) item.key = node.key;
    }
    map.node.items.push_back(std::move(node));
    map.key.reset();
  }

  std::shared_ptr<const Source> source_;
  Node root_;
  std::vector<Container> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  int document_start_ = -1;
  std::size_t nodes_ = 0;
  std::size_t bytes_ = 0;
};

// The usual causes of yaml-cpp's terse errors, judged by the line that it stopped on.
std::string_view syntax_hint(const std::string& text, int line_number) {
  std::istringstream lines(text);
  std::string line;
  for (int i = 0; i <= line_number; ++i) std::getline(lines, line);
  if (std::ranges::count(line, '[') > 1) {
    return "; inside [...], a template needs quotes, as in [\"word[0]\"]";
  }
  return line.find('\\') != std::string::npos ? "; write a backslash inside single quotes" : "";
}

// Editors put these in by themselves. YAML reads them as letters, and so misreads the structure.
void refuse_false_indentation(const std::string& text,
                              const std::shared_ptr<const Source>& source) {
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t indent = line.find_first_not_of(' ');
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == std::string::npos || line[first] == '#') continue;
    const Place place{source, number, static_cast<int>(indent) + 1};
    if (line[indent] == '\t') throw place.failure("indent with spaces, not tabs");
    if (line.compare(indent, 2, "\u00A0") == 0) {
      throw place.failure("indent with plain spaces; this is a no-break space");
    }
  }
}

void emit(const Node& node, YAML::Emitter& out) {
  const auto is_scalar = [](const Node& item) { return item.type == Node::Type::scalar; };
  switch (node.type) {
    case Node::Type::null:
      out << YAML::Null;
      break;
    case Node::Type::scalar:
      out << node.text;
      break;
    case Node::Type::list:
      if (std::ranges::all_of(node.items, is_scalar)) out << YAML::Flow;
      out << YAML::BeginSeq;
      for (const Node& item : node.items) emit(item, out);
      out << YAML::EndSeq;
      break;
    case Node::Type::map:
      out << YAML::BeginMap;
      for (const Node& item : node.items) emit(item, out << YAML::Key << item.key << YAML::Value);
      out << YAML::EndMap;
      break;
  }
}

}  // namespace

Node parse_yaml(const std::string& text, Source source) {
  const auto shared = std::make_shared<const Source>(std::move(source));
  TreeBuilder builder(shared);
  std::istringstream stream(text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw builder.place(error.mark)
        .failure("not valid YAML: {}{}", error.msg, syntax_hint(text, error.mark.line));
  }
  return builder.take();
}

std::string read_text(const std::string& path) {
  std::string text;
  for_each_line(path, [&](std::string_view line, std::uint64_t /*number*/) {
    text.append(line).push_back('\n');
    if (text.size() > max_yaml_bytes) {
      throw Failure("{}: is larger than the limit of {} MB for settings", path,
                    max_yaml_bytes >> 20);
    }
  });
  return text;
}

Node read_yaml(const std::string& path) {
  const Source source{.name = path, .folder = folder_of(path)};
  const std::string text = read_text(path);
  refuse_false_indentation(text, std::make_shared<const Source>(source));
  return parse_yaml(text, source);
}

std::string to_yaml(const Node& node) {
  YAML::Emitter out;
  emit(node, out);
  return std::string(out.c_str()) + "\n";
}

}  // namespace tagline::core
