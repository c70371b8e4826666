#include "core/pipeline/pipeline.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "core/data/catalog.hpp"
#include "core/data/joint_columns.hpp"
#include "core/pipeline/frozen_stages.hpp"
#include "core/pipeline/pipeline_file.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t max_stages = 1000;

// Names appear in templates, in `stage.port`, in `--layers a,b` and in `--set a.b=c`.
void check_name(const std::string& name, const Place& place) {
  const auto is_allowed = [](unsigned char byte) {
    return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '-';
  };
  if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
    throw place.failure("'{}' cannot be a name; use letters, digits, '_' and '-'", name);
  }
}

const Plugin& find_plugin(const Node& entry, const Plugins& plugins) {
  if (!entry.is_map()) throw entry.expected("a mapping, such as {use: PLUGIN}");
  if (entry.find("use") == nullptr) {
    for (const Node& item : entry.items) {
      const std::string hint = suggest(item.key, {"use", "source"});
      if (!hint.ends_with('?')) continue;
      throw item.key_place.failure("stage '{}' has no key '{}'{}", entry.key, item.key, hint);
    }
  }
  const Node& use = entry.at("use");
  if (const Plugin* plugin = plugins.find(use.as_text())) return *plugin;
  const std::string hint = plugins.near_miss(use.text);
  throw use.place.failure("stage '{}' uses the plugin '{}', which is not installed{}", entry.key,
                          use.text, hint.empty() ? plugins.way_to_add({}) : hint);
}

// It lends its language and its tokenizer's options, since its features and tokens depend on them.
std::optional<ModelFile> continued_model(const Node& stages) {
  for (const Node& entry : stages.as_map()) {
    const Node* model = entry.is_map() ? entry.find("continue") : nullptr;
    if (model == nullptr) continue;
    const std::string path = model->as_existing_file();
    return ModelFile(load_file(path), path);
  }
  return std::nullopt;
}

Node with_continued_tokenizer(Node entry, const Node& stages, const Plugins& plugins) {
  const std::optional<ModelFile> model = continued_model(stages);
  const Node* record = model ? model->manifest().at("stages").find("word") : nullptr;
  const Plugin& plugin = find_plugin(entry, plugins);
  if (record == nullptr || record->at("plugin").as_text() != plugin.name()) return entry;
  const Node saved = model->origin_of("word").at("options");
  for (const tagline_option* option : plugin.options()) {
    const Node* value = saved.find(option->name);
    const bool is_file =
        option->type == TAGLINE_TYPE_PATH || option->type == TAGLINE_TYPE_FILE_TEXT;
    if (value != nullptr && !is_file && entry.find(option->name) == nullptr) {
      entry.set(option->name, *value);
    }
  }
  return entry;
}

}  // namespace

Node resolve_stage_options(const Plugin& plugin, Node stage) {
  for (const tagline_option* option : plugin.options()) {
    if (option->type != TAGLINE_TYPE_PATH && option->type != TAGLINE_TYPE_FILE_TEXT) continue;
    const auto value = std::ranges::find(stage.items, option->name, &Node::key);
    if (value == stage.items.end()) continue;
    locate_corpus_file(*value);
    if (option->shape != TAGLINE_SHAPE_ONE) std::ranges::for_each(value->items, locate_corpus_file);
  }
  return resolve_options(plugin, stage);
}

Pipeline::Pipeline(const Node& file, const Plugins& plugins, const Context& context,
                   const ModelFile* saved) {
  if (const Node* node = file.find("tagline")) node->as_version("pipeline", pipeline_version);
  file.allow_only(
      {"tagline", "extends", "language", "seed", "jackknife", "inputs", "data", "stages"},
      "a pipeline");
  if (const Node* node = file.find("extends")) {
    throw node->place.failure("'extends' can be given only in a pipeline's own file");
  }
  if (const Node* node = file.find("language")) {
    language_ = node->as_text();
  } else if (const Node* stages = file.find("stages")) {
    const std::optional<ModelFile> model = continued_model(*stages);
    if (model) language_ = model->manifest().at("pipeline").at("language").as_text();
  }
  if (const Node* node = file.find("seed")) {
    seed_ = node->as_integer(0, std::numeric_limits<std::int64_t>::max());
  }
  if (const Node* node = file.find("jackknife")) {
    jackknife_ = static_cast<std::uint32_t>(node->as_integer(0, 100));
    if (jackknife_ == 1) throw node->expected("at least 2 folds, or 0 to turn it off");
  }
  if (const Node* node = file.find("inputs")) {
    inputs_ = node->as_names();
    for (const Node& input : node->as_list()) check_name(input.text, input.place);
  }
  resolved_.place = file.place;
  resolved_.set("tagline", Node::number(pipeline_version));
  resolved_.set("language", Node::scalar(language_));
  resolved_.set("seed", Node::number(seed_));
  resolved_.set("jackknife", Node::number(jackknife_));
  resolved_.set("inputs", Node::list(inputs_));

  Node data = Node::map();
  if (const Node* entries = file.find("data")) {
    for (const Node& entry : entries->as_map()) {
      check_name(entry.key, entry.key_place);
      data.set(entry.key, resolve_data_entry(entry));
    }
  }
  resolved_.set("data", std::move(data));

  const Node& entries = file.at("stages");
  if (entries.as_map().empty() || entries.items.size() > max_stages) {
    throw entries.key_place.failure("a pipeline needs from 1 to {} stages", max_stages);
  }
  resolved_.set("stages", Node::map());
  FrozenStages frozen(entries, saved, plugins, context);
  for (const Node& entry : frozen.entries().items) {
    check_name(entry.key, entry.key_place);
    if (is_frozen(entry)) {
      resolved_.items.back().set(entry.key, frozen.add(entry, stages_));
    } else if (entry.key == "word" && saved == nullptr) {
      add_stage(with_continued_tokenizer(entry, entries, plugins), plugins, context);
    } else {
      add_stage(entry, plugins, context);
    }
  }
  std::vector<const HostedStage*> hosted;
  hosted.reserve(stages_.size());
  for (const PipelineStage& stage : stages_) hosted.push_back(stage.hosted.get());
  wiring_.emplace(std::move(hosted), inputs_);
  for (const std::size_t index : wiring_->order()) find_gold(index);
  check_provided();
  check_views();
  check_evaluators();
  all_targets();  // which checks the stages that restate others
}

