// brat's standoff format: each NAME.txt is a document, and NAME.ann lists its spans.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <tagline/text/unicode.hpp>
#include <utility>

#include "core/base/files.hpp"
#include "core/base/printable.hpp"
#include "core/formats/read/json/offsets.hpp"
#include "core/formats/read/json/syntax.hpp"
#include "core/formats/read/parser.hpp"
#include "core/formats/write/json_text.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

namespace fs = std::filesystem;

struct BratFile {
  std::string name;  // from the folder, with no ending
  std::string text;  // these two are paths
  std::string annotations;
};

std::string with_ending(const std::string& path, const char* ending) {
  return fs::path(path).replace_extension(ending);
}

std::vector<BratFile> list_files(const std::string& path) {
  if (path == "-" || fs::is_other(path))
    throw Failure("brat is read from a folder, not from a pipe");
  if (!fs::is_directory(path)) {
    const std::string text = path.ends_with(".ann") ? with_ending(path, ".txt") : path;
    return {{fs::path(path).stem(), text, with_ending(path, ".ann")}};
  }
  if (const auto why = why_unreadable_input(path); !why.empty()) throw Failure("{}: {}", path, why);
  std::vector<BratFile> files;
  for (const auto& name : brat_files(path)) {
    const std::string own = fs::path(path) / name;
    if (name.ends_with(".txt"))
      files.push_back({with_ending(name, ""), own, with_ending(own, ".ann")});
    if (name.ends_with(".ann") && !fs::exists(with_ending(own, ".txt")))
      throw Failure("{}: has no .txt file beside it, so its offsets mean nothing", own);
  }
  return files;
}

// A line such as "T1<TAB>PER 0 3;8 11<TAB>Ann Lee".
struct TextBound {
  std::uint64_t line = 0;
  std::string type;
  std::vector<GivenRange> fragments;
  std::string text;

  explicit TextBound(const Line& written) : line(written.number) {
    std::string_view rest = trimmed(written.text);
    const auto take_word = [&] {
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
      rest = trimmed(rest.substr(word.size()));
      return word;
    };
    const auto take_number = [&] {
      std::uint32_t number = 0;
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
      if (error != std::errc() || (end != rest.end() && *end != ';' && !is_space(*end))) {
        throw BadRecord(fmt::format("expected a line such as 'T1 PER 0 3 Ann' but found '{}'",
                                    excerpt(written.text)));
      }
      rest = {end, rest.end()};
      rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
      return static_cast<double>(number);
    };
    take_word();
    type = take_word();
    for (bool has_more = true; has_more;) {
      fragments.push_back({take_number(), take_number()});
      has_more = rest.starts_with(';');
      if (has_more) rest = trimmed(rest.substr(1));
    }
    text = trimmed(rest);
  }

