#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

// A sequence with no span in `from` gets none at all, so what is left are whole tuples.
class Linker final : public Stage {
 public:
  static constexpr About about{"link", "1.0", "Links spans to their arguments, by role"};
  static constexpr Option<std::string> from{"from", "The layer of spans that take arguments"};
  static constexpr Option<std::string> to{
      "to", "The layer of arguments; each in the same sequence is linked, with its type as role"};
  static constexpr auto options = std::tuple{from, to};

  explicit Linker(const Config& config)
      : arguments_(config.reads(to, Kind::spans)),
        heads_(config.reads(from, Kind::spans)),
        scored_heads_(config.reads(from, Kind::spans, Need::for_scores)),
        linked_(config.writes(Kind::spans)) {}

  void run(const Batch& batch, Output& out) const override {
    const Layer heads = batch[heads_];
    const Layer arguments = batch[arguments_];
    Spans linked;
    for (const Dictionary types : {heads.dictionary(), arguments.dictionary()}) {
      for (const Symbol type : types.symbols()) linked.symbol(types[type]);
    }
    const Symbol first_role = heads.dictionary().size();
    for (const auto sequence : batch.view().sequences()) {
      for (const auto head : heads.items(sequence)) {
        const Symbol type = heads.symbol(head);
        const auto source = batch.has(scored_heads_)
                                ? linked.add(type, heads.range(head), heads.value(head))
                                : linked.add(type, heads.range(head));
        for (const auto argument : arguments.items(sequence)) {
          const Symbol role = first_role + arguments.symbol(argument);
          linked.link(source, linked.add(role, arguments.range(argument)), role);
        }
      }
      linked.end_sequence();
    }
    out.write(linked_, linked);
  }

 private:
  Reads arguments_;
  Reads heads_;
  Reads scored_heads_;
  Writes linked_;
};

}  // namespace

TAGLINE_PLUGIN(Linker)
