#include "core/distill/teacher.hpp"

#include <algorithm>
#include <tagline/hash_table.hpp>

#include "core/base/hash.hpp"
#include "core/data/joint_columns.hpp"
#include "core/distill/gold_labels.hpp"

namespace tagline::core::distill {
namespace {

// The last of the layers that learn each column.
std::vector<Target> learnt_labels(const Pipeline& pipeline, const Corpora& corpora) {
  std::vector<Target> learnt;
  for (const Target& target : pipeline.targets()) {
    const auto* layer = pipeline.wiring().find(target.layer);
    if (layer->kinds != TAGLINE_LABELS || !layer->view.empty()) continue;
    const auto& [data, column] = std::tie(target.gold.data, target.gold.column);
    if (is_joint(column) || contains(corpora.at(data).empty_columns, column)) continue;
    std::erase_if(learnt, [&](const Target& other) { return other.gold == target.gold; });
    learnt.push_back(target);
  }
  return learnt;
}

Names teachable_layers(const Pipeline& teacher) {
  Names layers = teacher.results();
  std::erase_if(layers, [&](const auto& name) {
    const auto* layer = teacher.wiring().find(name);
    return !layer->view.empty() || (layer->kinds & (TAGLINE_LABELS | TAGLINE_SPANS)) == 0;
  });
  return layers;
}

// By the name of the column, or of a student's layer that has it; or else "".
std::string layer_for(const GoldColumn& gold, const Names& offered, const Pipeline& student) {
  if (contains(offered, gold.column)) return gold.column;
  for (const Target& target : student.targets()) {
    if (target.gold == gold && contains(offered, target.layer)) return target.layer;
  }
  return "";
}

void check_words_suffice(const Pipeline& pipeline, const Names& layers, std::string_view role) {
  for (const auto& input : inputs_for(pipeline, wants_of_layers(layers))) {
    throw Failure("the {} needs the input column '{}', which plain text does not have", role,
                  input);
  }
}

}  // namespace

std::vector<Subject> find_subjects(const Pipeline& teacher, const Pipeline& student,
                                   const Corpora& corpora) {
  const std::vector<Target> learnt = learnt_labels(student, corpora);
  const Names offered = teachable_layers(teacher);
  if (learnt.empty()) throw Failure("no stage of the pipeline learns a label for each token");
  std::vector<Subject> subjects;
  for (const Target& target : learnt) {
    const bool is_sole = learnt.size() == 1 && offered.size() == 1;
    subjects.push_back({target.gold, target.layer,
                        is_sole ? offered[0] : layer_for(target.gold, offered, student)});
  }
  Names untaught;
  for (const Subject& subject : subjects) {
    const std::string& data = subject.gold.data;
    if (subject.teacher_layer.empty() || !student.provided_by(data).empty())
      untaught.push_back(data);
  }
  std::erase_if(subjects, [&](const Subject& each) { return contains(untaught, each.gold.data); });
  if (subjects.empty()) {
    throw Failure(
        "the teacher writes {}, but the pipeline learns {}; the teacher must have a layer, of the "
        "same name, for each column that is learnt from or provided by one entry of 'data'",
        offered.empty() ? "no labels or spans" : join(offered),
        join(transformed(learnt, [](const Target& target) { return target.gold.column; })));
  }
  check_words_suffice(teacher, transformed(subjects, &Subject::teacher_layer), "teacher");
  check_words_suffice(student, transformed(subjects, &Subject::student_layer), "pipeline");
  return subjects;
}

Teacher::Teacher(const Model& model, const std::vector<Subject>& subjects, const std::string& cache,
                 const Context& context)
    : layers_(transformed(subjects, &Subject::teacher_layer)),
      labeller_(model.pipeline(), wants_of_layers(layers_), context),
      cache_(cache),
      context_(context) {
  std::uint64_t identity = 0;
  model.file().write([&](std::string_view bytes) { identity = mix(identity, hash_of(bytes)); });
  for (const auto& layer : layers_) seeds_.push_back(mix(identity, hash_of(layer)));
}

std::vector<LayerPtr> Teacher::label(const LayerSet& columns) const {
  const LayerSet written = labeller_.label(columns);
  return transformed(layers_, [&](const auto& name) { return as_labels(written.find(name)); });
}

bool Teacher::has_labelled(const Pool::Sentence& sentence) const {
  return std::ranges::all_of(seeds_, [&](std::uint64_t seed) {
    return cache_.find(mix(seed, sentence.hash), sentence.tokens) != nullptr;
  });
}

void Teacher::label_and_keep(const Pool& pool, Pool::Numbers chosen) {
  const std::vector<LayerPtr> layers =
      label(words_in(pool.documents(chosen, Pool::Style::each_alone), context_));
  for (std::size_t subject = 0; subject < layers.size(); ++subject) {
    const Layer labels = layers[subject]->get();
    for (const auto i : labels.view().sequences()) {
      cache_.add(mix(seeds_[subject], pool.sentences()[chosen[i]].hash), labels,
                 labels.view().sequence(i));
    }
  }
  cache_.flush();
}

LayerPtr Teacher::kept_labels(std::size_t subject, const Pool& pool, Pool::Numbers chosen,
                              const ViewPtr& view) const {
  LayerData data{.dictionary = cache_.names()};
  for (const auto number : chosen) {
    const Pool::Sentence& sentence = pool.sentences()[number];
    const Symbol* labels = cache_.find(mix(seeds_[subject], sentence.hash), sentence.tokens);
    data.symbols.insert(data.symbols.end(), labels, labels + sentence.tokens);
  }
  return seal(std::move(data), view);
}

LayerSet words_in(Documents documents, const Context& context) {
  StageScratch unused;
  return take_columns(documents, nullptr, unused, context);
}

}  // namespace tagline::core::distill
