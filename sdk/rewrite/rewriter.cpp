#include <algorithm>
#include <bit>
#include <tagline/rewrite/rewriter.hpp>
#include <tagline/text/unicode.hpp>

namespace tagline::rewrite {
namespace {

using learn::Choice;

// Every feature's key begins with one of these, so they are part of the model format.
enum Feature : std::uint8_t {
  known_result,
  known_with_tag,
  known_cased,
  edit_alone,
  edit_in_context,
  edit_by_ending,
  edit_by_beginning,
  edit_by_shape,
  edit_in_dictionary,
  edit_frequency,
  result_ending,
  result_known,
  result_size,
  casing_by_shape,
  casing_in_context,
  casing_in_dictionary,
  casing_known,
};

// For each ending that an edit may take off.
constexpr std::size_t max_edits_offered = 10;

std::string_view first_word(std::string_view result) {
  return result.substr(0, result.find(word_separator));
}
std::string_view last_word(std::string_view result) {
  return result.substr(result.rfind(word_separator) + 1);
}

// 0, 1, 2 to 3, 4 to 7 and so on.
std::uint32_t level_of(std::uint32_t count) {
  return std::min<std::uint32_t>(std::bit_width(count), 5);
}

}  // namespace

Rewriter::Rewriter(BlobReader& blob)
    : is_turkic_(blob.value<std::uint8_t>() != 0),
      stored_edits_(blob.array<StoredEdit>()),
      entries_(blob.array<Entry>()),
      counts_(blob.array<Count>()) {
  const std::vector<std::string_view> added = blob.texts();
  BlobReader::require(added.size() == 2 * stored_edits_.size());
  set_edits(added);
  BlobReader::require(std::ranges::is_sorted(stored_edits_, {}, &StoredEdit::suffix) &&
                      std::ranges::is_sorted(entries_, {}, &Entry::word));
  for (const Entry& entry : entries_)
    BlobReader::require(entry.edit < edits_.size() && entry.casing <= Casing::upper);
  ranker_ = learn::Ranker(blob);
}

void Rewriter::set_edits(std::span<const std::string_view> added) {
  for (const StoredEdit& edit : stored_edits_) {
    const std::size_t at = 2 * edits_.size();
    edits_.push_back({{edit.prefix, edit.prefix_size, added[at]},
                      {edit.suffix, edit.suffix_size, added[at + 1]}});
  }
}

// Whether the first letter is a capital, and whether none, some or all of the others are.
std::uint8_t Rewriter::shape_of(const Word& word) {
  if (word.lower() == word.written()) return 0;
  std::uint32_t capitals = 0;
  for (std::uint32_t place = 1; place < word.size(); ++place)
    capitals += word.is_capital(place) ? 1 : 0;
  return (word.is_capital(0) ? 1 : 0) + (capitals == 0 ? 0 : capitals + 1 < word.size() ? 2 : 4);
}

void Rewriter::keys_of_result(std::string_view lower, std::string_view cased,
                              std::uint64_t coarse_tag, std::vector<std::uint64_t>& keys) {
  keys = {Choice::key_of(known_result, text::hash(first_word(lower))),
          Choice::key_of(known_with_tag, text::hash(lower), coarse_tag),
          Choice::key_of(known_cased, text::hash(cased))};
  if (last_word(lower).size() < lower.size())
    keys.push_back(Choice::key_of(known_result, text::hash(last_word(lower))));
}

std::span<const Rewriter::Entry> Rewriter::entries_of(const Word& word) const {
  const auto found = std::ranges::equal_range(entries_, text::hash(word.lower()), {}, &Entry::word);
  return {found.begin(), found.end()};
}

std::uint32_t Rewriter::count_level(const Query& query, std::uint64_t key) const {
  const Count* found = counts_.find(key);
  if (found == nullptr) return 0;
  return level_of(found->count -
                  static_cast<std::uint32_t>(std::ranges::count(query.own_keys, key)));
}

Rewriter::Settled Rewriter::settled(const Query& query) {
  Settled found;
  bool has_two_casings = false;
  for (const Entry& entry : query.entries) {
    if (query.count_of(entry) == 0 || entry.tag != static_cast<std::uint32_t>(query.given.tag))
      continue;
    if (found.edit && found.edit != entry.edit) return {};
    found.edit = entry.edit;
    if (entry.shape != query.shape) continue;
    has_two_casings = has_two_casings || found.casing;
    found.casing = entry.casing;
  }
  if (has_two_casings) found.casing.reset();
  return found;
}

void Rewriter::offer_edits(const Query& query, Workspace& space) const {
  const Word& word = space.word;
  space.edits.clear();
  space.results.clear();
  space.choice.clear();
  for (const Entry& entry : query.entries) {
    if (query.count_of(entry) > 0) offer_edit(query, entry.edit, space);
  }
  for (std::uint32_t size = 0; size < word.size(); ++size) {
    const std::uint64_t ending = text::hash(word.lower(word.size() - size, word.size()));
    std::size_t offered = 0;
    for (const StoredEdit& edit :
         std::ranges::equal_range(stored_edits_, ending, {}, &StoredEdit::suffix)) {
      const auto number = static_cast<std::uint32_t>(&edit - stored_edits_.data());
      const bool is_own = query.own != nullptr && query.own->edit == number;
      if (edit.words <= (is_own ? 1U : 0U) && !edits_[number].changes_nothing()) continue;
      if (edit.prefix_size + size >= word.size() ||
          edit.prefix != text::hash(word.lower(0, edit.prefix_size))) {
        continue;
      }
      offer_edit(query, number, space);
      if (++offered == max_edits_offered) break;
    }
  }
}

bool Rewriter::consult_dictionary(const Query& query, std::uint32_t number, Choice& choice) {
  const std::uint64_t coarse = query.given.coarse_tag;
  std::array<std::uint32_t, 3> seen{};  // with this tag, with this coarse tag, with another
  for (const Entry& entry : query.entries) {
    if (entry.edit != number) continue;
    if (query.count_of(entry) > 0 && entry.shape == query.shape)
      choice.add(edit_in_dictionary, seen.size());
    seen[entry.tag == static_cast<std::uint32_t>(query.given.tag) ? 0
         : entry.coarse_tag == static_cast<std::uint32_t>(coarse) ? 1
                                                                  : 2] += query.count_of(entry);
  }
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (seen[i] > 0) choice.add(edit_in_dictionary, i);
    if (seen[i] > 0) choice.add(edit_in_dictionary, i, level_of(seen[i]));
  }
  return seen[0] + seen[1] + seen[2] > 0;
}

