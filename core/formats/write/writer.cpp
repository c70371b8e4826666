#include "core/formats/write/writer.hpp"

#include <utility>

namespace tagline::core {

std::unique_ptr<Writer> make_writer(const WriteOptions& options, Warn warn) {
  if (options.layers.empty()) throw Failure("there are no layers to write; name some in --layers");
  if (const auto make = info_of(options.format).writer) return make(options, std::move(warn));
  throw Failure("the format '{}' cannot be written; expected one of: {}", name_of(options.format),
                join(writable_formats()));
}

}  // namespace tagline::core
