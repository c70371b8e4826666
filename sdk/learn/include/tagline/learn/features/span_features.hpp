// Features of a whole span, such as pos(span) and word(span..arg1)|word(span..arg2).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tagline/naming.hpp>
#include <tagline/stage.hpp>
#include <vector>

namespace tagline::learn {

class SpanFeatures {
 public:
  // Declares the layers that the templates read. An anchor is looked for in the layer `anchors`;
  // without that, there are no paths.
  SpanFeatures(const Config& config, const Option<std::vector<std::string>>& templates,
               const Option<std::string>* anchors = nullptr);

  std::uint32_t size() const { return static_cast<std::uint32_t>(templates_.size()); }

 private:
  friend class SpanExtractor;

  enum class Part : std::uint8_t { span, first, last, before, after, path };
  struct Term {
    std::optional<std::size_t> layer;  // none for a length
    Part part = Part::span;
    // The ends of a path: an anchor's number, or none for the span.
    std::optional<std::size_t> from;
    std::optional<std::size_t> to;
    bool operator==(const Term&) const = default;
  };
  struct Template {
    std::string text;
    std::vector<std::size_t> terms;
  };

  Term parse_term(std::string_view text, bool has_paths, const Config& config,
                  const tagline_value* origin);

  std::vector<Term> terms_;  // each once, however many templates have it
  std::vector<Template> templates_;
  std::vector<std::string> layer_names_;
  std::vector<Reads> layers_;
  std::vector<std::string> anchors_;
  Reads anchor_layer_;
};

// Applies them to one sequence at a time. A key takes constant time, however long its path.
class SpanExtractor {
 public:
  SpanExtractor(const SpanFeatures& features, const Batch& batch)
      : features_(features),
        batch_(batch),
        prefixes_(features.layers_.size()),
        matches_(prefixes_.size()) {}

  // Positions in `spans` count from the start of the sequence.
  void start(Indices units, std::span<const Range> spans);
  // A template's key for each of those spans. Valid until the next call.
  std::span<const std::uint64_t> keys(std::uint32_t number) { return keys({number, number + 1}); }
  // Those of one template after another.
  std::span<const std::uint64_t> all_keys() { return keys({0, features_.size()}); }
  std::string name(std::uint32_t number, Range span) const;
  // Starts anew, and names the wanted keys that these spans have.
  void name_keys(Indices units, std::span<const Range> spans, Naming& naming);

 private:
  // For a path, where its second end lies. `nowhere` if an end is missing, or the two overlap.
  enum class Side : std::uint8_t { here, left, right, nowhere };
  struct Stretch {
    Range units;
    Side side = Side::here;
  };

  // An item of a layer of spans. Such a layer gives the types of those that have just these units.
  struct Match {
    std::pair<std::uint32_t, std::uint32_t> units;
    std::uint64_t type;  // its hash
    std::uint32_t item;
  };

  void list_spans(Layer layer, std::vector<Match>& matches) const;
  std::span<const Match> matches_of(std::size_t layer, Range units) const;
  std::span<const std::uint64_t> keys(Indices templates);
  Stretch stretch_of(const SpanFeatures::Term& term, Range span) const;
  std::uint64_t hash_of(const SpanFeatures::Term& term, Range span) const;

  const SpanFeatures& features_;
  Batch batch_;
  Indices units_{0, 0};
  std::vector<std::optional<Range>> anchors_;
  std::vector<std::vector<std::uint64_t>> prefixes_;  // for each layer; just a 0 for one of spans
  std::vector<std::vector<Match>> matches_;           // likewise
  std::size_t span_count_ = 0;
  std::vector<std::uint64_t> powers_{1};
  std::vector<std::uint64_t> hashes_;  // for each term, for each span
  std::vector<std::uint64_t> keys_;
};

}  // namespace tagline::learn
