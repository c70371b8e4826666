#include <tagline/plugin.hpp>
#include <vector>

// A feature of the context: marks a word that its document has had before, as names tend to be.
class SeenBefore final : public tagline::Stage {
 public:
  static constexpr tagline::About about{"seen-before", "1.0",
                                        "Marks words that recur in a document"};

  explicit SeenBefore(const tagline::Config& config)
      : words_(config.reads("word")), marks_(config.writes(tagline::Kind::attributes)) {}

  void run(const tagline::Batch& batch, tagline::Output& out) const override {
    const tagline::View view = batch.view();
    const tagline::Layer words = batch[words_];
    tagline::Attributes marks;
    const tagline::Symbol seen = marks.symbol("seen");
    // Equal words have one symbol, so a vector serves as a map from words.
    std::vector<std::int64_t> last_document(words.dictionary().size(), -1);
    for (const auto document : view.documents()) {
      for (const auto sentence : view.document(document)) {
        for (const auto unit : view.sequence(sentence)) {
          if (last_document[words.label(unit)] == document) marks.add(seen);
          last_document[words.label(unit)] = document;
          marks.end_unit();
        }
      }
    }
    out.write(marks_, marks);
  }

 private:
  tagline::Reads words_;
  tagline::Writes marks_;
};

TAGLINE_PLUGIN(SeenBefore)
