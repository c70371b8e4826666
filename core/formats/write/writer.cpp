#include "core/formats/write/writer.hpp"

#include <utility>

#include "core/formats/write/shown.hpp"

namespace tagline::core {

std::unique_ptr<Writer> make_writer(const WriteOptions& options, Warn warn) {
  if (options.layers.empty()) throw Failure("there are no layers to write; name some in --layers");
  switch (options.format) {
    case Format::conll:
      return make_conll_writer(options, std::move(warn));
    case Format::conllu:
      return make_conllu_writer(options, std::move(warn));
    case Format::jsonl:
      return make_jsonl_writer(options, std::move(warn));
    case Format::lines:
    case Format::slash:
      return make_lines_writer(options, std::move(warn));
    case Format::crfsuite:
      return make_crfsuite_writer(options, std::move(warn));
    case Format::inline_spans:
      return make_inline_writer(options, std::move(warn));
    case Format::html:
      return make_html_writer(options, std::move(warn));
    default:
      throw Failure("the format '{}' cannot be written; expected one of: {}",
                    name_of(options.format), join(writable_formats()));
  }
}

}  // namespace tagline::core
