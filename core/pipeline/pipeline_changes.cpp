#include "core/pipeline/pipeline_changes.hpp"

#include <algorithm>

#include "core/data/catalog.hpp"
#include "core/pipeline/conventions.hpp"

namespace tagline::core {
namespace {

// The stage or data entry that has the key at `path`, or null.
Node* entry_at(const Names& path, std::string_view section, Node& pipeline) {
  Node* entries = path.size() == 3 && path[0] == section ? pipeline.find(section) : nullptr;
  Node* entry = entries != nullptr ? entries->find(path[1]) : nullptr;
  return entry != nullptr && entry->is_map() ? entry : nullptr;
}

const tagline_option* option_of(const Plugin* plugin, std::string_view key) {
  return plugin != nullptr ? plugin->find_option(key) : nullptr;
}

const tagline_option* option_of(const Node& stage, std::string_view key, const Plugins& plugins) {
  const Node* use = stage.find("use");
  return option_of(use != nullptr ? plugins.find(use->as_text()) : nullptr, key);
}

// All that `--set` says counts as one place.
bool is_written_with(const Node& one, const Node& other) {
  const auto &a = one.place.source, &b = other.place.source;
  return a == b || (a && b && !a->has_lines && !b->has_lines);
}

// Where a list that is to grow is not written out, it begins as what it would have been.
void write_out_list(const Names& path, const std::string& key, Node& pipeline,
                    const Plugins& plugins) {
  if (path.size() == 1 && key == "inputs" && pipeline.find(key) == nullptr) {
    pipeline.set(key, Node::list({"word"}));
  } else if (Node* stage = entry_at(path, "stages", pipeline)) {
    const tagline_option* option = option_of(*stage, key, plugins);
    if (stage->find(key) != nullptr || option == nullptr) return;
    if (option->shape == TAGLINE_SHAPE_ONE) return;
    stage->set(key, option->default_value != nullptr
                        ? default_of(*plugins.find(stage->at("use").text), *option)
                    : option->shape == TAGLINE_SHAPE_MAP ? Node::map()
                                                         : Node::list());
  } else if (Node* data = entry_at(path, "data", pipeline)) {
    if (data->find(key) != nullptr || data->find("corpus") == nullptr) return;
    const Node name = data->at("corpus");
    const Node* given = find_corpus(name).find(key);
    if (given == nullptr) return;
    Node& list = data->set(key, *given);
    if (!contains({"train", "dev", "test"}, key)) return;
    list.items = given->as_list();
    list.type = Node::Type::list;
    for (Node& file : list.items) {
      file.text = fmt::format("{}{}/{}", corpus_prefix, name.text, file.text);
      file.place = name.place;
    }
  }
}

// A frozen stage and one that is to be trained have no keys in common. But `source` may also be an
// option of the stage's plugin.
void switch_stage_kind(const Override& change, Node& pipeline, const Plugins& plugins) {
  Node* stage = entry_at(change.path, "stages", pipeline);
  if (stage == nullptr || change.value.is_null()) return;
  const bool freezes = change.path[2] == "source" && !is_frozen(*stage) &&
                       option_of(*stage, "source", plugins) == nullptr;
  const bool thaws = change.path[2] == "use" && is_frozen(*stage);
  if (!freezes && !thaws) return;
  std::erase_if(stage->items, [&](const Node& key) { return !is_written_with(key, change.value); });
}

// Options that were written for a stage's old plugin go with it, unless the new one has them too.
void drop_old_options(const Override& change, Node& pipeline, const Plugins& plugins) {
  Node* stage = entry_at(change.path, "stages", pipeline);
  if (stage == nullptr || change.path[2] != "use" || stage->find("use") == nullptr) return;
  const Plugin* old = plugins.find(stage->at("use").text);
  const Plugin* next = plugins.find(change.value.text);
  std::erase_if(stage->items, [&](const Node& item) {
    return next != nullptr && option_of(old, item.key) != nullptr &&
           option_of(next, item.key) == nullptr && !is_written_with(item, change.value);
  });
}

// Whether the change removes another plugin's option, which may have gone with that plugin.
bool is_dropped_already(const Override& change, Node& pipeline, const Plugins& plugins) {
  const Node* stage = entry_at(change.path, "stages", pipeline);
  if (stage == nullptr || !change.value.is_null()) return false;
  const std::string& key = change.path[2];
  return stage->find(key) == nullptr && option_of(*stage, key, plugins) == nullptr &&
         std::ranges::any_of(plugins.names(), [&](const std::string& name) {
           return option_of(plugins.find(name), key) != nullptr;
         });
}

// Other training data is not to be tuned or scored on the splits that it inherits from a corpus.
void drop_inherited_splits(const Override& change, Node& pipeline) {
  Node* data = entry_at(change.path, "data", pipeline);
  if (data == nullptr || change.value.is_null()) return;
  if (change.path[2] == "corpus") {
    for (const Split split : all_splits) {
      const Node* files = data->find(name_of(split));
      if (files != nullptr && !is_written_with(*files, change.value)) data->erase(name_of(split));
    }
  }
  const Node* corpus = data->find("corpus");
  if (change.path[2] != "train" || corpus == nullptr || is_written_with(*corpus, change.value))
    return;
  if (change.value.place.source->has_lines) {
    data->erase("corpus");
    return;
  }
  // One `--set` changes one key, so the corpus still gives the columns.
  for (const char* split : {"dev", "test"}) {
    if (data->find(split) == nullptr) data->set(split, Node::list());
  }
}

}  // namespace

void change_pipeline(const Override& change, Node& pipeline, const Plugins& plugins) {
  for (const Override& one : spread_over_taggers(change, pipeline, plugins)) {
    if (const auto key = one.appended_key()) write_out_list(one.path, *key, pipeline, plugins);
    switch_stage_kind(one, pipeline, plugins);
    drop_old_options(one, pipeline, plugins);
    if (!is_dropped_already(one, pipeline, plugins)) apply(one, pipeline);
  }
}

void apply_users_change(const Override& change, Node& pipeline, const Plugins& plugins) {
  drop_inherited_splits(change, pipeline);
  change_pipeline(change, pipeline, plugins);
}

void merge(const Node& overlay, const Names& path, Node& pipeline, const Plugins& plugins) {
  std::vector<Node> items = overlay.items;
  // Removals come first, and appending last, when a stage's plugin is known.
  std::ranges::stable_sort(items, {}, [&](const Node& item) {
    if (item.is_null()) return 0;
    if (item.key == "use" || item.key == "corpus") return 1;
    return item.key.ends_with('+') ? 3 : 2;
  });
  for (Node& item : items) {
    Override change{path, item};
    change.path.push_back(item.key);
    const Node* old = &pipeline;
    for (const auto& key : change.path) old = old != nullptr ? old->find(key) : nullptr;
    const bool is_entry = path.empty() || path.size() == 1;
    if (!item.is_map() || change.appended_key() || !(is_entry || (old && old->is_map()))) {
      apply_users_change(change, pipeline, plugins);
      continue;
    }
    if ((old == nullptr || !old->is_map()) && item.key != "*") {
      change.value.items.clear();
      apply(change, pipeline);
    }
    merge(item, change.path, pipeline, plugins);
  }
}

void replace_main_data(Node data, Node& pipeline) {
  const Node* entries = pipeline.find("data");
  const Names names = entries != nullptr ? entries->keys() : Names{};
  if (names.size() > 1 && !contains(names, "main")) {
    throw data.place.failure(
        "the pipeline's data are {}; say which to replace, as in --set 'data.{}={{train: FILE}}'",
        join(names), names[0]);
  }
  const std::string name = names.size() == 1 ? names[0] : "main";
  const Node* old = names.empty() ? nullptr : entries->find(name);
  if (data.find("train") == nullptr) {  // it only says how to read the files
    for (const Node& item : data.items) apply({{"data", name, item.key}, item}, pipeline);
    return;
  }
  // These formats give other kinds of layer than a column file does, which the stages rely on.
  if (old != nullptr && data.find("format") == nullptr) {
    const Node* format = old->find("format");
    if (const Node* corpus = old->find("corpus"); format == nullptr && corpus != nullptr) {
      format = find_corpus(*corpus).find("format");
    }
    if (format != nullptr && contains({"crfsuite", "table"}, format->text)) {
      data.set("format", *format);
    }
  }
  apply({{"data", name}, std::move(data)}, pipeline);
}

}  // namespace tagline::core
