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

// CoNLL-U has its ten. CoNLL-U Plus has the input's, and one for each other layer that is shown.
conllu::Columns columns_to_write(const WriteOptions& options, const conllu::Columns& input) {
  if (options.format == Format::conllu) return {};
  Names names = input.names;
  for (const ShownLayer& layer : options.layers) {
    if (input.find(layer.name)) continue;
    const conllu::Columns standard;
    const auto place = standard.find(layer.name);
    std::string name = place ? standard.names[*place] : "TAGLINE:" + layer.name;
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
        output_(columns_to_write(writer.options(), input_)) {
    for (const std::string& name : output_.names) {
      const auto found = std::ranges::find(input_.names, name);
      sources_.push_back(found - input_.names.begin());
    }
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const std::string& name = writer.layer_name(layer);
      if (name == "word") continue;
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
  conllu::Columns output_;
  std::vector<std::size_t> sources_;  // for each column, its place in the input; past it if new
  std::vector<Shown> shown_;
  Cells cells_;
  std::string misc_;
};

void pass_through(const Documents& documents, ConlluRows& rows, std::string& out) {
  Cells cells;
  std::uint32_t token = 0;
  std::uint32_t number = 0;
  for (std::string_view lines = documents.conllu; !lines.empty();) {
    const std::string_view line = take_until(lines, '\n');
    if (line.empty() || rows.input().is_comment(line)) {
      if (line.empty()) number = 0;
      out.append(line) += '\n';
      continue;
    }
    split_at_tabs(line, cells);
    if (const auto id = rows.input().id) {
      rows.write(cells, is_number(cells[*id]) ? std::optional(token++) : std::nullopt, cells[*id],
                 out);
    } else {
      rows.write(cells, token++, std::to_string(++number), out);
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
      const conllu::Columns& columns = rows_.input();
      cells_.assign(columns.names.size(), "_");
      cells_[*columns.form] = forms_[word];
      if (!has_space_after_[word]) cells_[*columns.misc] = "SpaceAfter=No";
      rows_.write(cells_, tokens.first() + word, std::to_string(word + 1), out_);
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
    if (options().format == Format::conllup && documents.documents_before == 0 &&
        documents.document_count() > 0) {
      out.append(rows.output().declaration());
    }
    if (is_conllu(documents.format)) {
      pass_through(documents, rows, out);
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
