#include <tagline/plugin.hpp>
#include <tagline/text/graphemes.hpp>
#include <tagline/text/unicode.hpp>

namespace {

using namespace tagline;

// Spaces only separate, so "k a r t" and "Kart" give the same tokens.
class CharacterTokenizer final : public Tokenizer {
 public:
  static constexpr About about{"character-tokenizer", "1.0",
                               "Makes each line a sentence whose tokens are its characters"};
  static constexpr auto unit =
      Option<std::string>{"unit", "What counts as a character", "code_point"}.one_of(
          "grapheme|code_point");
  static constexpr Option<bool> ignore_case{"ignore_case", "Let features see no case", true};
  static constexpr auto options = std::tuple{unit, ignore_case};

  explicit CharacterTokenizer(const Config& config)
      : clusters_(config[unit] == "grapheme"),
        folds_case_(config[ignore_case]),
        language_(config.language()) {}

  void cut(std::string_view text, Sentences& out, Scratch scratch) const override {
    auto& work = scratch.get<Work>();
    const auto end_sentence = [&] {
      out.add(work.tokens);
      work.tokens.clear();
    };
    work.cutter.cut(text, work.offsets);
    for (std::size_t i = 0; i + 1 < work.offsets.size(); ++i) {
      const Range bytes{work.offsets[i], work.offsets[i + 1]};
      add_cluster(text.substr(bytes.begin, bytes.end - bytes.begin), bytes.begin, work);
      if (text[bytes.end - 1] == '\n' || work.tokens.size() >= longest_sentence) end_sentence();
    }
    end_sentence();
  }

  void normalise(std::string_view word, Labels& out) const override {
    std::string folded(word);
    if (folds_case_) text::fold_case(word, language_, folded);
    std::string composed;
    text::compose(folded, composed);
    out.add(composed);
  }

 private:
  // No name is as long, and it bounds the lattices of the stages that follow.
  static constexpr std::size_t longest_sentence = 1000;

  struct Work {
    text::GraphemeCutter cutter;
    std::vector<std::uint32_t> offsets;
    std::vector<Range> tokens;
    std::string composed;
  };

  // An accented letter is one token however it is encoded.
  static bool composes_to_one(std::string_view cluster, std::string& composed) {
    text::compose(cluster, composed);
    return text::first_code_points(composed, 1).size() == composed.size();
  }

  void add_cluster(std::string_view cluster, std::uint32_t at, Work& work) const {
    const bool is_whole =
        clusters_ || cluster.size() == 1 || composes_to_one(cluster, work.composed);
    const std::size_t first = work.tokens.size();
    for (const text::CodePoint& c : text::CodePoints(cluster)) {
      const Range bytes{at, at + static_cast<std::uint32_t>(c.bytes.size())};
      at = bytes.end;
      if (c.category == text::Category::space || c.category == text::Category::invisible) continue;
      if (is_whole && work.tokens.size() > first) {
        work.tokens.back().end = bytes.end;
      } else {
        work.tokens.push_back(bytes);
      }
    }
  }

  bool clusters_;
  bool folds_case_;
  std::string language_;
};

}  // namespace

TAGLINE_PLUGIN(CharacterTokenizer)
