#include <map>
#include <tagline/plugin.hpp>

namespace {

using namespace tagline;

class LabelMap final : public Stage {
 public:
  static constexpr About about{"map", "1.0", "Puts a layer's labels through a table"};
  static constexpr Option<std::string> from{"from", "The layer of labels"};
  static constexpr auto table =
      Option<Map<std::string>>{"table", "What each label becomes, as in {NN: N, NNS: N}"}
          .required();
  static constexpr Option<std::optional<std::string>> fallback{
      "default", "What any other label becomes; if unset, it stays as it is"};
  static constexpr auto options = std::tuple{from, table, fallback};

  explicit LabelMap(const Config& config)
      : fallback_(config[fallback]),
        from_(config.reads(from)),
        mapped_(config.writes(Kind::labels, Rows::of_symbols)) {
    for (const auto& entry : config[table]) table_.insert(entry);
  }

  void run(const Batch& batch, Output& out) const override {
    const Dictionary labels = batch[from_].dictionary();
    Labels mapped;
    for (const Symbol label : labels.symbols()) mapped.add(look_up(labels[label]));
    out.write(mapped_, mapped);
  }

 private:
  std::string_view look_up(std::string_view label) const {
    if (const auto found = table_.find(label); found != table_.end()) return found->second;
    return fallback_ ? *fallback_ : label;
  }

  std::map<std::string, std::string, std::less<>> table_;
  std::optional<std::string> fallback_;
  Reads from_;
  Writes mapped_;
};

}  // namespace

TAGLINE_PLUGIN(LabelMap)
