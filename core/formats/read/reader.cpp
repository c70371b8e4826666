#include "core/formats/read/reader.hpp"

#include <exception>
#include <filesystem>
#include <utility>

#include "core/formats/read/jsonl_record.hpp"
#include "core/formats/read/parser.hpp"
#include "core/io/limits.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

LineSource::Options line_options(const ReadOptions& options) {
  return {options.encoding,
          "name the file's encoding with --encoding ('encoding:' in a data entry), such as "
          "windows-1252 or UTF-16",
          options.format == Format::text ? limits::raw_document_bytes : 0};
}

std::unique_ptr<Parser> make_parser(const ParserSetup& setup) {
  switch (setup.options.format) {
    case Format::text:
      return make_text_parser(setup);
    case Format::lines:
      return make_lines_parser(setup);
    case Format::conll:
      return make_conll_parser(setup);
    case Format::conllu:
      return make_conllu_parser(setup);
    case Format::jsonl:
      return make_jsonl_parser(setup);
    case Format::slash:
      return make_slash_parser(setup);
    case Format::crfsuite:
      return make_crfsuite_parser(setup);
    case Format::table:
      return make_table_parser(setup);
    default:
      throw Failure("{}: the format '{}' cannot be read; expected one of: {}", setup.source,
                    name_of(setup.options.format), join(readable_formats()));
  }
}

class ParsingReader final : public Reader {
 public:
  ParsingReader(const std::string& path, const ReadOptions& options, Warn warn)
      : batch_tokens_(options.batch_tokens),
        has_header_(options.has_header),
        fills_batches_(options.fills_batches),
        lines_(path, line_options(options)),
        parser_(make_parser({lines_.bytes().name(), options, std::move(warn)})) {}

  std::optional<Documents> next() override {
    if (failure_) std::rethrow_exception(failure_);
    DocumentsBuilder& out = parser_->out();
    const auto has_more = [&] { return fills_batches_ || lines_.is_ready(); };
    while (!has_ended_ && (out.is_empty() || (!out.is_full(batch_tokens_) && has_more()))) {
      parse_line();
    }
    if (out.is_empty()) return std::nullopt;
    return out.take();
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
      if (!has_header_ || line.number > 1) parser_->take(line);
    } else {
      has_ended_ = true;
      parser_->finish();
    }
  }

  std::size_t batch_tokens_;
  bool has_header_;
  bool fills_batches_;
  mutable LineSource lines_;
  std::unique_ptr<Parser> parser_;
  mutable bool has_ended_ = false;
  mutable std::exception_ptr failure_;  // met while looking ahead, and thrown by `next`
};

}  // namespace

std::unique_ptr<Reader> open_reader(const std::string& path, const ReadOptions& options,
                                    Warn warn) {
  return std::make_unique<ParsingReader>(path, options, std::move(warn));
}

Names own_columns(const std::string& path, const ReadOptions& options) {
  switch (options.format) {
    case Format::conll:
      return {};
    case Format::conllu:
      return {"word", "lemma", "pos", "xpos", "feats", "head", "deprel"};
    case Format::jsonl:
      return jsonl_columns(path, line_options(options));
    case Format::slash:
      return {"word", "pos"};
    case Format::crfsuite:
      return {"word", "label", "attributes"};
    default:
      return {"word"};
  }
}

Names misc_keys(const std::string& path, const ReadOptions& options) {
  if (options.format != Format::conllu) return {};
  Names names;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return names;
  constexpr std::uint64_t rows_sampled = 10'000;
  LineSource source(path, line_options(options));
  for (Line line; source.next(line) && line.number <= rows_sampled;) {
    if (line.text.starts_with('#')) continue;
    for (std::string_view misc = line.text.substr(line.text.rfind('\t') + 1); !misc.empty();) {
      const std::string_view entry = take_until(misc, '|');
      const std::string key(entry.substr(0, entry.find('=')));
      if (key != entry && !contains(names, key)) names.push_back(key);
    }
  }
  return names;
}

Names further_columns(const std::string& path, const ReadOptions& options) {
  if (options.format != Format::conllu) return {};
  Names names{"upos", "deps", "misc"};
  for (const auto& key : misc_keys(path, options)) {
    if (!contains(names, key)) names.push_back(key);
  }
  return names;
}

}  // namespace tagline::core
