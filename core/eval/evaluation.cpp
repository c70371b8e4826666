#include "core/eval/evaluation.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/data/joint_columns.hpp"
#include "core/data/label_columns.hpp"
#include "core/eval/conll18.hpp"
#include "core/eval/raw_evaluation.hpp"
#include "core/eval/tag_sets.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::core {
namespace {

// `data` is empty for a file that no entry of the pipeline describes.
DataSpec spec_for(const Model& model, const std::string& data, const TestData& test,
                  const Context& context) {
  DataSpec spec = data.empty() ? DataSpec{.columns = {"word"}} : model.pipeline().data(data);
  if (test.file) {
    spec.files = {{test.split, {{*test.file}}}};
    spec.encoding = "UTF-8";
    spec.has_header = false;
    spec.offsets.reset();
    const auto format = format_of_gold(*test.file);
    // Tables share their endings with column files.
    if (format && (format != Format::conll || spec.format != Format::table)) spec.format = format;
  }
  std::erase_if(spec.files, [&](const auto& split) { return split.first != test.split; });
  for (auto& [split, files] : spec.files) {
    for (const auto& path :
         model.locate(files, "; give the file to score, as in 'tagline eval MODEL FILE'")) {
      context.warn(
          fmt::format("{} is not the {} file that the model was trained with: its checksum differs",
                      path, name_of(split)));
    }
  }
  if (test.format) spec.format = test.format;
  if (test.has_header) spec.has_header = true;
  // These name their own.
  if (test.file && (info_of(spec.format.value_or(Format::conll)).has(FormatInfo::offsets) ||
                    (spec.format && is_conllu(*spec.format) && test.file != "-")))
    spec.columns.clear();
  if (test.columns) spec.columns = *test.columns;
  if (test.skip_malformed) spec.skip_malformed = *test.skip_malformed;
  if (test.offsets) spec.offsets = test.offsets;
  if (test.encoding) spec.encoding = *test.encoding;
  if (test.file != "-") spec.check_files_exist();
  return spec;
}

// A treebank has parts of speech in two columns, and a model may have learnt the tags of either.
Names pos_columns(const DataSpec& spec, Split split) {
  Names both{"pos", "xpos"};
  for (const DataFile& file : spec.files.at(split)) {
    const ReadOptions options = spec.read_options(file.path, {});
    const Names own =
        is_conllu(options.format) ? conllup_columns(file.path, options) : spec.columns;
    if (!contains(own, both[0]) || !contains(own, both[1])) return {};
  }
  return both;
}

bool is_learnt(const Pipeline& pipeline, const std::string& layer) {
  const auto* info = pipeline.wiring().find(layer);
  return std::ranges::count(pipeline.targets(), layer, &Target::layer) > 0 ||
         (info != nullptr && info->stage && pipeline.stages()[*info->stage].frozen);
}

// Turns each score to whichever of `twins` has the model's tags. One whose gold has another tag set
// altogether is taken out of `scores`, and added to `misfits` as a message.
void match_tag_sets(const Pipeline& pipeline, const Dataset& dataset, const Wants& wants,
                    const Names& twins, std::vector<Score*>& scores, Names& misfits,
                    const Context& context) {
  // A tagger's dictionary has all its labels, and this many sentences show those of any other.
  std::vector<std::uint32_t> first(std::min(dataset.view().sequences().size(), 200U));
  std::iota(first.begin(), first.end(), 0);
  const Dataset sample(dataset, first);
  const LayerSet guesses =
      Labeller(pipeline, wants, context, sample.provided()).label(sample.columns());
  const auto gold = [&](const std::string& name) { return dataset.columns().find(name)->get(); };
  std::erase_if(scores, [&](Score* score) {
    const std::string& layer = score->target.layer;
    if (is_tokenization(score->target) || !is_learnt(pipeline, layer)) return false;
    const Layer guessed = guesses.find(layer_to_score(pipeline, layer))->get();
    std::string& column = score->target.gold.column;
    for (const std::string& twin : contains(twins, column) ? twins : Names{}) {
      const double share = share_in_tag_set(gold(column), guessed);
      if (share >= 0.5 || share_in_tag_set(gold(twin), guessed) <= share) continue;
      column = twin;
      context.note(
          fmt::format("'{}' is scored against the column '{}', which has its tags", layer, column));
    }
    if (!is_other_tag_set(gold(column), guessed)) return false;
    if (score->target.is_intermediate) return true;
    misfits.push_back(fmt::format(
        "{}: the column '{}' ({}) has another tag set than the model's '{}' ({}); name the right "
        "column with --columns, or map the labels with --set 'data.{}.relabel={{OLD: NEW}}'",
        dataset.place_of(0), column, some_labels(gold(column)), layer, some_labels(guessed),
        score->target.gold.data));
    return true;
  });
}

// Fails if that leaves none of the model's results to score.
void report_misfits(const Names& misfits, const std::vector<Score>& scores,
                    const Context& context) {
  const auto is_result = [](const Score& score) {
    return score.counts && !score.target.is_intermediate && !is_tokenization(score.target);
  };
  if (!misfits.empty() && std::ranges::none_of(scores, is_result)) {
    throw Failure(join(misfits, "\n"));
  }
  for (const auto& misfit : misfits) context.warn(misfit + "; as it is, it is not scored");
}

// For CoNLL-U, if there is more to say than the accuracy of parts of speech.
std::optional<Score> treebank_score(const Dataset& dataset, const Side& gold, const Side& predicted,
                                    const std::vector<Score*>& scores) {
  std::vector<Target> targets;
  bool has_more = !gold.tokens.empty();
  for (const Score* score : scores) {
    targets.push_back(score->target);
    has_more = has_more || contains({"feats", "lemma"}, score->target.gold.column);
  }
  if (!has_more || targets.empty() ||
      !std::ranges::all_of(dataset.parts(), is_conllu, &Documents::format)) {
    return std::nullopt;
  }
  return Score{.target = {"conll18", {targets[0].gold.data}},
               .diagnostics = conll18_measures(gold, predicted, targets)};
}

// Fills in those of `scores` whose gold is in `data` and can be had. Returns any treebank_score.
std::optional<Score> score_data(const Model& model, const std::string& data, const TestData& test,
                                std::vector<Score>& scores, Names& misfits,
                                const Context& context) {
  const Pipeline& pipeline = model.pipeline();
  const DataSpec spec = spec_for(model, data, test, context);
  if (!spec.has(test.split)) return std::nullopt;
  if (test.is_raw && !spec.provides.empty()) {
    throw Failure("data '{}' provides layers, which raw text lacks; leave out --raw", data);
  }

  const Names offered = test.file == "-" && spec.columns.empty() ? Names{} : spec.offered_columns();
  const auto is_offered = [&](const std::string& column) {
    return offered.empty() || std::ranges::all_of(columns_in(column), [&](const auto& name) {
             return contains(offered, name);
           });
  };
  std::vector<Score*> chosen;
  Wants wants;
  Names columns;
  for (Score& score : scores) {
    const GoldColumn& gold = score.target.gold;
    if (gold.data != data || !is_offered(gold.column)) continue;
    chosen.push_back(&score);
    wants[layer_to_score(pipeline, score.target.layer)] =
        test.is_raw ? TAGLINE_WANT_SYMBOLS : TAGLINE_WANT_SCORES;
    if (!contains(columns, gold.column)) columns.push_back(gold.column);
  }
  if (chosen.empty()) return std::nullopt;
  const bool scores_pos = contains(columns, "pos") || contains(columns, "xpos");
  const Names twins = scores_pos ? pos_columns(spec, test.split) : Names{};
  std::erase_if(columns, [&](const std::string& column) { return contains(twins, column); });
  columns.insert(columns.end(), twins.begin(), twins.end());
  // The measure AllTags counts the features, even if the model gives none.
  if (!twins.empty() && contains(offered, "feats")) add_once(columns, "feats");
  for (const auto& input : inputs_for(pipeline, wants)) columns.push_back(input);

  auto dataset = std::make_shared<const Dataset>(spec, spec.files.at(test.split), columns,
                                                 pipeline.tokenizer(), context);
  if (test.drops_leaked) {
    dataset = std::make_shared<const Dataset>(dataset->without(model.sentences(data)));
  }
  if (dataset->view().unit_count() == 0) {
    throw Failure("{}: holds no sentences to score{}", spec.files.at(test.split)[0].path,
                  test.drops_leaked ? " but those that the model learnt from" : "");
  }
  match_tag_sets(pipeline, *dataset, wants, twins, chosen, misfits, context);
  const auto known = known_words(dataset->words()->get(), model.vocabulary(data));
  if (test.is_raw) {
    const auto [gold, predicted] =
        score_from_text(pipeline, spec, *dataset, wants, known, chosen, context);
    return treebank_score(*dataset, gold, predicted, chosen);
  }
  const LayerSet predicted =
      Labeller(pipeline, wants, context, dataset->provided()).label(dataset->columns());
  for (Score* score : chosen) {
    attach(*score, pipeline, dataset, predicted);
    fill_in(*score, known, context);
  }
  return treebank_score(*dataset, {dataset->columns()}, {predicted}, chosen);
}

// Words and sentences are scored once, on the first data that can be.
std::string data_for_tokenization(const Pipeline& pipeline, const TestData& test) {
  const Names names = pipeline.data_names();
  const auto found = std::ranges::find_if(
      names, [&](const auto& name) { return test.file || pipeline.data(name).has(test.split); });
  return found != names.end() ? *found : "";
}

// A file has one layout, so where the targets' data differ in theirs, the user must give it.
void check_one_layout(const Pipeline& pipeline, const Names& data, const TestData& test) {
  if (!test.file || data.size() == 1) return;
  if (test.file == "-") {
    throw Failure(
        "this model learnt from several corpora, so it scores a file, not standard input");
  }
  const auto format = test.format ? test.format : format_of_gold(*test.file);
  if (test.columns || (format && !has_positional_columns(*format))) return;
  for (const auto& name : data) {
    if (pipeline.data(name).columns == pipeline.data(data[0]).columns) continue;
    throw Failure(
        "{}: the model learnt from corpora with different columns; say which this file has, as in "
        "--columns {}",
        *test.file, join(pipeline.data(name).columns, ","));
  }
}

}  // namespace