void Rewriter::offer_edit(const Query& query, std::uint32_t number, Workspace& space) const {
  const Word& word = space.word;
  const Edit& edit = edits_[number];
  if (!edit.fits(word)) return;
  apply(edit, Casing::lower, word, space.result, space.buffer);
  const std::string_view result = space.result;
  const std::uint64_t hash = text::hash(result);
  if (result.empty() || std::ranges::count(space.results, hash) > 0) return;
  space.edits.push_back(number);
  space.results.push_back(hash);

  Choice& choice = space.choice;
  const std::uint64_t coarse = query.given.coarse_tag;
  const bool is_same = edit.changes_nothing();
  choice.add(edit_alone, number);
  choice.add(edit_alone, number, coarse);
  choice.add(edit_in_context, number, query.given.tag);
  for (const std::uint64_t part : query.given.context) {
    choice.add(edit_in_context, number, part);
    if (is_same) choice.add(edit_in_context, number, coarse, part);
  }
  const std::uint32_t stem_end = word.size() - edit.suffix.removed_size;
  for (std::uint32_t more = 1; more <= std::min(stem_end, 4U); ++more) {
    const std::uint64_t ending = text::hash(word.lower(stem_end - more, word.size()));
    choice.add(edit_by_ending, number, ending);
    if (more < 3) choice.add(edit_by_ending, number, ending, coarse);
  }
  if (edit.prefix.removed_size + edit.prefix.added.size() > 0) {
    for (std::uint32_t end = edit.prefix.removed_size + 1;
         end <= std::min(word.size(), edit.prefix.removed_size + 2); ++end)
      choice.add(edit_by_beginning, number, text::hash(word.lower(0, end)));
  }
  if (is_same) choice.add(edit_by_shape, query.shape, coarse);
  choice.add(edit_frequency, level_of(stored_edits_[number].words / 2));

  const bool is_known = consult_dictionary(query, number, choice);

  const std::string_view first = first_word(result);
  for (int size = 1; size <= 3; ++size)
    choice.add(result_ending, coarse, size, text::hash(text::last_code_points(first, size)));
  const std::uint32_t size = std::min(stem_end - edit.prefix.removed_size, 7U);
  const std::uint32_t known = count_level(query, Choice::key_of(known_result, text::hash(first)));
  const std::uint32_t with_tag =
      known > 0 ? count_level(query, Choice::key_of(known_with_tag, hash, coarse)) : 0;
  choice.add(result_size, size, coarse, is_same);
  choice.add(result_known, 0, known > 0, with_tag > 0, size);
  choice.add(result_known, 1, known > 0, with_tag > 0, coarse, is_same);
  choice.add(result_known, 2, known, with_tag > 0);
  choice.add(result_known, 3, known > 0, number);
  choice.add(result_known, 4, with_tag);
  if (first.size() < result.size()) {
    choice.add(result_known, 5, known > 0,
               count_level(query, Choice::key_of(known_result, text::hash(last_word(result)))));
  }
  choice.end_candidate(is_known ? 1 : 0);
}

