#include <algorithm>
#include <array>
#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::text {
namespace {

struct Spelling {
  std::string_view written;
  std::string_view normal;
};

constexpr auto spellings = std::to_array<Spelling>({
    {"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LCB-", "{"},
    {"-RCB-", "}"}, {"-lrb-", "("}, {"-rrb-", ")"}, {"-lsb-", "["}, {"-rsb-", "]"},
    {"-lcb-", "{"}, {"-rcb-", "}"}, {"\\/", "/"},   {"\\*", "*"},   {"``", "\""},
    {"''", "\""},   {"“", "\""},    {"”", "\""},    {"„", "\""},    {"‟", "\""},
    {"`", "'"},     {"‘", "'"},     {"’", "'"},     {"‚", "'"},     {"‛", "'"},
});

bool may_start_spelling(char byte) {
  return byte == '-' || byte == '\\' || byte == '`' || byte == '\'' || byte == '\xE2';
}

std::string respelt(std::string_view word) {
  std::string result;
  while (!word.empty()) {
    const auto found = std::ranges::find_if(
        spellings, [&](const Spelling& spelling) { return word.starts_with(spelling.written); });
    const Spelling next =
        found != spellings.end() ? *found : Spelling{word.substr(0, 1), word.substr(0, 1)};
    result += next.normal;
    word.remove_prefix(next.written.size());
  }
  return result;
}

}  // namespace

std::string_view normal_form(std::string_view word, std::string& buffer) {
  if (std::ranges::any_of(word, [](unsigned char byte) { return byte >= 0x80; })) {
    compose(word, buffer);
    word = buffer;
  }
  if (std::ranges::none_of(word, may_start_spelling)) return word;
  return buffer = respelt(word);
}

}  // namespace tagline::text
