#include <tagline/plugin.hpp>

// Gives each word its length in bytes, as an attribute such as "length=5".
class MyPlugin final : public tagline::WordFeature {
 public:
  static constexpr tagline::About about{"my-plugin", "0.1", "Gives a word's length"};
  static constexpr auto longest =
      tagline::Option<int>{"longest", "Longer words are all alike", 8}.between(1, 100);
  static constexpr auto options = std::tuple{longest};

  explicit MyPlugin(const tagline::Config& config) : longest_(config[longest]) {}

  // Called once for each distinct word of a batch, from many threads at once.
  void describe(std::string_view word, tagline::Attributes& out) const override {
    out.add("length=", word.size() > longest_ ? "long" : std::to_string(word.size()));
  }

 private:
  std::size_t longest_;
};

TAGLINE_PLUGIN(MyPlugin)
