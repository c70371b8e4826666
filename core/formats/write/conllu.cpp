#include "core/formats/conllu.hpp"

#include <mutex>
#include <utility>

#include "core/formats/document_marks.hpp"
#include "core/formats/multiword.hpp"
#include "core/formats/write/sentence_ids.hpp"
#include "core/formats/write/token_column.hpp"
#include "core/io/cells.hpp"
#include "core/io/limits.hpp"

namespace tagline::core {
namespace {

bool escape_misc_value(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  const bool is_exact = escape_cell(text, out);
  for (std::size_t at = start; (at = out.find('|', at)) != std::string::npos;) {
    out.replace(at, 1, conllu::escaped_bar);
  }
  return is_exact;
}

// The column, or the entry of MISC, that each layer goes to; "" if the input's rows already have
// it. Parts of speech that are not universal go to XPOS, unless another layer does.
Names destinations(const WriteOptions& options, const Documents& documents,
                   std::span<const Layer> layers, const conllu::Columns& input) {
  Names names;
  for (const ShownLayer& layer : options.layers) {
    const auto place = input.find(layer.name);
    const bool is_kept = is_conllu(documents.format) && !contains(options.predicted, layer.name) &&
                         place && contains({"UPOS", "XPOS"}, input.names[*place]);
    names.push_back(is_kept ? "" : layer.name);
  }
  const auto place = input.find("pos");
  const bool has_upos = options.format == Format::conllu || !place || input.names[*place] == "UPOS";
  for (std::size_t layer = 0; layer < layers.size() && has_upos; ++layer) {
    if (contains({"pos", "upos"}, ascii_lower(names[layer])) && !contains(names, "xpos") &&
        !conllu::are_universal(layers[layer].dictionary())) {
      names[layer] = "xpos";
    }
  }
  return names;
}

// CoNLL-U has its ten. CoNLL-U Plus has the input's, and one for each other layer that is shown.
conllu::Columns columns_to_write(Format format, const Names& layers, const conllu::Columns& input) {
  if (format == Format::conllu) return {};
  Names names = input.names;
  for (const std::string& layer : layers) {
    if (layer.empty() || input.find(layer)) continue;
    const conllu::Columns standard;
    const auto place = standard.find(layer);
    std::string name = place ? standard.names[*place] : "TAGLINE:" + layer;
    for (char& byte : name) {
      if (byte >= 'a' && byte <= 'z') byte -= 'a' - 'A';
      if (is_space(byte)) byte = '_';
    }
    names.push_back(std::move(name));
  }
  return conllu::Columns(std::move(names));
}

// Writes rows with the shown layers put into their columns, or into MISC.
class ConlluRows {
 public:
  ConlluRows(const FormatWriter& writer, const Documents& documents, std::span<const Layer> layers)
      : input_(documents.conllu_columns.empty() ? conllu::Columns()
                                                : conllu::Columns(documents.conllu_columns)),
        destinations_(destinations(writer.options(), documents, layers, input_)),
        output_(columns_to_write(writer.options().format, destinations_, input_)) {
    for (const std::string& name : output_.names) {
      const auto found = std::ranges::find(input_.names, name);
      sources_.push_back(found - input_.names.begin());
    }
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const std::string& name = destinations_[layer];
      if (name.empty() || name == "word") continue;
      const auto field = output_.find(name);
      if (!field && !output_.misc) {
        writer.report(FormatWriter::Loss::layer, layer);
        continue;
      }
      const Escape escape = field ? escape_cell : escape_misc_value;
      shown_.push_back({name, field, TokenColumn(writer, documents, layers, layer, escape)});
    }
  }

  const conllu::Columns& input() const { return input_; }
  const conllu::Columns& output() const { return output_; }

