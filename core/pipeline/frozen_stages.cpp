#include "core/pipeline/frozen_stages.hpp"

#include <algorithm>

#include "core/pipeline/conventions.hpp"

namespace tagline::core {
namespace {

bool has_stage(const ModelFile& file, const std::string& name) {
  return file.manifest().at("stages").find(name) != nullptr;
}

// The stage's saved options, with those that its entry changes.
Node changed_options(const Plugin& plugin, Node options, const Node& entry) {
  Names allowed{"source", "stage"};
  for (const tagline_option* option : plugin.options()) {
    if ((option->flags & TAGLINE_OPTION_RUN_TIME) != 0) allowed.emplace_back(option->name);
  }
  for (const Node& item : entry.items) {
    if (!contains(allowed, item.key)) {
      throw item.key_place.failure("stage '{}' is frozen, so it takes no '{}'{}", entry.key,
                                   item.key, suggest(item.key, allowed));
    }
    if (item.key != "source" && item.key != "stage") options.set(item.key, item);
  }
  return options;
}

}  // namespace

FrozenStages::FrozenStages(Node entries, const ModelFile* saved, const Plugins& plugins,
                           const Context& context)
    : entries_(std::move(entries)), saved_(saved), plugins_(&plugins), context_(&context) {
  const auto first = std::ranges::find_if(entries_.items, is_frozen);
  if (saved == nullptr && first != entries_.items.end() && entries_.find("word") == nullptr &&
      has_stage(*locate(*first).first, "word")) {
    Node word{.type = Node::Type::map,
              .key = "word",
              .place = first->place,
              .key_place = first->key_place};
    word.set("source", first->at("source"));
    entries_.items.insert(entries_.items.begin(), std::move(word));
  }
  for (const Node& entry : entries_.items) {
    if (saved != nullptr || is_frozen(entry)) names_.try_emplace(locate(entry), entry.key);
  }
}

FrozenStages::SavedStage FrozenStages::locate(const Node& entry) {
  if (saved_ != nullptr) return {saved_, entry.key};
  const Node& source = entry.at("source");
  const std::string path = source.as_existing_file();
  if (!files_.contains(path)) {
    try {
      files_.try_emplace(path, load_file(path), path);
    } catch (const Failure& failure) {
      throw source.place.failure(failure.what());
    }
  }
  const ModelFile& file = files_.at(path);
  const Node* other = entry.find("stage");
  const std::string name = other != nullptr ? other->as_text() : entry.key;
  if (!has_stage(file, name)) {
    throw(other != nullptr ? other->place : entry.key_place)
        .failure("{} has no stage '{}', so say which to take with 'stage'{}", source.text, name,
                 suggest(name, file.manifest().at("pipeline").at("stages").keys()));
  }
  return {&file, name};
}

Node FrozenStages::add(const Node& entry, std::vector<PipelineStage>& stages) {
  add_stage(locate(entry), entry.key, entry, stages);
  Node resolved = entry;
  resolved.find("source")->text = entry.at("source").as_path();
  return resolved;
}

void FrozenStages::add_stage(const SavedStage& saved, const std::string& name, const Node& entry,
                             std::vector<PipelineStage>& stages) {
  const auto& [file, old_name] = saved;
  const Plugin& plugin = file->plugin_of(old_name, *plugins_);
  if (plugin.teacher() != nullptr || (name == "word" && plugin.tokenizer() == nullptr)) {
    throw entry.key_place.failure(
        "'{}' ({}) cannot be taken from a model as '{}', since it {}", old_name, plugin.name(),
        name, name == "word" ? "is no tokenizer" : "writes its layers only in training");
  }
  Node origin = file->origin_of(old_name);
  Node options = origin.at("options");
  // Release 0.1.0, whose models list no files, kept names unless told otherwise.
  const bool is_from_first_release = saved_ == nullptr && file->manifest().find("files") == nullptr;
  if (is_from_first_release && options.find(names_option) != nullptr) {
    options.set(names_option, Node::scalar("false"));
  }
  if (name == entry.key) options = changed_options(plugin, std::move(options), entry);
  auto hosted = std::make_unique<HostedStage>(
      plugin,
      StageSetup{origin.at("name").as_text(), entry.key_place, resolve_options(plugin, options),
                 origin.at("language").as_text(), origin.at("inputs").as_names()},
      *context_);
  file->load(old_name, *hosted, *context_);

  Node reads = Node::map();
  hosted->rename(name, [&](const std::string& writer) {
    const Node* renamed = origin.at("reads").find(writer);
    std::string old = renamed != nullptr ? renamed->as_text() : writer;
    // A tokenizer normalises the words as written, and without one every stage sees those.
    if (old == "word" && (plugin.tokenizer() != nullptr || !has_stage(*saved.first, old))) {
      old = written_words;
    }
    const std::string local = name == "word" ? name : local_name({saved.first, old}, entry, stages);
    return reads.set(writer, Node::scalar(local)).text;
  });
  origin.set("reads", std::move(reads));
  origin.set("options", hosted->setup().options);
  stages.push_back({.hosted = std::move(hosted),
                    .frozen = Frozen{origin, file->learnt_sentences(old_name), entry.key}});
}

std::string FrozenStages::local_name(const SavedStage& saved, const Node& entry,
                                     std::vector<PipelineStage>& stages) {
  const auto& [file, old] = saved;
  if (const auto known = names_.find(saved); known != names_.end()) return known->second;
  const Names inputs = file->manifest().at("pipeline").at("inputs").as_names();
  if (!has_stage(*file, old) && (old == written_words || contains(inputs, old))) return old;
  std::string name = saved_ != nullptr ? old : entry.key + "/" + old;
  names_[saved] = name;
  // Else it is an optional layer that the model never had, and must not find here.
  if (has_stage(*file, old)) add_stage(saved, name, entry, stages);
  return name;
}

}  // namespace tagline::core
