#include "core/distill/distill.hpp"

#include <algorithm>

#include "core/data/joint_columns.hpp"
#include "core/distill/checks.hpp"
#include "core/distill/choice.hpp"
#include "core/distill/gold_labels.hpp"
#include "core/pipeline/paths.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core::distill {
namespace {

Comparison::Label labeller_of(const Model& student, const std::vector<Subject>& subjects,
                              const Context& context) {
  Wants wants;
  for (const Subject& subject : subjects) wants[subject.student_layer] = TAGLINE_WANT_SYMBOLS;
  const auto labeller = std::make_shared<const Labeller>(student.pipeline(), wants, context);
  return [labeller, &subjects](const LayerSet& columns) {
    const LayerSet written = labeller->label(columns);
    return transformed(subjects,
                       [&](auto& subject) { return written.find(subject.student_layer); });
  };
}

// Appends the chosen sentences to the training split of each data entry that is taught.
void add_labelled(const Teacher& teacher, const Pool& pool, const Numbers& chosen,
                  const std::vector<Subject>& subjects, const Comparison::Label& guess,
                  const Pipeline& pipeline, Corpora& corpora, const Context& context) {
  const LayerSet words = words_in(pool.documents(chosen), context);
  std::map<std::string, std::vector<Column>> columns;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const GoldColumn& column = subjects[i].gold;
    const Layer gold =
        corpora.at(column.data).splits.at(Split::train).columns().find(column.column)->get();
    const LayerPtr labels = teacher.kept_labels(i, pool, chosen, words.root);
    // The student would learn that the text has none of these.
    const Names missing = missing_types(gold, labels->get());
    auto [respelt, dropped] =
        in_terms_of(gold, labels->get(), missing, missing.empty() ? nullptr : guess(words)[i]);
    if (!missing.empty()) {
      context.note(fmt::format("the teacher finds no {}, so the undistilled student labels those",
                               join(missing)));
    }
    if (!dropped.empty()) {
      context.note(fmt::format("the column '{}' has no {}, so the teacher's are left out",
                               column.column, join(Names(dropped.begin(), dropped.end()))));
    }
    columns[column.data].push_back({column.column, std::move(respelt)});
  }
  for (auto& [data, own] : columns) {
    Documents documents = pool.documents(chosen, Pool::Style::partly_folded);
    std::ranges::move(own, std::back_inserter(documents.columns));
    Corpus& corpus = corpora.at(data);
    for (const auto& name : corpus.empty_columns) {
      LayerData& blanks = documents.columns.emplace_back(name).data;
      blanks.symbols.assign(documents.tokens.size(), blanks.dictionary.intern("_"));
    }
    for (const auto& name : corpus.gold_columns) {
      if (is_joint(name) || std::ranges::count(documents.columns, name, &Column::name) > 0)
        continue;
      throw Failure("the teacher cannot stand in for the column '{}', as no stage writes it alone",
                    name);
    }
    corpus.splits.at(Split::train).append(std::move(documents), pipeline.tokenizer(), context);
  }
}

// Lists and vectors need not be read twice.
void copy_compiled(const Pipeline& from, const Pipeline& to, const Context& context) {
  for (std::size_t i = 0; i < to.stages().size(); ++i) {
    const auto& blob = from.stages()[i].hosted->blob();
    HostedStage& stage = *to.stages()[i].hosted;
    if (blob && !stage.blob() && to.stages()[i].learns_from(TAGLINE_LEARNS_FROM_FILES)) {
      stage.load(*blob, context);
    }
  }
}

void check_files(const Request& request) {
  for (const auto& path : request.texts) {
    const std::string why = path == "-" ? "" : why_unreadable_input(path);
    if (!why.empty()) throw Failure("{}: {}", path, why);
  }
  refuse_to_overwrite(request.teacher, request.output);
  if (absolute_path(request.cache) == absolute_path(request.output)) {
    throw Failure("{}: cannot be both the model and the cache", request.output);
  }
}

}  // namespace

Outcome run(const Request& request, const Session& session) {
  const Context& context = session.context;
  check_files(request);
  auto first = session.prepare(request.pipeline, request.output);
  auto second = session.prepare(request.pipeline, request.output);
  const Model teacher_model = session.open_unchanged(request.teacher);
  const Corpora gold = load_corpora(*first, context);
  const std::vector<Subject> subjects = find_subjects(teacher_model.pipeline(), *first, gold);
  Teacher teacher(teacher_model, subjects, request.cache, context);
  check_tag_sets(teacher, subjects, gold);

  Trainer(*first, gold, context).train();
  const Model undistilled(std::move(first), gold, session.plugins, request.output);
  const Pool pool(request.texts, request.reading, undistilled.pipeline(),
                  transformed(subjects, &Subject::student_layer), context);
  check_is_text(pool, request.texts, subjects, gold);
  const Numbers held_out = hold_out(pool);
  const Numbers chosen = ask(teacher, pool, candidates_in(pool, held_out, gold), request, context);
  if (chosen.empty()) {
    throw Failure("{}: has no sentence that fits the budget and is not in the gold",
                  join(request.texts));
  }

  Corpora corpora = load_corpora(*second, context);
  add_labelled(teacher, pool, chosen, subjects, labeller_of(undistilled, subjects, context),
               *second, corpora, context);
  copy_compiled(undistilled.pipeline(), *second, context);
  Trainer(*second, corpora, context).train();
  const Model student(std::move(second), corpora, session.plugins, request.output);
  student.save(request.output);
  context.note("wrote " + request.output);

  Comparison comparison(subjects, gold, pool, held_out, session);
  comparison.add("teacher", teacher_model, std::bind_front(&Teacher::label, &teacher));
  comparison.add("student", student, labeller_of(student, subjects, context));
  comparison.add("undistilled", undistilled, labeller_of(undistilled, subjects, context));
  Outcome outcome{.sentences = chosen.size(), .figures = comparison.figures()};
  for (const auto sentence : chosen) outcome.tokens += pool.sentences()[sentence].tokens;
  return outcome;
}

}  // namespace tagline::core::distill
