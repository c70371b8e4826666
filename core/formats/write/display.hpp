// What `inline` and `html` share: sentences with their spans nested around the words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/write/token_column.hpp"

namespace tagline::core {

// Appends text with each control character, which could command a terminal or turn the direction
// of a page, replaced by U+FFFD, and white space by a space.
bool escape_controls(std::string_view text, std::string& out);
// The same, with markup as entities.
bool escape_html(std::string_view text, std::string& out);

// One of `count` colours, the same for a type in every run.
std::size_t colour_of(std::string_view type, std::size_t count);

// Walks the sentences of one batch; a subclass draws each piece. Every string is already escaped.
class Display {
 public:
  Display(const FormatWriter& writer, const Documents& documents, std::span<const Layer> layers,
          Escape escape);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  virtual ~Display() = default;

  // Spans that cross cannot nest, so the sentence is drawn again for those that did not fit.
  void draw(std::uint32_t sentence);

 protected:
  struct Mark {
    Range tokens{};
    std::string_view layer;
    std::string_view type;
    std::optional<float> score;
  };

  virtual void open_line(bool is_repeat) = 0;
  virtual void close_line() = 0;
  virtual void open_span(const Mark& span) = 0;
  virtual void close_span(const Mark& span) = 0;
  // Between two tokens, which may have had no space between them in the text.
  virtual void gap(bool is_space) = 0;
  virtual void word(std::string_view text, std::span<const std::string_view> tags) = 0;
  virtual void values(std::string_view layer, std::span<const std::string_view> strings) = 0;

 private:
  struct Listed {
    Layer layer;
    std::size_t index;
    std::string name;
    StringList strings;
  };

  void collect_marks(std::uint32_t sentence);
  // Draws the marks that nest, and leaves the others in marks_.
  void draw_line(Indices tokens, bool is_repeat);
  void draw_word(std::uint32_t token, bool with_tags);

  const FormatWriter& writer_;
  const Documents& documents_;
  std::vector<TokenColumn> columns_;  // the words first
  std::vector<Listed> spans_;
  std::vector<Listed> values_;
  std::vector<Mark> marks_;
  std::vector<Mark> open_;
  std::vector<ShownSpan> found_;
  std::vector<std::string_view> strings_;
};

// These formats hang everything on the words, so they fail without the layer `word`.
void require_words(const WriteOptions& options);

}  // namespace tagline::core
