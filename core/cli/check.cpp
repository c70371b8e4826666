
#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/cli/review.hpp"
#include "core/data/data_check.hpp"
#include "core/report/errors.hpp"
#include "core/train/trainer.hpp"

namespace tagline::cli {
namespace {

using core::Dataset;
using core::Node;

constexpr std::size_t labels_to_show = 60;
constexpr std::size_t places_to_show = 3;

Names operator/(Names path, const std::string& key) {
  path.push_back(key);
  return path;
}

// Breaks a list after its commas, so that it fits a terminal.
std::string wrapped(std::string line) {
  constexpr std::size_t width = 100;
  for (std::size_t start = 0; line.size() - start > width;) {
    const std::size_t comma = line.rfind(", ", start + width - 1);
    if (comma == std::string::npos || comma <= start) break;
    line.replace(comma + 1, 1, "\n        ");
    start = comma + 2;
  }
  return line + "\n";
}

// Writes each result twice: for people, and as JSON.
class CheckReport {
 public:
  void add_stages(const core::Pipeline& pipeline) {
    text_ += "Stages, in the order they run:\n";
    for (const std::size_t index : pipeline.wiring().order()) {
      const core::PipelineStage& stage = pipeline.stages()[index];
      Names reads;
      for (const core::Read& read : stage.hosted->reads()) {
        if (read.layer != stage.name() && pipeline.wiring().find(read.layer) != nullptr &&
            !read.layer.starts_with('(') && !core::contains(reads, read.layer)) {
          reads.push_back(read.layer);
        }
      }
      text_ += fmt::format("  {} ({})", stage.name(), stage.hosted->plugin().name());
      if (stage.frozen) {
        text_ += ", frozen";
      } else if (stage.derived) {
        text_ += fmt::format(", learns {}", stage.derived->layer);
      } else if (const auto& gold = stage.learn) {
        text_ += fmt::format(", learns {}.{}", gold->data, gold->column);
      }
      text_ += reads.empty() ? "\n" : fmt::format(", reads {}\n", core::join(reads, " "));
      json_.set({"stages", stage.name(), "plugin"}, stage.hosted->plugin().name());
      json_.set({"stages", stage.name(), "reads"}, Node::list(reads));
    }
  }

  void add_data(const std::string& name, const core::Survey& survey) {
    text_ += fmt::format("\nData '{}':\n", name);
    for (const auto& [split, part] : survey) {
      const Names path{"data", name, name_of(split)};
      add_sizes(path, *part.dataset);
      if (split != core::Split::train && survey.contains(core::Split::train)) {
        add_overlap(path, part, *survey.at(core::Split::train).dataset);
      }
      for (const auto& [column, labels] : part.columns) {
        add_column(path / "columns" / column, labels, part);
      }
    }
  }

  void add_warnings(const Names& warnings) {
    text_ += warnings.empty() ? "\nNo warnings.\n" : "\n";
    for (const auto& warning : warnings) text_ += fmt::format("warning: {}\n", warning);
    json_.set({"warnings"}, Node::list(warnings));
  }

  void add_labels(const core::LabelCheck& labels, std::size_t top) {
    text_ += core::report::label_check_as_text(labels, top);
    json_.set_value({"suspects"}, to_json_value(labels.suspects));
    json_.set_value({"inconsistencies"}, to_json_value(labels.inconsistencies));
  }

  const std::string& text() const { return text_; }
  const Json& json() const { return json_; }

 private:
  void add_sizes(const Names& path, const Dataset& dataset) {
    const View view = dataset.view();
    text_ += fmt::format("  {}: {} sentences, {} tokens\n", path.back(), view.sequences().size(),
                         view.unit_count());
    json_.set(path / "sentences", view.sequences().size());
    json_.set(path / "tokens", view.unit_count());
    json_.set(path / "skipped_lines" / "count", 0);
    if (const auto& [count, first] = dataset.skipped(); count > 0) {
      add_place(path / "skipped_lines", "malformed lines skipped", count, first);
    }
  }

  void add_overlap(const Names& path, const core::SplitSurvey& part, const Dataset& train) {
    const double rate = core::unknown_word_rate(*part.dataset, train);
    text_ += fmt::format("    unknown words: {:.2f}% of the tokens\n", 100 * rate);
    json_.set(path / "unknown_word_rate", rate);

    text_ += fmt::format("    sentences also in train: {}\n", part.leaks.size());
    Names places;
    for (const core::Leak& leak : part.leaks) {
      if (places.size() == places_to_show) break;
      places.push_back(part.dataset->place_of(leak.tokens.begin));
      text_ += fmt::format("      {} = {}\n", places.back(), train.place_of(leak.train_token));
    }
    json_.set(path / "also_in_train" / "count", static_cast<double>(part.leaks.size()));
    json_.set(path / "also_in_train" / "first", Node::list(places));
  }

