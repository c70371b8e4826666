#include "core/model/feature_names.hpp"

#include <algorithm>
#include <numeric>

#include "core/pipeline/labeller.hpp"

namespace tagline::core {
namespace {

bool has_hashes(const Inspection& inspection) { return !inspection.diagnostics.hashes().empty(); }

// A frozen stage learnt from other data, which this may overlap.
bool may_know(const PipelineStage& stage, const std::string& data) {
  return stage.frozen || (stage.learn ? stage.learn->data == data : contains(stage.fit, data));
}

// A model may name any file, so only one with the recorded checksum is read on its word.
DataSpec training_spec(const Model& model, const Node& record) {
  DataSpec spec = model.pipeline().data(record.key);
  std::erase_if(spec.files, [](const auto& split) { return split.first != Split::train; });
  std::vector<DataFile>& files = spec.files[Split::train];
  model.locate(files, "");
  spec.check_files_exist();
  const Names checksums = record.at("checksums").as_names();
  for (const DataFile& file : files) {
    if (!file.place.is_in_model()) continue;
    const std::string checksum = checksum_if_file(file.path);
    if (checksum != "unknown" && contains(checksums, checksum)) continue;
    throw Failure("{} is not the file that the model learnt from: its checksum differs", file.path);
  }
  return spec;
}

// In training, jackknifed stages met words that they did not know. The trained ones know every word
// of the data, so those features show only where words are made new: here every other one, by
// doubling its last letter, which keeps its shape.
LayerSet with_new_words(const Dataset& dataset, std::uint32_t parity) {
  LayerSet columns = dataset.columns();
  const Layer words = columns.find("word")->get();
  LayerData data;
  std::string word;
  for (const auto unit : words.view().units()) {
    word = words.text(unit);
    std::size_t last = word.empty() ? 0 : word.size() - 1;
    while (last > 0 && (word[last] & 0xC0) == 0x80) --last;
    if (unit % 2 == parity) word += word.substr(last);
    data.symbols.push_back(data.dictionary.intern(word));
  }
  columns.layers["word"] = seal(std::move(data), columns.root);
  return columns;
}

void name_from(const Model& model, const Node& record, std::vector<Inspection*> unnamed,
               const Context& context) {
  const Pipeline& pipeline = model.pipeline();
  Wants wants;
  for (const Inspection* each : unnamed) {
    for (const Read& read : each->stage->hosted->reads()) {
      if (read.has(TAGLINE_READ_HELD_OUT | TAGLINE_READ_FOR_SCORES)) continue;
      wants.try_emplace(read.layer, TAGLINE_WANT_SYMBOLS);
      if (read.has(TAGLINE_READ_SCORES)) wants[read.layer] = TAGLINE_WANT_SCORES;
    }
  }
  const auto name_in = [&](const Dataset& dataset, const LayerSet& columns) {
    if (unnamed.empty()) return;
    const LayerSet layers = Labeller(pipeline, wants, context, dataset.provided()).label(columns);
    std::erase_if(unnamed, [&](Inspection* each) {
      each->stage->hosted->name_features(each->diagnostics, layers, context);
      return !has_hashes(*each);
    });
  };
  const DataSpec spec = training_spec(model, record);
  const Dataset whole(spec, spec.files.at(Split::train), inputs_for(pipeline, wants),
                      pipeline.tokenizer(), context);
  name_in(whole, whole.columns());

  constexpr std::uint32_t sample_sentences = 2000;
  std::vector<std::uint32_t> first(std::min(whole.view().sequences().size(), sample_sentences));
  std::iota(first.begin(), first.end(), 0);
  const Dataset sample(whole, first);
  for (const std::uint32_t parity : {0U, 1U}) name_in(sample, with_new_words(sample, parity));
}

}  // namespace

Names name_features(const Model& model, std::vector<Inspection>& inspections,
                    const Context& context) {
  // Training has warned of the data's faults already.
  const Context quiet(context, {});
  Names reasons;
  for (const Node& record : model.manifest().at("data").as_map()) {
    std::vector<Inspection*> unnamed;
    for (Inspection& each : inspections) {
      if (has_hashes(each) && may_know(*each.stage, record.key)) unnamed.push_back(&each);
    }
    try {
      if (!unnamed.empty()) name_from(model, record, unnamed, quiet);
    } catch (const Failure& failure) {
      reasons.push_back(fmt::format("{}; to name them from a file, add --set data.{}.train=FILE",
                                    failure.what(), record.key));
    }
  }
  if (std::ranges::none_of(inspections, has_hashes)) return {};
  if (reasons.empty()) {
    reasons.emplace_back(
        "the training data does not show them, as when they were learnt from an earlier model or "
        "from a jackknifed stage's mistakes");
  }
  return reasons;
}

}  // namespace tagline::core
