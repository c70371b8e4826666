#include "core/formats/write/writer.hpp"

#include <algorithm>
#include <utility>

namespace tagline::core {

void BatchJoiner::write(const Documents& documents, std::span<const Layer> layers) {
  bool is_first = true;
  const auto send = [&](std::string_view piece) {
    std::exchange(is_first, false) ? (*this)(piece) : emit_(piece);
  };
  std::string rest;
  writer_->write(documents, layers, rest, send);
  send(rest);
}

std::unique_ptr<Writer> make_writer(const WriteOptions& options, Warn warn) {
  if (options.layers.empty()) throw Failure("there are no layers to write; name some in --layers");
  const bool has_levels =
      !is_conllu(options.format) && !info_of(options.format).has(FormatInfo::shows_spans);
  for (const ShownLayer& layer : options.layers) {
    if (has_levels || std::ranges::count(options.layers, layer.name, &ShownLayer::name) == 1)
      continue;
    throw Failure("the format '{}' has one place for '{}'; name it once in --layers",
                  name_of(options.format), layer.name);
  }
  if (options.extends_table) return make_csv_texts_writer(options, std::move(warn));
  if (const auto make = info_of(options.format).writer) return make(options, std::move(warn));
  throw Failure("the format '{}' cannot be written; expected one of: {}", name_of(options.format),
                join(writable_formats()));
}

}  // namespace tagline::core
