#include <fmt/core.h>

#include <algorithm>
#include <tagline/plugin.hpp>
#include <tagline/text/unicode.hpp>
#include <tagline/text/word_index.hpp>
#include <unordered_map>

#include "table.hpp"
#include "vector_file.hpp"

namespace tagline::word_vectors {
namespace {

class WordVectors final : public Stage, public LearnsFromFiles, public Inspectable {
 public:
  static constexpr About about{"word-vectors", "1.0",
                               "Gives a word's vector from a word2vec, GloVe or fastText file"};
  static constexpr Option<Path> file{"file", "Text with a word and its numbers on each line"};
  static constexpr auto max_words =
      Option<std::optional<int>>{"max_words", "Read only this many, from the top"}.at_least(1);
  static constexpr auto max_dimensions =
      Option<int>{"max_dimensions", "Longer vectors are cut to this many principal components", 64}
          .at_least(2);
  static constexpr auto norm =
      Option<double>{"norm", "The length that every vector is scaled to", 3}.between(0.001, 1000);
  static constexpr auto options =
      std::tuple{file, max_words, max_dimensions, norm, WordFeature::from};

  explicit WordVectors(const Config& config)
      : file_(config[file]),
        max_words_(config[max_words]),
        max_dimensions_(config[max_dimensions]),
        norm_(static_cast<float>(config[norm])),
        language_(config.language()),
        words_(config.reads(WordFeature::from)),
        vectors_(config.writes(Kind::dense, Rows::of_symbols)) {}

  void train(const Training& training, BlobWriter& blob) const override {
    text::WordIndex::Builder index(language_);
    std::unordered_map<std::uint64_t, std::uint32_t> rows;  // by hash: equal vectors share one
    Table table;
    std::uint64_t word_count = 0;
    read_vectors(file_, training.host(), max_words_, [&](auto word, std::span<const float> vector) {
      const std::string_view bytes(reinterpret_cast<const char*>(vector.data()),
                                   vector.size_bytes());
      const auto [entry, is_new] = rows.try_emplace(text::hash(bytes), rows.size());
      if (is_new) table.add(vector);
      index.add(word, entry->second);
      if (++word_count % 50'000 == 0) training.host().progress(word_count, max_words_.value_or(0));
    });
    if (table.dimensions > max_dimensions_) {
      table = principal_components(table, max_dimensions_, training.seed());
    }
    blob.value(word_count);
    blob.value<std::uint64_t>(table.dimensions);
    blob.array(table.numbers);
    blob.array(index.slots());
  }

  void load(BlobReader& blob) override {
    word_count_ = blob.value<std::uint64_t>();
    dimensions_ = blob.value<std::uint64_t>();
    table_ = blob.array<std::int8_t>();
    BlobReader::require(dimensions_ > 0 && dimensions_ <= table_.size());
    index_ = text::WordIndex(blob.array<text::WordIndex::Slot>(), language_);
  }

  void run(const Batch& batch, Output& out) const override {
    Dense vectors(static_cast<std::uint32_t>(dimensions_));
    const Dictionary words = batch[words_].dictionary();
    std::string buffer;
    for (const Symbol word : words.symbols()) {
      const std::span<float> vector = vectors.add();
      const auto row = index_.find(words[word], buffer);
      if (row && *row < row_count()) read_row(*row, vector);
    }
    out.write(vectors_, vectors);
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    report.text(fmt::format("{} words, with {} distinct vectors of {} dimensions\n", word_count_,
                            row_count(), dimensions_));
    report.number({"words"}, static_cast<double>(word_count_));
    report.number({"vectors"}, static_cast<double>(row_count()));
    report.number({"dimensions"}, static_cast<double>(dimensions_));
  }

 private:
  std::size_t row_count() const { return table_.size() / dimensions_; }

  void read_row(std::size_t row, std::span<float> out) const {
    const auto bytes = table_.subspan(row * dimensions_, dimensions_);
    const float scale = norm_ * unit_scale(bytes);
    std::ranges::transform(bytes, out.begin(), [&](float byte) { return scale * byte; });
  }

  Path file_;
  std::optional<int> max_words_;
  std::size_t max_dimensions_;
  float norm_;
  std::string language_;
  Reads words_;
  Writes vectors_;

  std::uint64_t word_count_ = 0;
  std::size_t dimensions_ = 0;
  std::span<const std::int8_t> table_;
  text::WordIndex index_;
};

}  // namespace
}  // namespace tagline::word_vectors

TAGLINE_PLUGIN(tagline::word_vectors::WordVectors)
