#include "core/formats/read/reader.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <utility>

#include "core/formats/read/parser.hpp"
#include "core/io/limits.hpp"

namespace tagline::core {

LineSource::Options line_options(const ReadOptions& options) {
  std::size_t piece_bytes = options.format == Format::text ? limits::raw_document_bytes : 0;
  if (has_json_records(options.format) && options.format != Format::jsonl) {
    piece_bytes = limits::json_piece_bytes;
  }
  return {options.encoding,
          "name the file's encoding with --encoding ('encoding:' in a data entry), such as "
          "windows-1252 or UTF-16",
          piece_bytes,
          options.skip_malformed,
          options.keeps_verbatim && is_raw_text(options),
          options.content};
}

std::optional<OffsetUnit> parse_offset_unit(std::string_view name) {
  const Names names = offset_unit_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<OffsetUnit>(found - names.begin());
}

namespace {

std::unique_ptr<Parser> make_parser(const ParserSetup& setup) {
  if (!setup.options.text_column.empty()) return make_csv_texts_parser(setup);
  if (const auto make = info_of(setup.options.format).parser) return make(setup);
  throw Failure("{}: the format '{}' cannot be read; expected one of: {}", setup.source,
                name_of(setup.options.format), join(readable_formats()));
}

class ParsingReader final : public Reader {
 public:
  ParsingReader(const std::string& path, const ReadOptions& options, Warn warn)
      : batch_tokens_(options.batch_tokens),
        has_header_(options.has_header && options.format != Format::csv),
        fills_batches_(options.fills_batches),
        lines_(path, line_options(options)),
        parser_(make_parser(
            {lines_.bytes().name(), options, std::move(warn), options.content ? "-" : path})) {}

  std::optional<Documents> next() override {
    if (failure_) std::rethrow_exception(failure_);
    DocumentsBuilder& out = parser_->out();
    const auto has_more = [&] { return fills_batches_ || lines_.is_ready(); };
    while (!has_ended_ && (out.is_empty() || (!out.is_full(batch_tokens_) && has_more()))) {
      parse_line();
    }
    if (out.is_empty()) return std::nullopt;
    Documents batch = out.take();
    if (is_huge(batch)) lines_.shrink();
    // Comments whose own sentence was skipped go with the next, wherever batches end.
    if (StringList& comments = batch.comments; !has_ended_ && batch.document_count() > 0) {
      out.batch().comments.bytes.append(comments.unended());
      comments.bytes.resize(comments.starts.back());
    }
    return batch;
  }

  // Only parsing can tell whether the bytes that have arrived finish a document.
  bool would_wait() const override {
    try {
      while (!failure_ && !has_ended_ && parser_->out().is_empty()) {
        if (!lines_.is_ready()) return true;
        parse_line();
      }
    } catch (const Failure&) {
      failure_ = std::current_exception();
    }
    return false;
  }

  std::optional<double> share_read() const override { return lines_.bytes().share_read(); }
  const SkippedLines& skipped() const override { return parser_->skipped(); }

 private:
  void parse_line() const {
    if (Line line; lines_.next(line)) {
      if (has_header_ && line.number == 1) return parser_->out().add_verbatim(line.verbatim);
      line.is_damaged ? parser_->take_damaged(line) : parser_->take(line);
    } else {
      has_ended_ = true;
      parser_->finish();
    }
  }

  std::size_t batch_tokens_;
  bool has_header_;  // to pass over; that of CSV is read
  bool fills_batches_;
  mutable LineSource lines_;
  std::unique_ptr<Parser> parser_;
  mutable bool has_ended_ = false;
  mutable std::exception_ptr failure_;  // met while looking ahead, and thrown by `next`
};

}  // namespace

std::unique_ptr<Reader> open_reader(const std::string& path, const ReadOptions& options,
                                    Warn warn) {
  if (const auto make = info_of(options.format).reader) return make(path, options, std::move(warn));
  return std::make_unique<ParsingReader>(path, options, std::move(warn));
}

void sample_lines(const std::string& path, const ReadOptions& options, std::uint64_t count,
                  const std::function<void(std::string_view)>& visit) {
  if (std::error_code error; path == "-" || std::filesystem::is_other(path, error)) return;
  LineSource source(path, line_options(options));
  for (Line line; source.next(line) && line.number <= count;) {
    if (!line.is_damaged) visit(line.text);
  }
}

Names own_columns(const std::string& path, const ReadOptions& options) {
  const FormatInfo& format = info_of(options.format);
  return format.find_columns != nullptr ? format.find_columns(path, options) : format.columns;
}

}  // namespace tagline::core