  void add_column(const Names& path, const core::LabelSurvey& column,
                  const core::SplitSurvey& part) {
    const Dataset& dataset = *part.dataset;
    const std::string scheme(column.scheme ? name_of(*column.scheme) : "plain");
    text_ += fmt::format("    column {}: {} {}\n", path.back(), scheme,
                         column.scheme ? "span tags" : "labels");
    json_.set(path / "scheme", scheme);
    add_counts(path / "labels", "labels", column.labels);
    if (column.scheme) {
      add_counts(path / "span_types", "spans", column.span_types);
      add_places(path / "stray_labels", "stray label", column.strays, dataset);
      json_.set(path / "ill_formed_spans" / "count", 0);
      if (const auto [count, first] = column.ill_formed_spans; count > 0) {
        add_place(path / "ill_formed_spans", "ill-formed spans", count, dataset.place_of(first));
      }
    }
    if (const auto found = part.labels_not_in_train.find(path.back());
        found != part.labels_not_in_train.end()) {
      add_places(path / "missing_from_train", "missing from train,", found->second, dataset);
    }
    json_.set(path / "relabelled", Node::map());
    for (const Dataset::Relabelled& change : dataset.relabelled()) {
      if (change.column != path.back()) continue;
      json_.set(path / "relabelled" / change.from / "to", change.to);
      add_place(path / "relabelled" / change.from,
                fmt::format("relabelled '{}' as '{}'", change.from, change.to), change.count,
                change.first_place);
    }
  }

  void add_counts(const Names& path, std::string_view title,
                  const core::OccurrencesByName& counts) {
    if (!counts.empty()) {
      text_ += wrapped(fmt::format("      {}: {}", title, describe_counts(counts, labels_to_show)));
    }
    json_.set(path, Node::map());
    for (const auto& [name, found] : counts) {
      json_.set(path / name, static_cast<double>(found.count));
    }
  }

  void add_places(const Names& path, std::string_view title, const core::OccurrencesByName& labels,
                  const Dataset& dataset) {
    json_.set(path, Node::map());
    for (const auto& [label, found] : labels) {
      add_place(path / label, fmt::format("{} '{}'", title, label), found.count,
                dataset.place_of(found.first));
    }
  }

  void add_place(const Names& path, std::string_view title, std::uint64_t count,
                 const std::string& first) {
    text_ += fmt::format("      {}: {}, first at {}\n", title, count, first);
    json_.set(path / "count", static_cast<double>(count));
    json_.set(path / "first", first);
  }

  std::string text_;
  Json json_;
};

void check(const Arguments& arguments) {
  const PipelineSession session(arguments);
  const ReportOutput output(arguments, "labels");
  // Here warnings are the result, so those of readers and stages go into the report too.
  Names warnings;
  const core::Context context(
      session.context.workers().size(),
      {.warn = [&](const std::string& message) { warnings.push_back(message); }});
  const core::Pipeline pipeline(session.read(arguments.operands()[0]).settings, session.plugins,
                                context);
  pipeline.warn_of_unused_stages(context);
  const core::Corpora corpora = core::load_corpora(pipeline, context);
  core::Trainer(pipeline, corpora, context).compile_files();

  CheckReport report;
  report.add_stages(pipeline);
  for (const auto& [name, corpus] : corpora) {
    const core::Survey survey = core::survey_splits(corpus.splits, corpus.gold_columns);
    report.add_data(name, survey);
    for (const core::DataProblem& problem : diagnose(survey, name)) context.warn(problem.message);
  }
  report.add_warnings(warnings);
  core::LabelCheck labels;
  if (arguments.has("labels")) {
    labels = core::check_labels(pipeline, corpora, session.plugins, session.context);
    report.add_labels(labels, output.top());
  }
  output.write(report.text(), report.json(), [&] {
    return core::report::label_check_as_page(labels, pipeline.resolved().at("language").as_text());
  });
}

}  // namespace

Command check_command() {
  return {"check",
          {"PIPELINE"},
          "Check the wiring and the data, and if asked, the labels",
          with_common_flags(
              {{{"labels", "",
                 "Also rank likely mistakes in the training labels; this trains five times"}},
               pipeline_flags(),
               report_flags()}),
          {"tagline check my.yaml", "tagline check ner --train my.txt --columns word,_,ner",
           "tagline check ner --train my.txt --labels -o suspects.html"},
          check};
}

}  // namespace tagline::cli
