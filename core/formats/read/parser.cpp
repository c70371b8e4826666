#include "core/formats/read/parser.hpp"

#include <algorithm>
#include <utility>

#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {

Names requested_columns(const ReadOptions& options) {
  Names names{"word"};
  for (const std::string& name : options.columns) {
    if (name != "_") add_once(names, name);
  }
  return names;
}

Parser::Parser(const ParserSetup& setup, Names columns)
    : out_(setup.source, setup.options.format, std::move(columns)),
      warn_(setup.warn ? setup.warn : [](const std::string&) {}),
      encoding_(setup.options.encoding),
      skips_malformed_(setup.options.skip_malformed),
      is_file_(!setup.options.content) {}

void Parser::take_damaged(const Line& line) {
  malformed(line.number, fmt::format("this is not {} text (--encoding names another)", encoding_));
}

void Parser::malformed(std::uint64_t line, const std::string& fault) {
  if (!is_file_) throw Failure("{}:{}: {}", out_.source(), line, fault);
  if (!skips_malformed_)
    throw Failure(malformed_line(fmt::format("{}:{}", out_.source(), line), fault));
  if (skipped_.count++ > 0 && line >= first_line_) return;
  first_line_ = line;
  skipped_.first_place = fmt::format("{}:{}", out_.source(), line);
  first_fault_ = fault;
}

void Parser::finish() {
  end_input();
  if (skipped_.count > 0) warn_(skipped_.describe(first_fault_));
}

void SentenceParser::take(const Line& line) {
  if (std::ranges::all_of(line.text, is_space)) {
    end_block();
    return;
  }
  const Role role = role_of(line.text);
  if (role == Role::document_mark) {
    has_marks_ = true;
    if (block_has_tokens_) end_block();
    if (sentences_ > 0) parse_document(sentences_end_);
  }
  hold(line);
  block_has_tokens_ = block_has_tokens_ || role == Role::token || role == Role::sentence;
  if (role == Role::sentence) end_block();
}

void SentenceParser::hold(const Line& line) {
  text_.append(line.text);
  lines_.emplace_back().text = {line.text.data(), line.text.size()};
  lines_.back().number = line.number;
  if (lines_.size() - block_start_.line > limits::sentence_tokens ||
      text_.size() - block_start_.byte > limits::sentence_bytes) {
    throw Failure(
        "{}:{}: the sentence is longer than the limit of {} lines or {} MiB; put a blank line "
        "after each sentence",
        out().source(), lines_[block_start_.line].number, limits::sentence_tokens,
        limits::sentence_bytes / limits::mebibyte);
  }
}

void SentenceParser::end_block() {
  if (lines_.size() == block_start_.line) return;
  lines_.emplace_back();
  block_start_ = end_of_held();
  if (std::exchange(block_has_tokens_, false)) {
    ++sentences_;
    sentences_end_ = end_of_held();
  }
  if ((!has_marks_ && sentences_ == limits::unmarked_document_sentences) ||
      lines_.size() > limits::document_lines || text_.size() > limits::document_bytes) {
    parse_document(end_of_held());
  }
}

void SentenceParser::end_input() {
  end_block();
  parse_document(end_of_held());
}

void SentenceParser::parse_document(Place end) {
  const char* start = text_.data();
  for (Line& line : lines_) {
    line.text = {start, line.text.size()};
    start += line.text.size();
  }
  for (ahead_ = std::span(lines_).first(end.line); !ahead_.empty();) {
    const auto blank =
        std::ranges::find_if(ahead_, [](const Line& line) { return line.text.empty(); });
    const std::span<const Line> block(ahead_.begin(), blank);
    ahead_ = ahead_.subspan(std::min(block.size() + 1, ahead_.size()));
    if (!block.empty()) parse(block);
    if (out().has_open_sentence()) out().end_sentence();
  }
  if (out().has_open_document()) out().end_document(lines_.front().number);
  text_.erase(0, end.byte);
  lines_.erase(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(end.line));
  block_start_ = {block_start_.line - end.line, block_start_.byte - end.byte};
  sentences_ = 0;
}

}  // namespace tagline::core
