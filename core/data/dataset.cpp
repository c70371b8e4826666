#include "core/data/dataset.hpp"

#include <algorithm>
#include <utility>

#include "core/base/hash.hpp"
#include "core/batch/gather.hpp"
#include "core/batch/span_tags.hpp"
#include "core/data/joint_columns.hpp"
#include "core/data/label_columns.hpp"
#include "core/formats/offset_spans.hpp"
#include "core/host/words.hpp"

namespace tagline::core {
namespace {

LayerSet concatenate(const std::vector<LayerSet>& sets, const Names& names) {
  if (sets.empty()) {
    LayerSet empty{seal(ViewData{})};
    for (const auto& name : names) empty.layers[name] = seal(LayerData{}, empty.root);
    return empty;
  }
  return sets.size() == 1 ? sets[0] : Gatherer(wholes(sets)).gather(names);
}

// What `relabel` names is left for it to find.
void respell_gold(const DataSpec& spec, LayerSet& columns) {
  Names kept;
  for (const auto& [from, to] : spec.relabel) kept.push_back(from);
  for (auto& [name, column] : columns.layers) {
    if (is_text_column(name) || contains(spec.inputs, name)) continue;
    column = respell_tags(column, name == "ner", kept);
  }
}

LayerPtr merge_levels(const LayerPtr& outer, const LayerPtr& inner, const std::string& name,
                      const std::string& source) {
  const LayerPtr first = respell_tags(outer, true);
  const LayerPtr second = respell_tags(inner, true);
  if (has_only_span_tags(outer->get()) && has_only_span_tags(inner->get()))
    return merge_tags(first, second);
  throw Failure(
      "{}: two columns are named '{}', but not both hold tags such as B-PER; rename one, or skip "
      "it "
      "with '_'",
      source, name);
}

}  // namespace

LayerSet take_columns(Documents& documents, const HostedStage* tokenizer, StageScratch& scratch,
                      const Context& context) {
  if (documents.is_raw) {
    if (tokenizer == nullptr) {
      throw Failure(
          "{}: is read as raw text, but the pipeline has no tokenizer (a stage named 'word'); give "
          "it tokenized input, as with --from conll",
          documents.source);
    }
    set_tokens(documents, tokenizer->tokenize(documents.texts(), scratch, context));
  }
  LayerSet set{seal(documents.sentences)};
  for (Column& column : std::exchange(documents.columns, {})) {
    if (!is_text_column(column.name)) trim_labels(column.data);
    const LayerPtr layer = seal(std::move(column.data), set.root);
    // Columns of one name are levels of one layer.
    LayerPtr& named = set.layers[column.name];
    named = named ? merge_levels(named, layer, column.name, documents.source) : layer;
  }
  return set;
}

Dataset::Dataset(const DataSpec& spec, const std::vector<DataFile>& files, const Names& needed,
                 const HostedStage* tokenizer, const Context& context)
    : provides_(spec.provides) {
  Names names;
  for (const auto& column : needed) {
    for (const auto& name : columns_in(column)) add_once(names, name);
  }
  if (!contains(names, "word")) names.emplace_back("word");
  for (const auto& [layer, column] : provides_) {
    if (!contains(names, column)) names.push_back(column);
  }
  StageScratch scratch;
  std::vector<LayerSet> sets;
  std::uint64_t tokens = 0;
  MisfitSpans misfits;
  for (const DataFile& file : files) {
    ReadOptions options = spec.read_options(file.path, names);
    options.batch_tokens = 1 << 24;
    const auto reader = open_reader(file.path, options, context.warner());
    while (auto documents = reader->next()) {
      was_raw_ = was_raw_ || documents->is_raw;
      LayerSet& set = sets.emplace_back();
      blaming_longest(*documents,
                      [&] { set = take_columns(*documents, tokenizer, scratch, context); });
      misfits.add(*documents);
      for (const auto& name : names) {
        if (!set.find(name)) throw Failure("{}: has no column '{}'", file.path, name);
      }
      std::erase_if(set.layers, [&](const auto& column) { return !contains(names, column.first); });
      check_words(set, *documents);
      respell_gold(spec, set);
      parts_->push_back(std::move(*documents));
      part_starts_.push_back(static_cast<std::uint32_t>(tokens));
      tokens += set.root->get().unit_count();
      if (tokens >> 31 != 0)
        throw Failure("{}: a split may hold at most 2 billion tokens", file.path);
    }
    if (skipped_.count == 0) skipped_.first_place = reader->skipped().first_place;
    skipped_.count += reader->skipped().count;
  }
  misfits.report(context.warner());
  columns_ = concatenate(sets, names);
  if (sets.size() > 1) respell_gold(spec, columns_);  // a small file may not show its spelling
  relabel(spec);
  if (const LayerPtr entities = columns_.find("ner"); entities && are_numbered(entities->get())) {
    throw Failure(
        "{}: the labels of 'ner' are numbers, which do not show where entities begin; name them in "
        "the data entry, as in relabel: {{0: O, 1: B-PER, 2: I-PER}}",
        place_of(0));
  }
  for (const auto& column : needed) {
    if (is_joint(column)) columns_.layers[column] = joint_labels(columns_, column);
  }
  normalise(tokenizer, scratch, context);
}

void Dataset::append(Documents documents, const HostedStage* tokenizer, const Context& context) {
  const Names names = transformed(documents.columns, &Column::name);
  StageScratch scratch;
  part_starts_.push_back(view().unit_count());
  const LayerSet added = take_columns(documents, nullptr, scratch, context);
  appended_ += added.root->get().sequences().size();
  const LayerSet before = std::exchange(columns_, concatenate({columns_, added}, names));
  for (const auto& [name, layer] : before.layers) {
    if (is_joint(name)) columns_.layers[name] = joint_labels(columns_, name);
  }
  parts_->push_back(std::move(documents));
  normalise(tokenizer, scratch, context);
}

void Dataset::normalise(const HostedStage* tokenizer, StageScratch& scratch,
                        const Context& context) {
  LayerSet normal = columns_;
  if (tokenizer != nullptr) normalise_words(*tokenizer, normal, scratch, context);
  words_ = normal.find("word");
}

Dataset::Dataset(const Dataset& whole, std::span<const std::uint32_t> sentences)
    : parts_(whole.parts_), part_starts_(whole.part_starts_), provides_(whole.provides_) {
  LayerSet all = whole.columns_;
  all.layers[normal_words] = whole.words_;
  std::vector<Slice> slices{{&all, {0, 0}}};
  for (const auto sentence : sentences) {
    if (slices.back().sentences.end != sentence) slices.push_back({&all, {sentence, sentence}});
    ++slices.back().sentences.end;
    for (const auto token : whole.view().sequence(sentence)) {
      origins_.push_back(whole.origins_.empty() ? token : whole.origins_[token]);
    }
  }
  Names names;
  for (const auto& [name, layer] : all.layers) names.push_back(name);
  columns_ = Gatherer(slices).gather(names);
  words_ = columns_.layers.extract(normal_words).mapped();
}

Dataset Dataset::without(std::span<const std::uint64_t> hashes) const {
  const std::vector<std::uint64_t> own = sentence_hashes();
  std::vector<std::uint32_t> kept;
  for (const auto sentence : view().sequences()) {
    if (!std::ranges::binary_search(hashes, own[sentence])) kept.push_back(sentence);
  }
  return {*this, kept};
}

void Dataset::relabel(const DataSpec& spec) {
  for (auto& [column, layer] : columns_.layers) {
    const Layer old = layer->get();
    if (spec.relabel.empty() || is_text_column(column) || old.kind() != Kind::labels) continue;
    // Inputs must look in training as they will in `tagline run`.
    if (contains(spec.inputs, column)) continue;
    LayerData data;
    std::vector<Symbol> symbols;
    std::vector<Relabelled> changes;
    for (const Symbol symbol : old.dictionary().symbols()) {
      const std::string from(old.dictionary()[symbol]);
      const auto rule = spec.relabel.find(from);
      changes.push_back({column, from, rule != spec.relabel.end() ? rule->second : from});
      symbols.push_back(data.dictionary.intern(changes.back().to));
    }
    for (const auto token : old.view().units()) {
      data.symbols.push_back(symbols[old.label(token)]);
      Relabelled& change = changes[old.label(token)];
      if (change.count++ == 0) change.first_place = place_of(token);
    }
    for (const auto& [units, type] : layer->data().inner) {
      if (const auto renamed = spec.relabelled_type(type)) data.inner.push_back({units, *renamed});
    }
    for (const Relabelled& change : changes) {
      if (change.count > 0 && change.from != change.to) relabelled_.push_back(change);
    }
    layer = seal(std::move(data), columns_.root);
    // A span whose parent has become O may now be outermost.
    if (has_inner_spans(layer)) layer = merge_tags(layer, layer);
  }
}

LayerSet Dataset::provided() const {
  LayerSet set{columns_.root};
  for (const auto& [layer, column] : provides_) {
    set.layers[layer] = column == "word" ? words_ : columns_.find(column);
  }
  return set;
}

LayerSet Dataset::inputs(const Names& inputs) const {
  LayerSet set = provided();
  for (const auto& name : inputs) {
    if (const LayerPtr column = columns_.find(name)) set.layers[name] = column;
  }
  set.layers["word"] = words_;
  set.layers[written_words] = columns_.find("word");
  return set;
}

std::vector<std::uint64_t> hash_sentences(Layer normal, const LayerSet& columns) {
  std::vector<Layer> attributes;
  for (const auto& [name, column] : columns.layers) {
    if (column->get().kind() == Kind::attributes) attributes.push_back(column->get());
  }
  std::vector<std::uint64_t> sentences;
  std::vector<std::uint64_t> words;
  for (const auto sentence : normal.view().sequences()) {
    words.clear();
    for (const auto token : normal.view().sequence(sentence)) {
      words.push_back(normal.hash(token));
      // In a file of features the words are blank, and only attributes tell sentences apart.
      if (attributes.empty() || normal.text(token) != "_") continue;
      for (const Layer layer : attributes) {
        for (const auto item : layer.items(token)) {
          words.push_back(layer.dictionary().hash(layer.symbol(item)));
        }
      }
    }
    sentences.push_back(
        hash_of({reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]}));
  }
  return sentences;
}

