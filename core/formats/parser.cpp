#include "core/formats/parser.hpp"

#include <algorithm>
#include <utility>

#include "core/formats/limits.hpp"
#include "core/formats/strings.hpp"

namespace tagline::core {
namespace {

bool starts_with_word(std::string_view line, std::string_view word) {
  return line.starts_with(word) && (line.size() == word.size() || is_blank(line[word.size()]));
}

}  // namespace

bool is_docstart(std::string_view line) { return starts_with_word(line, docstart); }

bool is_newdoc(std::string_view line) { return starts_with_word(line, "# newdoc"); }

Parser::Parser(const ParserSetup& setup, Names columns)
    : out_(setup.source, setup.options.format, std::move(columns)),
      warn_(setup.warn ? setup.warn : [](const std::string&) {}),
      skips_malformed_(setup.options.skip_malformed) {}

void Parser::malformed(std::uint64_t line, const std::string& fault) {
  if (!skips_malformed_) {
    throw Failure("{}:{}: {}; mend the line or set 'malformed: skip'", out_.source(), line, fault);
  }
  if (skipped_++ == 0) first_skipped_ = fmt::format("{}:{}: {}", out_.source(), line, fault);
}

void Parser::finish() {
  end_input();
  if (skipped_ == 0) return;
  warn_(fmt::format("{}; skipped {} malformed {}", first_skipped_, skipped_,
                    skipped_ == 1 ? "line" : "lines, of which this is the first"));
}

void SentenceParser::take(const Line& line) {
  if (trimmed(line.text).empty()) {
    end_block();
    return;
  }
  const Role role = role_of(line.text);
  if (role == Role::document_mark) {
    has_marks_ = true;
    if (block_has_tokens_) end_block();
    if (sentences_ > 0) parse_document();
  }
  hold(line);
  block_has_tokens_ = block_has_tokens_ || role == Role::token || role == Role::sentence;
  if (role == Role::sentence) end_block();
}

void SentenceParser::hold(const Line& line) {
  text_.append(line.text);
  lines_.push_back(line);
  if (lines_.size() - block_first_line_ > limits::sentence_tokens ||
      text_.size() - block_first_byte_ > limits::sentence_bytes) {
    throw Failure(
        "{}:{}: the sentence is longer than the limit of {} lines or {} MiB; put a blank line "
        "after each sentence",
        out().source(), lines_[block_first_line_].number, limits::sentence_tokens,
        limits::sentence_bytes / limits::mebibyte);
  }
}

void SentenceParser::end_block() {
  if (lines_.size() == block_first_line_) return;
  lines_.emplace_back();
  block_first_line_ = lines_.size();
  block_first_byte_ = text_.size();
  if (std::exchange(block_has_tokens_, false)) ++sentences_;
  if ((!has_marks_ && sentences_ == limits::unmarked_document_sentences) ||
      lines_.size() > limits::document_lines || text_.size() > limits::document_bytes) {
    parse_document();
  }
}

void SentenceParser::parse_document() {
  const char* start = text_.data();
  for (Line& line : lines_) {
    line.text = {start, line.text.size()};
    start += line.text.size();
  }
  for (ahead_ = lines_; !ahead_.empty();) {
    const auto blank =
        std::ranges::find_if(ahead_, [](const Line& line) { return line.text.empty(); });
    const std::span<const Line> block(ahead_.begin(), blank);
    ahead_ = ahead_.subspan(std::min(block.size() + 1, ahead_.size()));
    parse(block);
    if (out().has_open_sentence()) out().end_sentence();
  }
  if (out().has_open_document()) out().end_document(lines_.front().number);
  text_.clear();
  lines_.clear();
  block_first_line_ = block_first_byte_ = sentences_ = 0;
}

}  // namespace tagline::core
