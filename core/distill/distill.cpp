#include "core/distill/distill.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/stopwatch.hpp"
#include "core/data/joint_columns.hpp"
#include "core/distill/gold_labels.hpp"
#include "core/eval/tag_sets.hpp"
#include "core/pipeline/paths.hpp"
#include "core/train/trainer.hpp"

namespace tagline::core::distill {
namespace {

using Numbers = std::vector<std::uint32_t>;

// Before the teacher's time is spent. A tagger's dictionary has all its labels, and a few sentences
// with spans in them show those of any other stage.
void check_tag_sets(const Teacher& teacher, const std::vector<Subject>& subjects,
                    const Corpora& corpora) {
  constexpr std::uint32_t sample_size = 100;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Dataset& train = corpora.at(subjects[i].gold.data).splits.at(Split::train);
    const std::uint32_t step = train.view().sequences().size() / sample_size + 1;
    Numbers spread;
    for (std::uint32_t at = 0; at < train.view().sequences().size(); at += step)
      spread.push_back(at);
    const LayerPtr labels = teacher.label(Dataset(train, spread).columns())[i];
    const Layer gold = train.columns().find(subjects[i].gold.column)->get();
    if (is_other_tag_set(gold, labels->get())) {
      throw Failure(
          "the teacher's '{}' ({}) has another tag set than the column '{}' ({}); map one to the "
          "other with 'relabel'",
          subjects[i].teacher_layer, some_labels(labels->get()), subjects[i].gold.column,
          some_labels(gold));
    }
  }
}

// The share of the words that are spelt as one of the labels.
double share_of_labels(std::span<const LayerPtr> batches, Layer labels) {
  std::unordered_set<std::uint64_t> names;
  for (const auto unit : labels.view().units()) names.insert(labels.hash(unit));
  double found = 0;
  double all = 1;
  for (const LayerPtr& batch : batches) {
    const Layer words = batch->get();
    for (const auto unit : words.view().units()) found += names.contains(words.hash(unit)) ? 1 : 0;
    all += words.view().unit_count();
  }
  return found / all;
}

// A file of columns has no ending of its own, and would be learnt as prose.
void check_is_text(const Pool& pool, const Names& paths, const std::vector<Subject>& subjects,
                   const Corpora& corpora) {
  for (const Subject& subject : subjects) {
    const Dataset& train = corpora.at(subject.gold.data).splits.at(Split::train);
    const Layer labels = train.columns().find(subject.gold.column)->get();
    const double share = share_of_labels(pool.words(), labels);
    if (share < 0.1 + 2 * share_of_labels({&train.words(), 1}, labels)) continue;
    throw Failure(
        "{}: {:.0f}% of its words are labels of '{}', but --text takes text; for a file of "
        "columns, use 'tagline convert FILE --columns word --to lines'",
        join(paths), 100 * share, subject.gold.column);
  }
}

// Whole documents from all over the text, so that none of their names is learnt from a neighbour.
Numbers hold_out(const Pool& pool) {
  constexpr std::uint64_t max_tokens = 20'000;
  const std::uint64_t wanted = std::min(max_tokens, pool.tokens() / 20);
  const std::vector<Pool::Sentence>& all = pool.sentences();
  Numbers held_out;
  std::uint64_t seen = 0;
  std::uint64_t taken = 0;
  for (std::uint32_t first = 0, past = 0; first < all.size(); first = past) {
    std::uint64_t size = 0;
    for (; past < all.size() && all[past].document == all[first].document; ++past) {
      size += all[past].tokens;
    }
    seen += size;
    if (taken + size > wanted || taken * pool.tokens() > wanted * (seen - size)) continue;
    taken += size;
    for (const auto sentence : Indices(first, past)) held_out.push_back(sentence);
  }
  return held_out;
}

// Each distinct sentence that is not held out, nor in any split of the gold.
Numbers candidates_in(const Pool& pool, const Numbers& held_out, const Corpora& corpora) {
  std::unordered_set<std::uint64_t> seen;
  for (const auto sentence : held_out) seen.insert(pool.sentences()[sentence].hash);
  for (const auto& [name, corpus] : corpora) {
    if (corpus.gold_columns.empty()) continue;
    for (const auto& [split, dataset] : corpus.splits) {
      for (const auto hash : hash_sentences(dataset.columns().find("word")->get()))
        seen.insert(hash);
    }
  }
  Numbers candidates;
  for (const auto i : Indices(0, pool.sentences().size())) {
    const Pool::Sentence& sentence = pool.sentences()[i];
    if (sentence.tokens > 0 && seen.insert(sentence.hash).second) candidates.push_back(i);
  }
  return candidates;
}

// Has the teacher label the best sentences, in rounds of a few seconds. Returns them in the text's
// order. After an interruption, those that were labelled rank first, and the rest as they did.
Numbers ask(Teacher& teacher, const Pool& pool, const Numbers& candidates, const Request& request,
            const Context& context) {
  constexpr double round_seconds = 5;
  constexpr std::uint64_t max_round = 1 << 16;
  Ranking ranking;
  for (const auto number : candidates) {
    const Pool::Sentence& sentence = pool.sentences()[number];
    ranking.add({teacher.has_labelled(sentence), 0, number, sentence.tokens, pool.doubts(number)});
  }
  const std::uint64_t total = std::min(request.max_tokens, pool.tokens());
  const Stopwatch whole;
  Numbers chosen;
  std::uint64_t tokens = 0;
  std::uint64_t asked = 0;
  for (std::uint64_t round = 1024, before = ~tokens; tokens != before;) {
    before = tokens;
    Numbers fresh;
    for (const std::uint64_t past = asked + round; asked < past && tokens < total;) {
      const auto best = ranking.next();
      if (!best) break;
      const Pool::Sentence& sentence = pool.sentences()[best->sentence];
      if (tokens + sentence.tokens > total) continue;
      chosen.push_back(best->sentence);
      tokens += sentence.tokens;
      if (teacher.has_labelled(sentence)) continue;
      fresh.push_back(best->sentence);
      asked += sentence.tokens;
    }
    const Stopwatch stopwatch;
    if (!fresh.empty()) teacher.label_and_keep(pool, fresh);
    if (stopwatch.seconds() < round_seconds) round = std::min(2 * round, max_round);
    const double minutes = whole.seconds() / 60;
    context.progress({"the teacher labels", tokens, total, "minutes", minutes});
    if (request.max_minutes && minutes >= *request.max_minutes) break;
  }
  context.note(fmt::format("the teacher labelled {} tokens in {:.1f} s; {} more were in {}", asked,
                           whole.seconds(), tokens - asked, request.cache));
  std::ranges::sort(chosen);
  return chosen;
}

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
