#include "pieces.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tagline/text/unicode.hpp>

namespace tagline::word_vectors {
namespace {

// Of a word, with its marker, and of a piece, in characters.
constexpr std::size_t max_word_length = 40;
constexpr std::size_t max_piece_length = 16;

// By Zipf's law, the log of a piece's probability falls with that of its rank.
int cost_of(std::uint32_t row) { return 8 + static_cast<int>(std::bit_width(row)); }
// Encoders see punctuation and endings such as "'s" with no space before them.
constexpr int cost_of_no_marker = 12;
constexpr int cost_of_gap = 1000;

}  // namespace

void Pieces::Builder::add(std::string_view entry, std::uint32_t row) {
  entries_.push_back({text::hash(entry), row, 1});
  word_starts_ += entry.starts_with(word_start) ? 1 : 0;
  if (!text::Categories(entry).has(text::Category::uppercase)) return;
  ++cased_;
  text::fold_case(entry, language_, folded_);
  if (entry.starts_with(word_start)) folded_entries_.push_back({text::hash(folded_), row, 1});
}

std::vector<Pieces::Slot> Pieces::Builder::slots() const {
  std::vector<Slot> all = entries_;
  all.insert(all.end(), folded_entries_.begin(), folded_entries_.end());
  // Most searches fail, which is slow in a full table.
  return HashTable<Slot>::build(all, all.size() * 3 / 2 + 1);
}

// Viterbi: cost[end] = min over start of cost[start] + the cost of the piece [start, end).
std::span<const std::uint32_t> Pieces::split(std::string_view word, Workspace& space) const {
  std::string_view whole = space.text.assign(word_start).append(word);
  space.rows.clear();
  const Slot* slot = are_cased_ ? table_.find(text::hash(whole)) : nullptr;
  if (slot == nullptr) {
    text::fold_case(whole, language_, space.folded);
    slot = table_.find(text::hash(space.folded));
  }
  if (slot != nullptr) {
    space.rows.push_back(slot->number);
    return space.rows;
  }
  // A word in capitals would fall into single letters.
  if (!are_cased_ || !text::Categories(word).has(text::Category::lowercase)) whole = space.folded;
  word = whole.substr(word_start.size());

  struct Place {
    std::size_t byte;
    int cost;
    std::size_t start;  // of the piece that ends here
    const Slot* piece;
  };
  std::array<Place, max_word_length + 1> places;
  places[0] = {0, 0, 0, nullptr};
  places[1] = {word_start.size(), cost_of_no_marker, 0, nullptr};
  std::size_t end = 1;
  for (const text::CodePoint& character : text::CodePoints(word)) {
    if (end == max_word_length) break;
    Place best{places[end].byte + character.bytes.size(), places[end].cost + cost_of_gap, end,
               nullptr};
    for (std::size_t start = end - std::min(end, max_piece_length - 1); start <= end; ++start) {
      const Place& from = places[start];
      if (from.cost + cost_of(0) >= best.cost) continue;
      const Slot* piece = table_.find(text::hash(whole.substr(from.byte, best.byte - from.byte)));
      if (piece == nullptr || from.cost + cost_of(piece->number) >= best.cost) continue;
      best = {best.byte, from.cost + cost_of(piece->number), start, piece};
    }
    places[++end] = best;
  }
  for (; end > 0; end = places[end].start) {
    if (places[end].piece != nullptr) space.rows.push_back(places[end].piece->number);
  }
  return space.rows;
}

}  // namespace tagline::word_vectors
