// What each input format has to supply: lines go in, and documents come out.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/formats/document_marks.hpp"
#include "core/formats/documents_builder.hpp"
#include "core/formats/read/reader.hpp"
#include "core/io/line_source.hpp"

namespace tagline::core {

struct ParserSetup {
  std::string source;
  ReadOptions options;
  Warn warn;
  std::string path;
};

class Parser {
 public:
  // `columns` are those that the documents will have, in the order that `add_label` numbers them.
  Parser(const ParserSetup& setup, Names columns);
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  virtual ~Parser() = default;

  virtual void take(const Line& line) = 0;
  // For a line with bytes that are not text, which comes only if malformed lines are skipped.
  virtual void take_damaged(const Line& line);
  // Called once, after the last line.
  void finish();
  DocumentsBuilder& out() { return out_; }
  const SkippedLines& skipped() const { return skipped_; }

 protected:
  virtual void end_input() {}
  // Fails, unless malformed lines are to be skipped and counted.
  void malformed(std::uint64_t line, const std::string& fault);
  const Warn& warn() const { return warn_; }

 private:
  DocumentsBuilder out_;
  Warn warn_;
  std::string encoding_;
  bool skips_malformed_;
  bool is_file_;
  SkippedLines skipped_;
  std::uint64_t first_line_ = 0;  // faults are not met in order, as some lines are held back
  std::string first_fault_;
};

// For formats of tokenized sentences. It holds lines back until their document is whole, so that a
// batch can be handed on while the next document is still arriving.
class SentenceParser : public Parser {
 public:
  using Parser::Parser;
  void take(const Line& line) override;

 protected:
  enum class Role : std::uint8_t { token, sentence, comment, document_mark };

  // A first look at a line that is not blank, which decides only where documents end.
  virtual Role role_of(std::string_view line) const = 0;
  // Adds the tokens and comments of the lines up to a blank one, or up to the end of a sentence.
  // There is at least one, and their texts lie end to end.
  virtual void parse(std::span<const Line> block) = 0;
  // The lines of the document after the block being parsed; blank ones are empty.
  std::span<const Line> lines_ahead() const { return ahead_; }
  void end_input() override;

 private:
  // A place in what is held.
  struct Place {
    std::size_t line = 0;
    std::size_t byte = 0;
  };

  Place end_of_held() const { return {lines_.size(), text_.size()}; }
  void hold(const Line& line);
  void end_block();
  void parse_document(Place end);

  std::string text_;
  std::vector<Line> lines_;  // until they are parsed, only the sizes of their texts are valid
  std::span<const Line> ahead_;
  Place block_start_;
  Place sentences_end_;  // comments after this belong to whatever comes next
  bool block_has_tokens_ = false;
  std::size_t sentences_ = 0;
  bool has_marks_ = false;
};

// For formats that name their own columns: `word`, then the others that were asked for.
Names requested_columns(const ReadOptions& options);

LineSource::Options line_options(const ReadOptions& options);

// Visits the first lines of a file, ahead of parsing. A pipe cannot be read twice, so it has none.
void sample_lines(const std::string& path, const ReadOptions& options, std::uint64_t count,
                  const std::function<void(std::string_view)>& visit);

}  // namespace tagline::core
