#include <algorithm>
#include <utility>

#include "core/formats/write/token_column.hpp"

namespace tagline::core {
namespace {

bool escape_crfsuite(std::string_view text, std::string& out) {
  bool is_exact = true;
  for (const char byte : text) {
    const bool ends_field = byte == '\t' || byte == '\n' || byte == '\r' || byte == '\0';
    is_exact = is_exact && !ends_field;
    if (byte == ':' || byte == '\\') out += '\\';
    out += ends_field ? ' ' : byte;
  }
  return is_exact;
}

class CrfsuiteWriter final : public FormatWriter {
 public:
  CrfsuiteWriter(const WriteOptions& options, Warn warn) : FormatWriter(options, std::move(warn)) {
    if (std::ranges::count(options.layers, Kind::attributes, &ShownLayer::kind) == 0) {
      throw Failure("the format 'crfsuite' needs a layer of attributes; name one in --layers");
    }
    for (std::size_t layer = 0; layer < options.layers.size(); ++layer) {
      const Kind kind = options.layers[layer].kind;
      if (kind == Kind::attributes || layer_name(layer) == "word") continue;
      if (label_ || kind == Kind::values) {
        report(Loss::layer, layer);
      } else {
        label_ = layer;
      }
    }
  }

  void append(const Documents& documents, std::span<const Layer> layers, std::string& out,
              const Spill& spill) const override {
    std::optional<TokenColumn> label;
    if (label_) label.emplace(*this, documents, layers, *label_, escape_crfsuite);
    std::vector<Attributes> all;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      if (layers[layer].kind() != Kind::attributes) continue;
      if (layers[layer].view().is_root()) {
        all.push_back(
            {layers[layer], escaped(*this, layer, layers[layer].dictionary(), escape_crfsuite)});
      } else {
        report(Loss::other_units, layer);
      }
    }
    for (const auto sentence : sentences_of_batch(documents)) {
      for (const auto token : sentence_tokens(documents, sentence)) {
        out.append(label ? (*label)[token] : labels::unknown_label);
        for (const Attributes& attributes : all) attributes.write(token, out);
        out += '\n';
        spill();
      }
      out += '\n';
    }
  }

 private:
  struct Attributes {
    Layer layer;
    StringList names;

    void write(std::uint32_t token, std::string& out) const {
      for (const auto item : layer.items(token)) {
        (out += '\t').append(names[layer.symbol(item)]);
        if (layer.value(item) != 1) append_number(layer.value(item), out += ':');
      }
    }
  };

  std::optional<std::size_t> label_;
};

}  // namespace

std::unique_ptr<Writer> make_crfsuite_writer(const WriteOptions& options, Warn warn) {
  return std::make_unique<CrfsuiteWriter>(options, std::move(warn));
}

}  // namespace tagline::core