  // `row` has the input's columns. A multiword token or an empty node is no token.
  void write(const Cells& row, std::optional<std::uint32_t> token, std::string_view id,
             std::string& out) {
    cells_.clear();
    for (const std::size_t source : sources_)
      cells_.push_back(source < row.size() ? row[source] : "_");
    if (output_.names.size() == input_.names.size() && row.size() > cells_.size()) {
      cells_.insert(cells_.end(), row.begin() + std::ssize(cells_), row.end());  // a corpus's own
    }
    if (output_.id) cells_[*output_.id] = id;
    if (token) put_layers(*token);
    for (const std::string_view cell : cells_) out.append(cell) += '\t';
    out.back() = '\n';
  }

 private:
  struct Shown {
    std::string_view name;
    std::optional<std::size_t> field;
    TokenColumn column;
  };

  void put_layers(std::uint32_t token) {
    for (const Shown& layer : shown_) {
      if (layer.field) cells_[*layer.field] = layer.column[token];
    }
    if (!output_.misc) return;
    misc_ = cells_[*output_.misc];
    for (const Shown& layer : shown_) {
      if (!layer.field) set_entry(layer.name, layer.column[token]);
    }
    cells_[*output_.misc] = misc_;
  }

  void set_entry(std::string_view key, std::string_view value) {
    if (const auto old = conllu::find_entry(misc_, key)) {
      misc_.replace(old->data() - misc_.data(), old->size(), value);
      return;
    }
    if (misc_ == "_") misc_.clear();
    misc_.append(misc_.empty() ? "" : "|").append(key).append("=").append(value);
  }

  conllu::Columns input_;
  Names destinations_;
  conllu::Columns output_;
  std::vector<std::size_t> sources_;  // for each column, its place in the input; past it if new
  std::vector<Shown> shown_;
  Cells cells_;
  std::string misc_;
};

// "newdoc", "newpar" or "sent_id", of which a sentence may have one each; else "".
std::string_view mark_of(std::string_view comment) {
  if (is_docstart(comment)) return "newdoc";
  comment = trimmed(comment.substr(1));
  const std::string_view key = comment.substr(0, comment.find_first_of(" \t="));
  return key == "newdoc" || key == "newpar" || key == "sent_id" ? key : "";
}

// Writes the comments above sentences.
class ConlluComments {
 public:
  ConlluComments(SentenceIds& ids, std::string& out) : ids_(ids), out_(out) {}

  // Of each mark it keeps the last: those before it began empty documents, or skipped sentences.
  // Returns whether one gives an id.
  bool write(std::string_view comments) {
    lines_.clear();
    while (!comments.empty()) {
      const std::string_view line = take_until(comments, '\n');
      const std::string_view mark = mark_of(line);
      if (!mark.empty()) std::erase_if(lines_, [&](auto& old) { return old.first == mark; });
      lines_.emplace_back(mark, is_docstart(line) ? "# newdoc" : line);
    }
    bool has_id = false;
    for (auto [mark, line] : lines_) {
      if (mark == "sent_id" && line.find('=') != std::string_view::npos) {
        has_id = true;
        const std::string_view id = trimmed(line.substr(line.find('=') + 1));
        const std::size_t start = id.empty() ? line.size() : id.data() - line.data();
        out_.append(line.substr(0, start)).append(ids_.given(id));
        line.remove_prefix(start + id.size());
      }
      out_.append(line) += '\n';
    }
    return has_id;
  }

  void write_id(std::string_view place) {
    out_.append("# sent_id = ").append(ids_.made(place)) += '\n';
  }

