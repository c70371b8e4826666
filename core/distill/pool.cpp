#include "core/distill/pool.hpp"

#include <algorithm>
#include <tagline/text/unicode.hpp>

#include "core/api/label_files.hpp"
#include "core/data/dataset.hpp"
#include "core/formats/documents_builder.hpp"
#include "core/pipeline/stream.hpp"

namespace tagline::core::distill {
namespace {

Format format_of(const std::string& path, const Pipeline& student, const Context& context) {
  const Format format = format_of_input(path).value_or(Format::text);
  if (info_of(format).has(FormatInfo::offsets) || is_conllu(format)) return format;
  if (format == Format::text) return format_of_plain_text(student, context);
  throw Failure("{}: by its ending it is {}, but --text takes plain text, JSON or CoNLL-U", path,
                name_of(format));
}

}  // namespace

Pool::Pool(const Names& paths, ReadOptions reading, const Pipeline& student, const Names& layers,
           const Context& context)
    : language_(student.resolved().at("language").as_text()) {
  Wants wants;
  for (const auto& layer : layers) wants[layer] = TAGLINE_WANT_SCORES;
  const Labeller labeller(student, wants, context);
  std::vector<LayerSet> slots(slot_count(context));
  for (const auto& path : paths) {
    reading.format = format_of(path, student, context);
    const auto reader = open_reader(path, reading, context.warner());
    for_each_batch(
        *reader, "reading the text", context,
        [&](std::size_t slot, Documents& documents) { slots[slot] = labeller.label(documents); },
        [&](std::size_t slot, Documents& /*documents*/) { add(slots[slot], layers); });
  }
}

void Pool::add(const LayerSet& labelled, const Names& layers) {
  const Layer words = batches_.emplace_back(labelled.find("word"))->get();
  const auto guesses = transformed(layers, [&](auto& name) { return labelled.find(name)->get(); });
  const View view = words.view();
  const std::vector<std::uint64_t> hashes = hash_sentences(words);
  for (const auto document : view.documents()) {
    for (const auto sentence : view.document(document)) {
      sentences_.push_back({hashes[sentence], doubts_.size(),
                            static_cast<std::uint32_t>(batches_.size() - 1), sentence,
                            document_count_, view.sequence(sentence).size()});
      add_doubts(words, guesses, sentence, doubts_);
    }
    ++document_count_;
  }
  tokens_ += view.unit_count();
  if (tokens_ >> 31 != 0) throw Failure("the text may hold at most 2 billion tokens");
}

std::span<const Doubt> Pool::doubts(std::uint32_t sentence) const {
  const std::size_t first = sentences_[sentence].first_doubt;
  const bool is_last = sentence + 1 == sentences_.size();
  return std::span(doubts_).subspan(
      first, (is_last ? doubts_.size() : sentences_[sentence + 1].first_doubt) - first);
}

Documents Pool::documents(Numbers chosen, Style style) const {
  const auto is_folded = [&](std::size_t i) {
    return style == Style::partly_folded && i / 16 % 8 == 7;
  };
  std::string folded;
  DocumentsBuilder builder("a sentence of the text", Format::slash, {"word"});
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Sentence& sentence = sentences_[chosen[i]];
    const Layer words = batches_[sentence.batch]->get();
    for (const auto token : words.view().sequence(sentence.number)) {
      if (is_folded(i)) text::fold_case(words.text(token), language_, folded);
      const std::string_view word = is_folded(i) ? folded : words.text(token);
      builder.add_word(word, chosen[i] + 1);
      builder.add_label(0, word);
    }
    builder.end_sentence();
    if (style == Style::each_alone || i + 1 == chosen.size() || is_folded(i + 1) != is_folded(i) ||
        sentences_[chosen[i + 1]].document != sentence.document) {
      builder.end_document(chosen[i] + 1);
    }
  }
  return builder.take();
}

}  // namespace tagline::core::distill
