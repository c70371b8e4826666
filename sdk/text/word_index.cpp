#include <tagline/text/normal_form.hpp>
#include <tagline/text/unicode.hpp>
#include <tagline/text/word_index.hpp>

namespace tagline::text {
namespace {

using Slot = WordIndex::Slot;

// Open addressing: the slot that has the hash, or the free one where it belongs.
std::optional<std::size_t> place_of(std::uint64_t key, std::span<const Slot> slots) {
  for (std::size_t step = 0; step < slots.size(); ++step) {
    const std::size_t place = (key + step) % slots.size();
    if (slots[place].is_used == 0 || slots[place].hash == key) return place;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> number_of(std::string_view word, std::span<const Slot> slots) {
  const auto place = place_of(hash(word), slots);
  if (!place || slots[*place].is_used == 0) return std::nullopt;
  return slots[*place].number;
}

}  // namespace

void WordIndex::Builder::add(std::string_view word, std::uint32_t number) {
  std::string composed;
  std::string folded;
  compose(word, composed);
  fold_case(composed, language_, folded);
  written_.push_back({hash(composed), number, 1});
  if (folded != composed) fallbacks_.push_back({hash(folded), number, 1});
  std::string buffer;
  const std::string_view normal = normal_form(folded, buffer);
  if (normal != folded) fallbacks_.push_back({hash(normal), number, 1});
}

std::vector<Slot> WordIndex::Builder::slots() const {
  std::vector<Slot> slots((written_.size() + fallbacks_.size()) * 4 / 3 + 1);
  for (const auto* entries : {&written_, &fallbacks_}) {
    for (const Slot& entry : *entries) {
      const auto place = place_of(entry.hash, slots);
      if (place && slots[*place].is_used == 0) slots[*place] = entry;
    }
  }
  return slots;
}

std::optional<std::uint32_t> WordIndex::find(std::string_view word, std::string& buffer) const {
  if (const auto number = number_of(word, slots_)) return number;
  fold_case(word, language_, buffer);
  return buffer == word ? std::nullopt : number_of(buffer, slots_);
}

}  // namespace tagline::text