// Casings that give the same string are one candidate, with the features of them all.
void Rewriter::offer_casings(const Query& query, std::uint32_t edit, Workspace& space) const {
  std::array<std::uint64_t, all_casings.size()> hashes{};
  for (const Casing casing : all_casings) {
    apply(edits_[edit], casing, space.word, space.result, space.buffer);
    hashes[static_cast<std::size_t>(casing)] = text::hash(space.result);
  }
  const auto hash_of = [&](Casing casing) { return hashes[static_cast<std::size_t>(casing)]; };
  Choice& choice = space.choice;
  const std::uint64_t coarse = query.given.coarse_tag;
  space.results.assign(hashes.begin(), hashes.end());
  choice.clear();
  for (const Casing casing : all_casings) {
    if (std::ranges::find(all_casings, hash_of(casing), hash_of) !=
        &all_casings[static_cast<std::size_t>(casing)]) {
      choice.end_candidate(learn::forbidden);
      continue;
    }
    for (const Casing same : all_casings) {
      if (hash_of(same) != hash_of(casing)) continue;
      choice.add(casing_by_shape, same, query.shape);
      choice.add(casing_by_shape, same, coarse);
      choice.add(casing_by_shape, same, query.shape, coarse);
      for (const std::uint64_t part : query.given.context)
        choice.add(casing_in_context, same, query.shape, part);
    }
    const bool is_seen = std::ranges::any_of(query.entries, [&](const Entry& entry) {
      return query.count_of(entry) > 0 && entry.edit == edit &&
             hash_of(entry.casing) == hash_of(casing) && entry.shape == query.shape;
    });
    if (is_seen) choice.add(casing_in_dictionary);
    const bool is_known = count_level(query, Choice::key_of(known_cased, hash_of(casing))) > 0;
    choice.add(casing_known, is_known);
    choice.add(casing_known, is_known, coarse);
    choice.end_candidate(casing == Casing::as_word ? 1 : 0);
  }
}

std::string_view Rewriter::rewrite(const Case& given, Workspace& space) const {
  if (given.word.size() > 4 * max_word_size) return given.word;
  Word& word = space.word;
  word.read(given.word, is_turkic_);
  if (word.size() > max_word_size) return given.word;
  const Query query{given, entries_of(word), shape_of(word)};
  auto [edit, casing] = settled(query);
  if (!edit) {
    offer_edits(query, space);
    if (space.edits.empty()) return given.word;
    edit = space.edits[space.edits.size() > 1 ? ranker_.best(space.choice) : 0];
  }
  if (!edits_[*edit].fits(word)) return given.word;
  if (!casing) {
    offer_casings(query, *edit, space);
    casing = all_casings[ranker_.best(space.choice)];
  }
  apply(edits_[*edit], *casing, word, space.result, space.buffer);
  return space.result.empty() ? given.word : space.result;
}

}  // namespace tagline::rewrite