 private:
  SentenceIds& ids_;
  std::string& out_;
  std::vector<std::pair<std::string_view, std::string_view>> lines_;  // each with its mark
};

void pass_through(const Documents& documents, ConlluRows& rows, ConlluComments& comments,
                  std::string& out) {
  Cells cells;
  std::uint32_t sentence = 0;
  std::uint32_t token = 0;
  std::uint32_t number = 0;  // of rows in the sentence
  for (std::string_view lines = documents.conllu; !lines.empty();) {
    const std::string_view line = take_until(lines, '\n');
    if (line.empty() && std::exchange(number, 0) > 0) out += '\n';
    if (line.empty() || rows.input().is_comment(line)) continue;
    if (++number == 1 && token == documents.sentences.sequence_starts[sentence] &&
        token < documents.tokens.size()) {
      comments.write(documents.comments_above(sentence++));
    }
    split_at_tabs(line, cells);
    if (const auto id = rows.input().id) {
      rows.write(cells, is_number(cells[*id]) ? std::optional(token++) : std::nullopt, cells[*id],
                 out);
    } else {
      rows.write(cells, token++, std::to_string(number), out);
    }
  }
}

// Makes CoNLL-U from input in any other format.
class ConlluMaker {
 public:
  ConlluMaker(const Documents& documents, ConlluRows& rows, ConlluComments& comments,
              std::string& out)
      : documents_(documents), rows_(rows), comments_(comments), out_(out) {}

  void write(std::uint32_t document, const Spill& spill) {
    const Indices sentences = sentences_of(documents_, document);
    const bool is_marked = info_of(documents_.format).has(FormatInfo::texts);
    if (is_marked && !sentences.empty()) out_.append("# newdoc\n");
    for (const auto sentence : sentences) {
      find_spaces(document, sentence_tokens(documents_, sentence));
      if (!write_comments(documents_.comments_above(sentence))) {
        comments_.write_id(
            fmt::format("{}-{}", place_of(document), sentence - sentences.first() + 1));
      }
      write_words(document, sentence_tokens(documents_, sentence));
      spill();
    }
  }

 private:
  // Its line, unless that may have other documents: an array's records, or a long text's parts.
  std::string place_of(std::uint32_t document) const {
    if (!documents_.record_numbers.empty()) {
      return std::to_string(documents_.record_numbers[document]);
    }
    // Each of brat's documents is a file, and so on line 1.
    if (documents_.format == Format::brat) return std::to_string(documents_.documents_before + 1);
    const std::uint64_t line = documents_.first_lines[document];
    const bool may_be_part = documents_.format == Format::text &&
                             documents_.text[document].size() > limits::raw_document_bytes / 2;
    return may_be_part ? fmt::format("{}.{}", line, documents_.documents_before + document + 1)
                       : std::to_string(line);
  }

  // Returns whether they give the sentence an id. `# text` is made anew, to agree with the words.
  bool write_comments(std::string_view comments) {
    constexpr std::string_view text_key = "# text = ";
    kept_.clear();
    while (!comments.empty()) {
      const std::string_view line = take_until(comments, '\n');
      if (line.starts_with(text_key)) {
        take_spaces_from(line.substr(text_key.size()));
      } else {
        kept_.append(line.starts_with('#') || is_docstart(line) ? "" : "# ").append(line) += '\n';
      }
    }
    return comments_.write(kept_);
  }

  void find_spaces(std::uint32_t document, Indices words) {
    forms_ = {};
    runs_.clear();
    has_space_after_.clear();
    const std::vector<Range>& bytes = documents_.tokens;
    const Indices all = document_tokens(documents_, document);
    for_each_token(
        words, documents_.multiword_tokens, [&](std::uint32_t first, std::uint32_t past) {
          runs_.emplace_back(first, past);
          escape_cell(past - first == 1 ? documents_.word(document, first)
                                        : slice(documents_.text[document],
                                                {bytes[first].begin, bytes[past - 1].end}),
                      forms_.bytes);
          forms_.end_string();
          has_space_after_.push_back(past == all.past() ||
                                     bytes[past - 1].end != bytes[past].begin);
        });
  }

