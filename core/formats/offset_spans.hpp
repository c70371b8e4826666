// From spans that were given as offsets to spans of whole tokens.
#pragma once

#include <map>
#include <span>

#include "core/formats/documents.hpp"

namespace tagline::core {

// Extends `tags` over the tokens that it lacks, in IOB2. A span takes every token that it touches,
// and the sentences that it crosses become one.
void add_span_tags(Documents& documents, std::span<const OffsetSpan> spans, LayerData& tags);

// Counts the spans that tokens cannot hold exactly, for those who will use the tokens.
class MisfitSpans {
 public:
  void add(const Documents& tokenized);
  // Once for each kind of misfit, with its first place.
  void report(const Warn& warn) const;

 private:
  enum Fault : std::uint8_t { cuts_token, has_no_token, is_discontinuous };
  struct Found {
    std::string first;
    std::size_t count = 0;
  };

  std::map<Fault, Found> found_;
};

}  // namespace tagline::core
