#include <tagline/plugin.hpp>

// Labels each word by its place in the sentence: first, middle or last.
class MyPlugin final : public tagline::Stage {
 public:
  static constexpr tagline::About about{"my-plugin", "0.1", "Gives a word's place in its sentence"};
  static constexpr tagline::Option<std::string> from{"from", "The layer of words", "word"};
  static constexpr tagline::Option<std::string> stop{"stop", "The word before this is last too",
                                                     "."};
  static constexpr auto options = std::tuple{from, stop};

  // What a stage reads and writes decides when it runs.
  explicit MyPlugin(const tagline::Config& config)
      : stop_(config[stop]),
        words_(config.reads(from)),
        places_(config.writes(tagline::Kind::labels)) {}

  // Called for each batch of documents, from many threads at once.
  void run(const tagline::Batch& batch, tagline::Output& out) const override {
    const tagline::Layer words = batch[words_];
    tagline::Labels places;
    const tagline::Symbol first = places.symbol("first");
    const tagline::Symbol middle = places.symbol("middle");
    const tagline::Symbol last = places.symbol("last");
    for (const auto sentence : batch.view().sequences()) {
      const tagline::Indices units = batch.view().sequence(sentence);
      for (const auto unit : units) {
        const bool ends = !units.contains(unit + 1) || words.text(unit + 1) == stop_;
        places.add(unit == units.first() ? first : ends ? last : middle);
      }
    }
    out.write(places_, places);
  }

 private:
  std::string stop_;
  tagline::Reads words_;
  tagline::Writes places_;
};

TAGLINE_PLUGIN(MyPlugin)
