#include <fmt/core.h>

#include <algorithm>
#include <tagline/plugin.hpp>
#include <tagline/text/unicode.hpp>
#include <tagline/text/word_index.hpp>
#include <unordered_map>

#include "pieces.hpp"
#include "table.hpp"
#include "vector_file.hpp"

namespace tagline::word_vectors {
namespace {

enum class Entries : std::uint8_t { words, pieces, folded_pieces };

class WordVectors final : public Stage, public LearnsFromFiles, public Inspectable {
 public:
  static constexpr About about{"word-vectors", "1.1",
                               "Gives a word's vector from a file, or from an encoder's pieces"};
  static constexpr std::uint32_t layout = 2;  // 1 had only whole words
  static constexpr Option<std::optional<Path>> file{
      "file", "Vectors of word2vec, GloVe or fastText; as text, or word2vec's binary"};
  static constexpr auto model =
      Option<std::optional<std::string>>{
          "model", "With no 'file': an encoder's name on the Hugging Face hub, or its folder"}
          .or_folder();
  static constexpr auto max_words =
      Option<std::optional<int>>{"max_words", "Read only this many, from the top"}.at_least(1);
  static constexpr auto max_dimensions =
      Option<int>{"max_dimensions", "Longer vectors are cut to this many principal components", 64}
          .at_least(2);
  static constexpr auto norm =
      Option<double>{"norm", "The length that every vector is scaled to", 3}.between(0.001, 1000);
  static constexpr auto options =
      std::tuple{file, model, max_words, max_dimensions, norm, WordFeature::from};

  explicit WordVectors(const Config& config)
      : file_(config[file]),
        model_(config[model]),
        max_words_(config[max_words]),
        max_dimensions_(config[max_dimensions]),
        norm_(static_cast<float>(config[norm])),
        language_(config.language()),
        words_(config.reads(WordFeature::from)),
        vectors_(config.writes(Kind::dense, Rows::of_symbols)) {
    if (!file_ && !model_) throw Error("it needs the option 'file', or else 'model'");
  }

  void train(const Training& training, BlobWriter& blob) const override {
    text::WordIndex::Builder index(language_);
    Pieces::Builder pieces(language_);
    std::unordered_map<std::uint64_t, std::uint32_t> rows;  // by hash: equal vectors share one
    Table table;
    std::uint64_t word_count = 0;
    const auto take = [&](std::string_view word, std::span<const float> vector) {
      const std::string_view bytes(reinterpret_cast<const char*>(vector.data()),
                                   vector.size_bytes());
      const auto [entry, is_new] = rows.try_emplace(text::hash(bytes), rows.size());
      if (is_new) table.add(vector);
      index.add(word, entry->second);
      pieces.add(word, entry->second);
      if (++word_count % 50'000 == 0) training.host().progress(word_count, max_words_.value_or(0));
    };
    if (file_) {
      read_vectors(*file_, training.host(), max_words_, take);
    } else {
      read_encoder(model_.value_or(""), max_dimensions_, training.host(), max_words_, take);
    }
    if (table.dimensions > max_dimensions_) {
      table = principal_components(table, max_dimensions_, training.seed());
    }
    blob.value(word_count);
    blob.value<std::uint64_t>(table.dimensions);
    blob.array(table.numbers);
    blob.array(pieces.are_pieces() ? pieces.slots() : index.slots());
    blob.value(!pieces.are_pieces() ? Entries::words
               : pieces.are_cased() ? Entries::pieces
                                    : Entries::folded_pieces);
  }

  void load(BlobReader& blob) override {
    word_count_ = blob.value<std::uint64_t>();
    dimensions_ = blob.value<std::uint64_t>();
    table_ = blob.array<std::int8_t>();
    BlobReader::require(dimensions_ > 0 && dimensions_ <= table_.size());
    const auto slots = blob.array<text::WordIndex::Slot>();
    const Entries entries = blob.layout() > 1 ? blob.value<Entries>() : Entries::words;
    if (entries == Entries::words) {
      index_ = text::WordIndex(slots, language_);
    } else {
      pieces_.emplace(slots, entries == Entries::pieces, language_);
    }
  }

  void run(const Batch& batch, Output& out) const override {
    Dense vectors(static_cast<std::uint32_t>(dimensions_));
    const Dictionary words = batch[words_].dictionary();
    Pieces::Workspace space;
    for (const Symbol word : words.symbols()) {
      const std::span<float> vector = vectors.add();
      if (pieces_) {
        const auto rows = pieces_->split(words[word], space);
        const float share = 1.0F / static_cast<float>(std::max<std::size_t>(rows.size(), 1));
        for (const auto row : rows) add_row(row, share, vector);
      } else if (const auto row = index_.find(words[word], space.folded)) {
        add_row(*row, 1, vector);
      }
    }
    out.write(vectors_, vectors);
  }

  void inspect(std::uint32_t /*top*/, Report& report) const override {
    report.text(fmt::format("{} {}, with {} distinct vectors of {} dimensions\n", word_count_,
                            pieces_ ? "pieces" : "words", row_count(), dimensions_));
    report.number({"words"}, static_cast<double>(word_count_));
    report.number({"vectors"}, static_cast<double>(row_count()));
    report.number({"dimensions"}, static_cast<double>(dimensions_));
  }

 private:
  std::size_t row_count() const { return table_.size() / dimensions_; }

  void add_row(std::size_t row, float share, std::span<float> sum) const {
    if (row >= row_count()) return;
    const auto bytes = table_.subspan(row * dimensions_, dimensions_);
    const float scale = share * norm_ * unit_scale(bytes);
    std::ranges::transform(bytes, sum, sum.begin(),
                           [&](float byte, float so_far) { return so_far + scale * byte; });
  }

  std::optional<Path> file_;
  std::optional<std::string> model_;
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
  std::optional<Pieces> pieces_;
};

}  // namespace
}  // namespace tagline::word_vectors

TAGLINE_PLUGIN(tagline::word_vectors::WordVectors)