void Pipeline::add_stage(const Node& entry, const Plugins& plugins, const Context& context) {
  const Plugin& plugin = find_plugin(entry, plugins);
  if (plugin.tokenizer() != nullptr && entry.key != "word") {
    throw entry.key_place.failure("stage '{}' is a tokenizer, so it must be named 'word'",
                                  entry.key);
  }
  const Node options = resolve_stage_options(plugin, entry);
  PipelineStage& stage = stages_.emplace_back();
  Node resolved{.type = Node::Type::map, .place = entry.place, .key_place = entry.key_place};
  resolved.set("use", entry.at("use"));

  if (plugin.learns_from(TAGLINE_LEARNS_FROM_GOLD)) {
    if (entry.find("learn") == nullptr) {
      throw entry.key_place.failure("stage '{}' needs 'learn: DATA.COLUMN', the labels to learn",
                                    entry.key);
    }
    resolved.set("learn", entry.at("learn"));
    if (const Node* train_on = entry.find("train_on")) resolved.set("train_on", *train_on);
  }
  if (plugin.learns_from(TAGLINE_LEARNS_FROM_TEXT)) {
    stage.fit = data_names();
    if (const Node* fit = entry.find("fit")) {
      stage.fit.clear();
      for (const Node& name : fit->as_list()) stage.fit.push_back(known_data(name, name.as_text()));
      resolved.set("fit", *fit);
    }
  }
  if (const Node* model = entry.find("continue")) {
    Node& path = resolved.set("continue", *model);
    path.text = model->as_path();
    stage.continue_from = path;
  }
  if (const Node* compare = entry.find("compare")) {
    for (const Node& item : compare->as_map())
      stage.compare.push_back({item.key, parse_gold(item)});
    resolved.set("compare", *compare);
  }
  for (const Node& option : options.items) resolved.set(option.key, option);
  resolved_.items.back().set(entry.key, std::move(resolved));

  stage.hosted = std::make_unique<HostedStage>(
      plugin, StageSetup{entry.key, entry.key_place, options, language_, inputs_}, context);
}

void Pipeline::find_gold(std::size_t index) {
  PipelineStage& stage = stages_[index];
  if (stage.frozen) return;
  const Node& entry = resolved_.at("stages").at(stage.name());
  const Node* learn = entry.find("learn");
  const Node* train_on = entry.find("train_on");
  if (learn == nullptr) return;
  if (!wiring_->is_derived_gold(learn->text) || stage.hosted->plugin().teacher() != nullptr) {
    stage.learn = parse_gold(*learn);
    if (train_on == nullptr) return;
    for (const Node& item : train_on->as_map()) {
      check_is_read(item);
      const GoldColumn gold = parse_gold(item);
      if (gold.data != stage.learn->data)
        throw item.expected(
            fmt::format("a column of '{}', which it learns from", stage.learn->data));
      const auto* layer = wiring_->find(item.key);
      const auto learnt =
          layer != nullptr && layer->stage ? stages_[*layer->stage].learn : std::nullopt;
      if (learnt && learnt->column != gold.column && is_joint(learnt->column))
        throw item.place.failure(
            "'train_on' must list the columns that '{}' learns, in their order: {}", item.key,
            learnt->column);
      stage.gold_inputs.push_back({item.key, gold});
    }
    return;
  }
  const std::size_t label_source = *wiring_->find(learn->text)->stage;
  if (!stages_[label_source].learn) {
    throw learn->place.failure(
        "stage '{}' learns from stage '{}', so it cannot be needed before that one", stage.name(),
        stages_[label_source].name());
  }
  stage.learn = stages_[label_source].learn;
  stage.derived = {label_source, learn->text, train_on != nullptr ? *train_on : Node::map()};
  for (const Node& item : stage.derived->train_on.as_map()) check_replacement(item, label_source);
}

