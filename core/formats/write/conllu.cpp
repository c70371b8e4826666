#include "core/formats/conllu.hpp"

#include <utility>

#include "core/formats/document_marks.hpp"
#include "core/formats/write/token_column.hpp"
#include "core/io/cells.hpp"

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

// Writes rows with the shown layers put into their fields, or into MISC.
class ConlluRows {
 public:
  ConlluRows(const FormatWriter& writer, const Documents& documents,
             std::span<const Layer> layers) {
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const std::string& name = writer.layer_name(layer);
      if (name == "word") continue;
      const auto field = conllu::field_of(name);
      const Escape escape = field ? escape_cell : escape_misc_value;
      shown_.push_back({name, field, TokenColumn(writer, documents, layers, layer, escape)});
    }
  }

  void write(Cells& cells, std::uint32_t token, std::string& out) {
    for (const Shown& layer : shown_) {
      if (layer.field) cells[*layer.field] = layer.column[token];
    }
    misc_ = cells[conllu::misc];
    for (const Shown& layer : shown_) {
      if (!layer.field) set_entry(layer.name, layer.column[token]);
    }
    cells[conllu::misc] = misc_;
    for (const std::string_view cell : cells) out.append(cell) += '\t';
    out.back() = '\n';
  }

 private:
  struct Shown {
    std::string_view name;
    std::optional<std::size_t> field;
    TokenColumn column;
  };

  void set_entry(std::string_view key, std::string_view value) {
    if (const auto old = conllu::find_entry(misc_, key)) {
      misc_.replace(old->data() - misc_.data(), old->size(), value);
      return;
    }
    if (misc_ == "_") misc_.clear();
    misc_.append(misc_.empty() ? "" : "|").append(key).append("=").append(value);
  }

  std::vector<Shown> shown_;
  std::string misc_;
};

void pass_through(std::string_view lines, ConlluRows& rows, std::string& out) {
  Cells cells;
  for (std::uint32_t token = 0; !lines.empty();) {
    const std::string_view line = take_until(lines, '\n');
    if (is_number(line.substr(0, line.find('\t')))) {
      split_at_tabs(line, cells);
      rows.write(cells, token++, out);
    } else {
      out.append(line) += '\n';
    }
  }
}

// Makes CoNLL-U from input in any other format.
class ConlluMaker {
 public:
  ConlluMaker(const Documents& documents, ConlluRows& rows, std::string& out)
      : documents_(documents), rows_(rows), out_(out) {}

  void write(std::uint32_t document) {
    const Indices sentences = sentences_of(documents_, document);
    const bool is_marked = info_of(documents_.format).has(FormatInfo::texts);
    if (is_marked && !sentences.empty()) out_.append("# newdoc\n");
    for (const auto sentence : sentences) {
      find_spaces(document, sentence_tokens(documents_, sentence));
      if (!write_comments(documents_.comments_above(sentence))) {
        // A line of the source, since a running count would depend on the batches before.
        out_.append(fmt::format("# sent_id = {}-{}\n", documents_.first_lines[document],
                                sentence - sentences.first() + 1));
      }
      write_words(sentence_tokens(documents_, sentence));
    }
  }

  // Returns whether they give the sentence an id. `# text` is made anew, to agree with the words.
  bool write_comments(std::string_view comments) {
    constexpr std::string_view text_key = "# text = ";
    bool has_id = false;
    while (!comments.empty()) {
      const std::string_view line = take_until(comments, '\n');
      has_id = has_id || line.starts_with("# sent_id");
      if (line.starts_with(text_key)) {
        take_spaces_from(line.substr(text_key.size()));
      } else {
        out_.append(is_docstart(line) ? "# newdoc" : line) += '\n';
      }
    }
    return has_id;
  }

 private:
  void find_spaces(std::uint32_t document, Indices tokens) {
    forms_ = {};
    has_space_after_.clear();
    const Indices all = document_tokens(documents_, document);
    for (const auto token : tokens) {
      escape_cell(documents_.word(document, token), forms_.bytes);
      forms_.end_string();
      has_space_after_.push_back(token + 1 == all.past() || documents_.tokens[token].end !=
                                                                documents_.tokens[token + 1].begin);
    }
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

  void write_words(Indices tokens) {
    out_.append("# text = ");
    for (const auto word : Indices(0, tokens.size())) {
      out_.append(forms_[word]);
      if (has_space_after_[word] && word + 1 < tokens.size()) out_ += ' ';
    }
    out_ += '\n';
    for (const auto word : Indices(0, tokens.size())) {
      const std::string id = std::to_string(word + 1);
      cells_.assign(conllu::layers.size(), "_");
      cells_[conllu::id] = id;
      cells_[conllu::form] = forms_[word];
      if (!has_space_after_[word]) cells_[conllu::misc] = "SpaceAfter=No";
      rows_.write(cells_, tokens.first() + word, out_);
    }
    out_ += '\n';
  }

  const Documents& documents_;
  ConlluRows& rows_;
  std::string& out_;
  StringList forms_;
  std::vector<bool> has_space_after_;
  Cells cells_;
};

class ConlluWriter final : public FormatWriter {
 public:
  using FormatWriter::FormatWriter;

  void write(const Documents& documents, std::span<const Layer> layers,
             std::string& out) const override {
    ConlluRows rows(*this, documents, layers);
    if (documents.format == Format::conllu) {
      pass_through(documents.conllu, rows, out);
      return;
    }
    ConlluMaker maker(documents, rows, out);
    for (const auto document : Indices(0, documents.document_count())) maker.write(document);
    maker.write_comments(documents.comments.unended());
  }
};

}  // namespace

std::unique_ptr<Writer> make_conllu_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<ConlluWriter>(options, std::move(warn));
}

}  // namespace tagline::core