std::vector<Score> evaluate(const Model& model, const TestData& test, const Plugins& plugins,
                            const Context& context) {
  std::vector<Score> scores = assign_evaluators(model.pipeline(), plugins, context);
  if (test.is_raw) {
    const std::shared_ptr<const HostedStage> evaluator =
        default_evaluator(Node::map(), plugins, context);
    auto place = scores.begin();
    for (const Target& target :
         tokenization_targets(data_for_tokenization(model.pipeline(), test))) {
      place = scores.insert(place, {target, evaluator}) + 1;
    }
  }
  if (scores.empty()) {
    throw Failure(
        "no stage learns, so there is nothing to score; give an evaluator 'compare', or score the "
        "tokenizer with --raw");
  }
  Names data;
  Names columns;
  for (const Score& score : scores) {
    const GoldColumn& gold = score.target.gold;
    if (!contains(data, gold.data)) data.push_back(gold.data);
    if (!contains(columns, gold.column)) columns.push_back(gold.column);
  }
  check_one_layout(model.pipeline(), data, test);
  Names misfits;
  std::optional<Score> of_treebank;
  for (const auto& name : data) {
    std::optional<Score> score = score_data(model, name, test, scores, misfits, context);
    if (!of_treebank) of_treebank = std::move(score);
  }
  report_misfits(misfits, scores, context);

  const auto is_unscored = [](const Score& score) { return !score.counts; };
  if (std::ranges::all_of(scores, is_unscored)) {
    if (test.file) {
      throw Failure("{}: has no column of gold ({}); name its columns with --columns", *test.file,
                    join(columns));
    }
    throw Failure("the pipeline's data has no {} split; give a file to score", name_of(test.split));
  }
  for (const Score& score : scores) {
    if (is_unscored(score) && !score.target.is_intermediate && !is_tokenization(score.target) &&
        !test.file && !model.pipeline().data(score.target.gold.data).has(test.split)) {
      context.warn(fmt::format("'{}' is not scored, as data '{}' has no {} split",
                               score.target.layer, score.target.gold.data, name_of(test.split)));
    }
  }
  std::erase_if(scores, is_unscored);
  if (of_treebank) scores.push_back(std::move(*of_treebank));
  return scores;
}

}  // namespace tagline::core