void Pipeline::check_is_read(const Node& item) const {
  if (wiring_->is_read(item.key)) return;
  throw item.key_place.failure("no stage reads a layer '{}'{}", item.key,
                               suggest(item.key, wiring_->layers()));
}

void Pipeline::check_replacement(const Node& item, std::size_t label_source) const {
  check_is_read(item);
  const auto* replacement = wiring_->find(item.as_text());
  if (replacement == nullptr || replacement->stage != label_source) {
    throw item.expected(fmt::format("a layer of the stage '{}'", stages_[label_source].name()));
  }
}

std::string Pipeline::known_data(const Node& node, const std::string& name) const {
  if (contains(data_names(), name)) return name;
  throw node.place.failure("there is no '{}' under 'data'{}", name, suggest(name, data_names()));
}

GoldColumn Pipeline::parse_gold(const Node& node) const {
  std::string data;
  Names columns;
  for (const Node& item : node.as_list()) {
    const Names parts = split(item.as_text(), '.');
    if (parts.size() != 2) throw item.expected("DATA.COLUMN, such as news.ner");
    if (!data.empty() && parts[0] != data)
      throw item.expected(fmt::format("a column of '{}'", data));
    data = known_data(item, parts[0]);
    add_once(columns, parts[1]);
  }
  if (columns.empty()) throw node.expected("DATA.COLUMN, such as news.ner");
  return {data, joint_column(columns), node.place};
}

Names Pipeline::provided_by(const std::string& data) const {
  const Node* provides = resolved_.at("data").at(data).find("provides");
  return provides != nullptr ? provides->keys() : Names{};
}

void Pipeline::check_provided() const {
  for (const Node& entry : resolved_.at("data").items) {
    const Node* provides = entry.find("provides");
    if (provides == nullptr) continue;
    for (const Node& item : provides->as_map()) {
      const auto* layer = wiring_->find(item.key);
      if (layer != nullptr && layer->stage && item.key != "word") continue;
      throw item.key_place.failure("data '{}' cannot provide '{}', which no stage derives{}",
                                   entry.key, item.key, suggest(item.key, wiring_->layers()));
    }
  }
}

// Whether a stage that learns reads its data's own sentences. It does so even on a derived view, if
// the data provides all that is needed of that view.
bool Pipeline::reads_sentences(std::size_t index) const {
  if (wiring_->view_of(index).empty()) return true;
  Wants wants;
  wiring_->add_reads(index, wants);
  for (const Step& step : wiring_->plan(wants, provided_by(stages_[index].learn->data))) {
    const auto& ports = stages_[step.stage].hosted->ports();
    for (std::size_t port = 0; port < ports.size(); ++port) {
      if (ports[port].rows == TAGLINE_ROWS_OF_NEW_VIEW && step.wanted[port] != 0) return false;
    }
  }
  return true;
}

void Pipeline::check_views() const {
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const PipelineStage& stage = stages_[i];
    const bool fits_any_view = stage.derived && (wiring_->find(stage.derived->layer)->kinds &
                                                 (TAGLINE_SPANS | TAGLINE_LABELS)) != 0;
    if (stage.learn && !fits_any_view && !reads_sentences(i)) {
      throw stage.learn->place.failure(
          "stage '{}' reads the view that '{}' creates, but the column '{}' labels sentences; if "
          "those are already that view's, name its layers under the data's 'provides'",
          stage.name(), wiring_->view_of(i),
          stage.derived ? stage.derived->layer : stage.learn->column);
    }
  }
}

DataSpec Pipeline::data(const std::string& name) const {
  DataSpec spec = parse_data_spec(resolved_.at("data").at(name));
  spec.inputs = inputs_;
  const auto add_gold = [&](const GoldColumn& gold) {
    if (gold.data != name) return;
    for (const auto& column : columns_in(gold.column)) add_once(spec.gold, column);
  };
  for (const PipelineStage& stage : stages_) {
    if (stage.learn) add_gold(*stage.learn);
    for (const Target& target : stage.compare) add_gold(target.gold);
  }
  for (const Target& target : targets()) {
    const bool is_of_spans = wiring_->find(target.layer)->kinds == TAGLINE_SPANS ||
                             (target.is_intermediate && !is_joint(target.gold.column));
    spec.has_spans = spec.has_spans || (target.gold.data == name && is_of_spans);
  }
  return spec;
}

Names inputs_for(const Pipeline& pipeline, const Wants& wants) {
  Names needed;
  const auto need = [&](const std::string& layer) {
    if (layer != "word" && contains(pipeline.inputs(), layer) && !contains(needed, layer))
      needed.push_back(layer);
  };
  for (const auto& [layer, level] : wants) need(layer);
  for (const Step& step : pipeline.wiring().plan(wants)) {
    for (const Read& read : pipeline.stages()[step.stage].hosted->reads()) need(read.layer);
  }
  return needed;
}

const HostedStage* Pipeline::tokenizer() const {
  const auto stage = wiring_->find("word")->stage;
  return stage ? stages_[*stage].hosted.get() : nullptr;
}

}  // namespace tagline::core
