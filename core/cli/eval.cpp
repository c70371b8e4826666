// The commands that score: eval, and score.
#include "core/batch/gather.hpp"
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/cli/review.hpp"
#include "core/data/label_columns.hpp"
#include "core/eval/evaluation.hpp"
#include "core/report/errors.hpp"

namespace tagline::cli {
namespace {

void eval(const Arguments& arguments) {
  const Session session(arguments);
  core::TestData test{.split = arguments.find("split") == "dev"     ? core::Split::dev
                               : arguments.find("split") == "train" ? core::Split::train
                                                                    : core::Split::test,
                      .format = format_flag(arguments, "from"),
                      .columns = arguments.list("columns"),
                      .encoding = arguments.find("encoding"),
                      .has_header = arguments.has("header"),
                      .is_raw = arguments.has("raw"),
                      .drops_leaked = arguments.find("leaked") == "drop"};
  test.offsets = core::parse_offset_unit(arguments.find("offsets").value_or(""));
  if (arguments.has("malformed")) test.skip_malformed = arguments.find("malformed") == "skip";
  if (arguments.operands().size() > 1) test.file = arguments.operands()[1];
  if (test.file && arguments.has("split")) throw UsageError("give a FILE or --split, not both");
  if (test.is_raw && test.drops_leaked) throw UsageError("give --raw or --leaked drop, not both");

  if (test.is_raw && arguments.has("errors")) throw UsageError("give --raw or --errors, not both");
  if (test.file) refuse_to_replace(arguments, *test.file);
  const ReportOutput output(arguments, "errors");
  const auto model = session.open(arguments.operands()[0]);
  std::vector<core::LabelError> all_errors;
  Json json;
  Names sections;
  for (const core::Score& score : session.evaluate(model, test)) {
    const core::Target& target = score.target;
    json.set({target.layer}, score.diagnostics);
    if (target.is_intermediate) continue;
    sections.push_back(
        fmt::format("== {}, on {} ==\n{}", target.layer,
                    test.file.value_or(
                        fmt::format("the {} split of '{}'", name_of(test.split), target.gold.data)),
                    score.diagnostics.text));
    if (!arguments.has("errors") || !has_errors_to_list(score)) continue;
    const std::vector<core::LabelError> errors = find_errors(score);
    sections.back() += core::report::errors_as_text(errors, output.top());
    json.set_value({target.layer, "errors"}, to_json_value(errors));
    all_errors.insert(all_errors.end(), errors.begin(), errors.end());
  }
  output.write(core::join(sections, "\n"), json, [&] {
    return core::report::errors_as_page(
        all_errors, test.file.value_or(fmt::format("the {} split", name_of(test.split))),
        model.pipeline().resolved().at("language").as_text());
  });
}

core::LayerSet read_last_columns(const Arguments& arguments, const Session& session) {
  const core::ReadOptions options{.format = core::Format::conll,
                                  .columns = {"gold", "predicted"},
                                  .columns_are_last = true,
                                  .encoding = arguments.find("encoding").value_or("UTF-8"),
                                  .skip_malformed = arguments.find("malformed") == "skip"};
  const std::string path = arguments.input_path();
  const auto reader = core::open_reader(path, options, session.context.warner());
  std::vector<core::LayerSet> batches;
  core::StageScratch unused;
  while (auto documents = reader->next()) {
    batches.push_back(core::take_columns(*documents, nullptr, unused, session.context));
  }
  if (batches.empty()) {
    throw core::Failure("{}: holds no tokens to score", input_name(path));
  }
  core::LayerSet columns =
      core::Gatherer(core::wholes(batches)).gather({"word", "gold", "predicted"});
  core::prepare_to_score(columns);
  return columns;
}

void score(const Arguments& arguments) {
  const Session session(arguments);
  const core::Node options = core::evaluator_options(arguments.has("strict"));
  const core::LayerSet columns = read_last_columns(arguments, session);
  core::Score result{
      .evaluator = core::default_evaluator(options, session.plugins, session.context),
      .gold = columns.find("gold"),
      .predicted = columns.find("predicted")};
  core::fill_in(result, {}, session.context);
  Json json;
  json.set({}, result.diagnostics);
  print(arguments.has("json") ? json.text() : result.diagnostics.text);
}

}  // namespace

Command eval_command() {
  const Flag split{"split", "NAME", "The split to score (default: test)", {"train", "dev", "test"}};
  const Flag leaked{"leaked",
                    "ACTION",
                    "What to do with sentences that are also in the training split (default: keep)",
                    {"keep", "drop"}};
  const Flag raw{"raw", "",
                 "Start from the text behind the gold tokens, and score its tokenization too"};
  return {"eval",
          {"MODEL", "[FILE]"},
          "Score a model on its pipeline's test data, or on FILE",
          with_common_flags(
              {{split, raw, leaked, {"errors", "", "Also list the mistakes in context, by kind"}},
               report_flags(),
               input_flags(),
               {set_flag()}}),
          {"tagline eval starter.tagline",
           "tagline eval my.tagline other.txt --columns word,ner --json",
           "tagline eval my.tagline --split dev --errors -o errors.html",
           "tagline eval my.tagline test.conllu --raw"},
          eval};
}

Command score_command() {
  return {"score",
          {"[FILE]"},
          "Score a file's last two columns, gold and predicted, as conlleval does",
          with_common_flags({{{"strict", "", "Drop ill-formed spans, and count them"}, json_flag()},
                             reading_flags()}),
          {"tagline score labelled.txt --strict",
           "tagline run my.tagline test.txt --columns word,gold | tagline score"},
          score};
}

}  // namespace tagline::cli
