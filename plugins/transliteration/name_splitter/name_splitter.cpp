#include <algorithm>
#include <set>
#include <tagline/plugin.hpp>
#include <tagline/text/unicode.hpp>

namespace {

using namespace tagline;

// A joiner, such as a hyphen, is part of a name only between its letters.
enum class Role : std::uint8_t { outside, joiner, letter };

Role role_if_known(std::string_view character) {
  switch ((*text::CodePoints(character).begin()).category) {
    case text::Category::uppercase:
    case text::Category::lowercase:
    case text::Category::uncased:
    case text::Category::mark:
      return Role::letter;
    case text::Category::space:
      return Role::outside;
    default:
      return Role::joiner;
  }
}

std::vector<Role> roles_if_known(Dictionary characters) {
  std::vector<Role> roles;
  for (const Symbol symbol : characters.symbols())
    roles.push_back(role_if_known(characters[symbol]));
  return roles;
}

// No name is as long, and it bounds the lattices of the stages that follow.
constexpr std::uint32_t max_name_length = 1000;

// The first name among the tokens; empty if there is none.
Indices first_name(Layer words, Indices tokens, const std::vector<Role>& roles) {
  std::uint32_t first = tokens.first();
  while (first < tokens.past() && roles[words.label(first)] != Role::letter) ++first;
  std::uint32_t past = first;
  for (const auto token : Indices(first, std::min(tokens.past(), first + max_name_length))) {
    const Role role = roles[words.label(token)];
    if (role == Role::outside) break;
    if (role == Role::letter) past = token + 1;
  }
  return {first, past};
}

// Creates a view with a sequence for each name, so that later stages see nothing around it. A name
// is a run of the characters that training saw in names. STAGE holds those characters.
class NameSplitter final : public Stage, public LearnsFromText {
 public:
  static constexpr About about{"name-splitter", "1.0",
                               "Makes each name in a line of characters a sequence of its own"};

  explicit NameSplitter(const Config& config)
      : words_(config.reads("word")), letters_(config.writes(Kind::labels, Rows::of_new_view)) {}

  void train(const Training& training, BlobWriter& blob) const override {
    const Layer words = training.batch()[words_];
    std::set<std::uint64_t> seen;
    for_each_name(words, roles_if_known(words.dictionary()), [&](std::uint32_t, Indices name) {
      for (const auto token : name) seen.insert(words.hash(token));
    });
    blob.array(std::vector(seen.begin(), seen.end()));
  }

  void load(BlobReader& blob) override { alphabet_ = blob.array<std::uint64_t>(); }

  void run(const Batch& batch, Output& out) const override {
    const Layer words = batch[words_];
    const Dictionary characters = words.dictionary();
    std::vector<Role> roles = roles_if_known(characters);
    Labels letters;
    std::vector<Symbol> symbols;
    for (const Symbol symbol : characters.symbols()) {
      if (!std::ranges::binary_search(alphabet_, characters.hash(symbol)))
        roles[symbol] = Role::outside;
      symbols.push_back(letters.symbol(characters[symbol]));
    }
    ViewBuilder view;
    for_each_name(words, roles, [&](std::uint32_t sentence, Indices name) {
      for (const auto token : name) {
        view.add_unit({token, token + 1});
        letters.add(symbols[words.label(token)]);
      }
      view.end_sequence(sentence);
    });
    out.write(view);
    out.write(letters_, letters);
  }

 private:
  static void for_each_name(Layer words, const std::vector<Role>& roles, const auto& visit) {
    for (const auto sentence : words.view().sequences()) {
      const Indices tokens = words.view().sequence(sentence);
      for (Indices name = first_name(words, tokens, roles); !name.empty();
           name = first_name(words, {name.past(), tokens.past()}, roles)) {
        visit(sentence, name);
      }
    }
  }

  Reads words_;
  Writes letters_;
  std::span<const std::uint64_t> alphabet_;  // hashes, sorted
};

}  // namespace

TAGLINE_PLUGIN(NameSplitter)
