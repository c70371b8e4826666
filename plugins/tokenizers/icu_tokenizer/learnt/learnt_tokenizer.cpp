#include <tagline/plugin.hpp>
#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>

#include "gaps.hpp"
#include "lessons.hpp"

namespace tagline::tokenizer {
namespace {

// Makes `words` the parts of `token` if they spell it, so that each keeps its own apostrophes.
void respell_as(std::string_view token, std::vector<std::string_view>& words, std::string& buffer) {
  std::vector<std::string_view> parts;
  for (const std::string_view word : words) {
    const auto size = std::ranges::count_if(word, [](char byte) { return !U8_IS_TRAIL(byte); });
    parts.push_back(text::first_code_points(token, static_cast<int>(size)));
    if (text::normal_form(parts.back(), buffer) != word) return;
    token.remove_prefix(parts.back().size());
  }
  if (token.empty()) words = parts;
}

// Corrects the rules where its training text shows them wrong. Untrained, it follows them.
class LearntTokenizer final : public Tokenizer, public LearnsFromText, public Inspectable {
 public:
  static constexpr About about{
      "learnt-tokenizer", "1.0",
      "Learns from a treebank's text where tokens, words and sentences end"};
  static constexpr auto options = RuleSet::options;

  explicit LearntTokenizer(const Config& config) : rules_(config) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the words must be read first
  void connect(const Config& config) {
    Tokenizer::connect(config);
    spaces_ = config.reads("(spaces)", Kind::labels, Need::optional);
    tokens_ = config.reads("(tokens)", Kind::labels, Need::optional);
  }

  void train(const Training& training, BlobWriter& blob) const override {
    const Batch batch = training.batch();
    Habits habits(written(batch));
    // Where sentences end is learnt, even if no stop shows it.
    habits.tokenization.sequences = SequenceUnit::sentences;
    habits.save(blob);
    if (!batch.has(spaces_) || !batch.has(tokens_)) return;
    RuleSet rules = rules_;
    rules.follow(habits);
    const GoldText gold{written(batch), batch[spaces_], batch[tokens_]};
    learn_gaps(gold, rules, training, blob);
    learn_multiword_tokens(gold, training, blob);
  }

  void load(BlobReader& blob) override {
    rules_.follow(Habits(blob));
    if (blob.is_at_end()) return;
    counts_ = Counts(blob.array<Counts::Slot>());
    ranker_ = learn::Ranker(blob);
    if (blob.value<std::uint8_t>() != 0) expander_.emplace(blob);
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    rules_.inspect(report);
    const std::size_t count = expander_ ? expander_->edit_count() - 1 : 0;
    report.text(std::to_string(count) + " rules for multiword tokens\n");
    report.number({"multiword_rules"}, static_cast<double>(count));
  }

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    auto& space = scratch.get<Workspace>(rules_);
    space.cutter.cut(text, space.pieces);
    space.tokens.clear();
    divide(token_question, space.pieces, max_pieces_of_token, space,
           [&](std::span<const Piece> pieces) { space.tokens.push_back(joined(pieces)); });
    divide(sentence_question, space.tokens, SentenceSplitter::max_tokens, space,
           [&](std::span<const Piece> tokens) { add_sentence(Text(text), tokens, space, out); });
  }

  // A word with a space in it may have been wrapped there.
  void normalise(std::string_view word, Labels& out) const override {
    std::string spaced;
    const std::string_view inner = text::visible_part(word);
    const Text visible(inner.empty() ? word : inner);
    for (Offset at = 0; at < visible.size();) {
      const Offset end = visible.skip(at, [](Character c) { return !c.is_space(); });
      spaced.append(visible.slice(at, end)).append(end < visible.size() ? " " : "");
      at = visible.skip(end, Class::space);
    }
    std::string buffer;
    out.add(text::normal_form(spaced, buffer));
  }

 private:
  // Past this many, the rules' next break holds.
  static constexpr std::size_t max_pieces_of_token = 40;

  struct Workspace {
    explicit Workspace(const RuleSet& rules) : cutter(rules) {}
    PieceCutter cutter;
    std::vector<Piece> pieces;
    std::vector<Piece> tokens;
    learn::Choice choice;
    std::vector<Range> sentence;
    rewrite::Rewriter::Workspace of_expander;
    std::vector<std::string_view> words;
    std::string normal;
    std::string buffer;
  };

  // From left to right. Calls take(run) for each run of pieces between two breaks.
  template <class Take>
  void divide(const Question& question, std::span<const Piece> pieces, std::size_t max_size,
              Workspace& space, const Take& take) const {
    const bool is_of_sentences = &question == &sentence_question;
    const bool may_learn =
        !is_of_sentences || rules_.tokenization().sequences == SequenceUnit::sentences;
    Gap gap{pieces, 0, 1};
    for (; gap.at < pieces.size(); ++gap.at) {
      bool is_break = question.is_break(gap);
      if (gap.at - gap.first >= max_size) {
        is_break = is_break || is_of_sentences;
      } else if (may_learn && !gap[0].is_settled && counts_[question.kind_of(gap)] > 0) {
        question.describe(gap, counts_, space.choice);
        is_break = is_break != (ranker_.best(space.choice) == overruled);
      }
      if (!is_break) continue;
      take(pieces.subspan(gap.first, gap.at - gap.first));
      gap.first = gap.at;
    }
    if (!pieces.empty()) take(pieces.subspan(gap.first));
  }

  void add_sentence(Text text, std::span<const Piece> tokens, Workspace& space,
                    Sentences& out) const {
    const auto token = [&](std::size_t i) {
      return i < tokens.size() ? text.slice(tokens[i].bytes.begin, tokens[i].bytes.end) : "";
    };
    space.sentence.clear();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      space.sentence.push_back(tokens[i].bytes);
      if (!expander_) continue;
      const std::string_view normal = text::normal_form(text::visible_part(token(i)), space.normal);
      if (normal.empty()) continue;
      const Neighbours neighbours = neighbours_of(token(i - 1), token(i + 1));
      std::string_view rest =
          expander_->rewrite({.word = normal, .context = neighbours}, space.of_expander);
      if (rest == normal) continue;
      space.words.clear();
      while (!rest.empty()) {
        const std::string_view word = rest.substr(0, rest.find(rewrite::word_separator));
        if (!word.empty()) space.words.push_back(word);
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
      }
      if (space.words.size() < 2) continue;
      respell_as(token(i), space.words, space.buffer);
      out.expand(static_cast<std::uint32_t>(i), space.words);
    }
    out.add(space.sentence);
  }

  RuleSet rules_;
  Reads spaces_;
  Reads tokens_;
  Counts counts_;
  learn::Ranker ranker_;
  std::optional<rewrite::Rewriter> expander_;
};

}  // namespace
}  // namespace tagline::tokenizer

TAGLINE_PLUGIN(tagline::tokenizer::LearntTokenizer)