std::pair<const Documents*, std::uint32_t> Dataset::origin_of(std::uint32_t token) const {
  if (!origins_.empty()) token = origins_[token];
  const auto part = std::ranges::upper_bound(part_starts_, token) - part_starts_.begin() - 1;
  return {&(*parts_)[part], token - part_starts_[part]};
}

std::vector<float> Dataset::sentence_weights() const {
  const auto has_none = [](const Documents& part) { return part.sentence_weights.empty(); };
  if (std::ranges::all_of(*parts_, has_none)) return {};
  std::vector<float> weights;
  for (const auto sentence : view().sequences()) {
    const auto [part, token] = origin_of(view().sequence(sentence).first());
    const auto weight = part->sentence_weights.find(token);
    weights.push_back(weight != part->sentence_weights.end() ? weight->second : 1);
  }
  return weights;
}

std::string Dataset::text_of(Range tokens) const {
  const Layer words = columns_.find("word")->get();
  std::string text;
  for (const auto token : Indices(tokens.begin, tokens.end)) {
    const auto [part, own] = origin_of(token);
    if (token > tokens.begin && part->tokens[own - 1].end != part->tokens[own].begin) text += ' ';
    text += words.text(token);
  }
  return text;
}

std::string Dataset::place_of(std::uint32_t token) const {
  const auto [part, own_token] = origin_of(token);
  return fmt::format("{}:{}", part->source, part->line_of(own_token));
}

}  // namespace tagline::core