  // Gives each piece its text, where the lengths show that they are joined by spaces, as in brat.
  void share_out_text(std::span<GivenRange> pieces) const {
    std::vector<std::string_view> texts;
    std::string_view rest = text;
    for (const GivenRange& piece : pieces.first(pieces.size() - 1)) {
      texts.push_back(tagline::text::first_code_points(
          rest, static_cast<int>(std::clamp(piece.end - piece.start, 0.0, 1e9))));
      if (!rest.substr(texts.back().size()).starts_with(' ')) return;
      rest.remove_prefix(texts.back().size() + 1);
    }
    texts.push_back(rest);
    if (pieces.size() > 1 &&
        CodePointCounter(rest).before(rest.size()) != pieces.back().end - pieces.back().start)
      return;
    for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i].text = texts[i];
  }

  // Tools join the pieces of a discontinuous span in several ways and orders, so just the letters
  // count.
  void check_pieces(std::span<const Range> pieces, std::string_view document) const {
    if (pieces.empty() || text.empty()) return;
    const auto letters_of = [](std::string bytes) {
      std::erase_if(bytes,
                    [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
      std::ranges::sort(bytes);
      return bytes;
    };
    std::string found;
    for (const Range piece : pieces)
      found.append(found.empty() ? "" : " ").append(slice(document, piece));
    if (letters_of(found) == letters_of(text)) return;
    throw BadRecord(fmt::format("the span says that it is '{}', but the text there is '{}'",
                                excerpt(text), excerpt(found)));
  }
};

class BratReader final : public Reader {
 public:
  BratReader(const std::string& path, ReadOptions options, Warn warn)
      : options_(std::move(options)),
        columns_(requested_columns(options_)),
        warn_(warn ? std::move(warn) : [](const std::string&) {}),
        files_(list_files(path)) {
    if (columns_.size() > 2) {
      throw Failure("{}: brat has one layer of spans, so it cannot give both '{}' and '{}'", path,
                    columns_[1], columns_[2]);
    }
    if (columns_.size() == 1) return;
    // An empty .ann says that there are no spans; a missing one, that nobody has looked.
    const auto is_bare = [](const BratFile& file) { return !fs::exists(file.annotations); };
    const auto bare = std::ranges::find_if(files_, is_bare);
    if (bare == files_.end()) return;
    const std::string first = bare->text;
    const std::size_t count = std::erase_if(files_, is_bare);
    if (files_.empty()) throw Failure("{}: has no .ann file beside it, so it has no spans", first);
    warn_(fmt::format("{}: has no .ann file beside it, and is left out (texts like this: {})",
                      first, count));
  }

  std::optional<Documents> next() override {
    if (done_ == files_.size()) return std::nullopt;
    const BratFile& file = files_[done_];
    LineSource::Options reading = line_options(options_);
    reading.keeps_damaged_lines = false;
    DocumentsBuilder builder(file.text, Format::brat, columns_);
    builder.add_raw_document(read_text(file.text, reading), 1);
    std::string name = R"("id":)";
    append_json_string(printable(file.name), name);
    builder.add_fields({{"id", name}});
    Documents documents = builder.take();
    documents.documents_before = done_++;
    for (OffsetColumn& column : documents.offset_columns)
      column.spans = read_spans(file.annotations, documents.text[0]);
    if (done_ == files_.size()) finish();
    return documents;
  }

  bool would_wait() const override { return false; }
  std::optional<double> share_read() const override {
    return static_cast<double>(done_) / static_cast<double>(files_.size());
  }
  const SkippedLines& skipped() const override { return skipped_; }

 private:
  std::vector<OffsetSpan> read_spans(const std::string& path, std::string_view text) {
    std::vector<TextBound> listed;
    LineSource lines(path, line_options(options_));
    for (Line line; lines.next(line);) {
      const std::string_view row = trimmed(line.text);
      if (row.empty()) continue;
      const bool is_other = row[0] == '#' || row[0] == '*' ||
                            (row.size() > 1 && std::string_view("REAMN").find(row[0]) != row.npos &&
                             is_digit(row[1]));
      if (is_other && others_++ == 0) first_other_ = fmt::format("{}:{}", path, line.number);
      if (is_other) continue;
      try {
        if (row[0] != 'T' || line.is_damaged)
          throw BadRecord(fmt::format("'{}' is no annotation of brat's", excerpt(row)));
        listed.emplace_back(line);
      } catch (const BadRecord& fault) {
        malformed(path, line.number, fault.what());
      }
    }
    try {
      return place(listed, text);
    } catch (const BadRecord&) {
      keep_those_that_fit(path, std::exchange(listed, {}), text, listed);
    }
    try {
      return place(listed, text);
    } catch (const BadRecord& fault) {
      throw Failure("{}: {}", path, fault.what());
    }
  }

  // By halves, since each try reads the whole text.
  void keep_those_that_fit(const std::string& path, std::span<const TextBound> listed,
                           std::string_view text, std::vector<TextBound>& kept) {
    try {
      place(listed, text, true);
      kept.insert(kept.end(), listed.begin(), listed.end());
    } catch (const BadRecord& fault) {
      if (listed.size() == 1) return malformed(path, listed[0].line, fault.what());
      keep_those_that_fit(path, listed.first(listed.size() / 2), text, kept);
      keep_those_that_fit(path, listed.subspan(listed.size() / 2), text, kept);
    }
  }

  // brat counts a byte-order mark, but tools that write its format may not.
  std::vector<OffsetSpan> place(std::span<const TextBound> listed, std::string_view text,
                                bool only_tries = false) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    try {
      return place_after(0, listed, text, only_tries);
    } catch (const BadRecord&) {
      if (!text.starts_with(mark)) throw;
      return place_after(mark.size(), listed, text, only_tries);
    }
  }

  std::vector<OffsetSpan> place_after(std::uint32_t skipped, std::span<const TextBound> listed,
                                      std::string_view text, bool only_tries) {
    std::vector<GivenRange> given;
    for (const TextBound& span : listed) {
      given.insert(given.end(), span.fragments.begin(), span.fragments.end());
      span.share_out_text(std::span(given).last(span.fragments.size()));
    }
    Misfits unused{};
    OffsetReader offsets(text.substr(skipped), options_.offsets, only_tries ? unused : misfits_,
                         [this]() -> const Misfits& { return misfits_; });
    const std::vector<Range> placed = offsets.place_spans(given, true);
    std::vector<OffsetSpan> spans;
    auto next = placed.begin();
    for (const TextBound& span : listed) {
      std::vector<Range> pieces;
      for (; pieces.size() < span.fragments.size(); ++next)
        pieces.push_back({next->begin + skipped, next->end + skipped});
      const Range whole{std::ranges::min(pieces, {}, &Range::begin).begin,
                        std::ranges::max(pieces, {}, &Range::end).end};
      if (pieces.size() == 1) pieces.clear();
      span.check_pieces(pieces, text);
      spans.push_back({0, whole, span.type, std::move(pieces)});
    }
    return spans;
  }

  void malformed(const std::string& path, std::uint64_t line, const std::string& fault) {
    const std::string where = fmt::format("{}:{}", path, line);
    if (!options_.skip_malformed) throw Failure(malformed_line(where, fault));
    if (skipped_.count++ > 0) return;
    skipped_.first_place = where;
    first_fault_ = fault;
  }

  void finish() const {
    if (skipped_.count > 0) warn_(skipped_.describe(first_fault_));
    // Nothing that learns or scores spans has a use for them.
    if (others_ == 0 || !options_.gold.empty()) return;
    warn_(
        fmt::format("{}: only spans are read, and not relations, events, attributes or notes "
                    "(lines like this: {})",
                    first_other_, others_));
  }

  ReadOptions options_;
  Names columns_;
  Warn warn_;
  std::vector<BratFile> files_;
  std::size_t done_ = 0;
  Misfits misfits_{};
  SkippedLines skipped_;
  std::string first_fault_;
  std::uint64_t others_ = 0;
  std::string first_other_;
};

}  // namespace

std::unique_ptr<Reader> make_brat_reader(const std::string& path, const ReadOptions& options,
                                         Warn warn) {
  return std::make_unique<BratReader>(path, options, std::move(warn));
}

Names brat_columns(const std::string& path, const ReadOptions& options) {
  const bool has_spans = std::ranges::any_of(
      list_files(path), [](const BratFile& file) { return fs::exists(file.annotations); });
  if (!has_spans && options.gold.empty()) return {"word"};
  return {"word", options.gold == Names{"label"} ? "label" : "ner"};
}

}  // namespace tagline::core
