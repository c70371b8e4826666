#include "core/distill/distill.hpp"

#include <limits>

#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/report/table.hpp"

namespace tagline::cli {
namespace {

constexpr std::uint32_t default_budget = 1'000'000;

std::string table_of(const core::distill::Outcome& outcome) {
  const auto percent = [](std::optional<double> share) {
    return share ? fmt::format("{:.2f}", 100 * *share) : "-";
  };
  core::report::Table table{{"model", "column", "split", "score", "agreement", "tokens/s", "size"},
                            3};
  for (const core::distill::Figures& row : outcome.figures) {
    table.rows.push_back({row.model, row.column, row.split.empty() ? "-" : row.split,
                          percent(row.score), percent(row.agreement),
                          fmt::format("{:.0f}", row.tokens_a_second), describe_size(row.bytes)});
  }
  return fmt::format(
      "The student learnt from the teacher's labels for {} sentences, {} tokens.\n\n{}",
      outcome.sentences, outcome.tokens, to_terminal(table));
}

std::string json_of(const core::distill::Outcome& outcome) {
  Json json;
  json.set({"sentences"}, static_cast<double>(outcome.sentences));
  json.set({"tokens"}, static_cast<double>(outcome.tokens));
  for (const core::distill::Figures& row : outcome.figures) {
    json.set({row.model, "tokens_per_second"}, row.tokens_a_second);
    json.set({row.model, "bytes"}, static_cast<double>(row.bytes));
    if (row.score) json.set({row.model, "columns", row.column, row.split}, *row.score);
    if (row.agreement) json.set({row.model, "columns", row.column, "agreement"}, *row.agreement);
  }
  return json.text();
}

void distill(const Arguments& arguments) {
  const PipelineSession session(arguments, {"encoding", "malformed"});
  const std::string output = *arguments.find("output");
  if (output == "-") throw UsageError("--output must name a file, as the table is printed");
  const auto minutes = arguments.number("minutes", 1);
  const core::distill::Outcome outcome = core::distill::run(
      {.teacher = arguments.operands()[0],
       .pipeline = arguments.operands()[1],
       .texts = arguments.all("text"),
       .reading = {.encoding = arguments.find("encoding").value_or("UTF-8"),
                   .skip_malformed = arguments.find("malformed") == "skip",
                   .keeps_every_record = true},
       .output = output,
       .cache = arguments.find("cache").value_or(output + ".labels"),
       .max_tokens =
           arguments.number("tokens", 1)
               .value_or(minutes ? std::numeric_limits<std::uint32_t>::max() : default_budget),
       .max_minutes = minutes},
      session);
  print(arguments.has("json") ? json_of(outcome) : table_of(outcome));
}

}  // namespace

Command distill_command() {
  const Flags flags{
      {.name = "text",
       .value = "FILE...",
       .help = "Plain text for the teacher to label; --encoding and --malformed are for it alone",
       .repeats = true,
       .required = true},
      required_output_flag("MODEL", "The model file to write"),
      {"tokens", "N", "Have at most N tokens labelled (default: 1000000, unless --minutes)"},
      {"minutes", "N", "Give the teacher at most N minutes"},
      {"cache", "FILE", "Where to keep the teacher's labels (default: MODEL.labels)"},
      json_flag()};
  return {"distill",
          {"TEACHER", "PIPELINE"},
          "Train a pipeline on its gold, and on a teacher's labels for plain text",
          with_common_flags({flags, pipeline_flags()}),
          {"tagline distill big.tagline ner-student --train my.txt --text news.txt -o my.tagline",
           "tagline distill big.tagline my.yaml --text a.txt b.txt.gz --minutes 30 -o my.tagline"},
          distill};
}

}  // namespace tagline::cli