  // Column files lose the spaces, but a comment with the same letters still has them.
  void take_spaces_from(std::string_view text) {
    std::vector<bool> found;
    for (std::size_t word = 0; word < has_space_after_.size(); ++word) {
      text = trimmed(text);
      if (!text.starts_with(forms_[word])) return;
      text.remove_prefix(forms_[word].size());
      found.push_back(text.empty() || is_space(text.front()));
    }
    has_space_after_ = std::move(found);
  }

  void write_words(std::uint32_t document, Indices words) {
    out_.append("# text = ");
    for (std::size_t token = 0; token < runs_.size(); ++token) {
      out_.append(forms_[token]);
      if (has_space_after_[token] && token + 1 < runs_.size()) out_ += ' ';
    }
    out_ += '\n';
    const auto id_of = [&](std::uint32_t word) { return std::to_string(word - words.first() + 1); };
    for (std::size_t token = 0; token < runs_.size(); ++token) {
      const Indices run = runs_[token];
      if (run.size() == 1) {
        write_row(forms_[token], has_space_after_[token], run.first(), id_of(run.first()));
        continue;
      }
      write_row(forms_[token], has_space_after_[token], std::nullopt,
                id_of(run.first()) + '-' + id_of(run.past() - 1));
      for (const auto word : run) {
        form_.clear();
        escape_cell(documents_.word(document, word), form_);
        write_row(form_, true, word, id_of(word));
      }
    }
    out_ += '\n';
  }

  void write_row(std::string_view form, bool has_space_after, std::optional<std::uint32_t> word,
                 std::string_view id) {
    const conllu::Columns& columns = rows_.input();
    cells_.assign(columns.names.size(), "_");
    cells_[*columns.form] = form;
    if (!has_space_after) cells_[*columns.misc] = "SpaceAfter=No";
    rows_.write(cells_, word, id, out_);
  }

  const Documents& documents_;
  ConlluRows& rows_;
  ConlluComments& comments_;
  std::string& out_;
  std::string kept_;
  std::string form_;
  // For each token of the sentence, a multiword token being one.
  std::vector<Indices> runs_;  // its words
  StringList forms_;
  std::vector<bool> has_space_after_;
  Cells cells_;
};

class ConlluWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void begin_file(bool is_last) override { ids_.begin_file(is_last); }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    ConlluRows rows(*this, documents, layers);
    if (options().format == Format::conllup && documents.document_count() > 0) {
      require_same_columns(rows.output().names, documents.source);
      if (documents.documents_before == 0) out.append(rows.output().declaration());
    }
    ConlluComments comments(ids_, out);
    if (is_conllu(documents.format)) {
      pass_through(documents, rows, comments, out);
    } else {
      ConlluMaker maker(documents, rows, comments, out);
      for (const auto document : Indices(0, documents.document_count())) {
        maker.write(document, spill);
      }
    }
    write_last_comments(documents, out);
  }

 private:
  void require_same_columns(const Names& names, const std::string& source) const {
    const std::scoped_lock lock(mutex_);
    if (declared_.empty()) declared_ = names;
    if (declared_ == names) return;
    throw Failure("{}: has the columns {}, but the output has {}; write it to a file of its own",
                  source, join(names, " "), join(declared_, " "));
  }

  // CoNLL-U has no place for comments below the last sentence, so they stay only where they were.
  void write_last_comments(const Documents& documents, std::string& out) const {
    for (std::string_view comments = documents.comments.unended(); !comments.empty();) {
      const std::string_view line = take_until(comments, '\n');
      if (!mark_of(line).empty()) continue;
      if (is_conllu(documents.format)) {
        out.append(line) += '\n';
      } else {
        warn(fmt::format("{}: CoNLL-U cannot hold the comments below the last sentence",
                         documents.source));
      }
    }
  }

  mutable SentenceIds ids_;
  mutable std::mutex mutex_;
  mutable Names declared_;
};

}  // namespace

std::unique_ptr<Writer> make_conllu_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<ConlluWriter>(options, std::move(warn));
}

}  // namespace tagline::core
