// A rule that turns one word into another, and many like it: it keeps a stem and replaces both
// ends.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::rewrite {

// A word in lower case, with the same places as it has as written. Places count code points.
class Word {
 public:
  void read(std::string_view written, bool is_turkic);

  std::uint32_t size() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  std::string_view lower() const { return lower_; }
  std::string_view lower(std::uint32_t begin, std::uint32_t end) const {
    return lower().substr(starts_[begin], starts_[end] - starts_[begin]);
  }
  std::string_view written() const { return written_; }
  std::string_view written(std::uint32_t begin, std::uint32_t end) const {
    return written_.substr(written_starts_[begin], written_starts_[end] - written_starts_[begin]);
  }
  bool is_capital(std::uint32_t place) const {
    return lower(place, place + 1) != written(place, place + 1);
  }
  bool is_turkic() const { return is_turkic_; }

 private:
  std::string_view written_;
  std::string lower_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> written_starts_;
  bool is_turkic_ = false;
};

// What it takes off is kept as a hash, so that a model holds only the text that it must write.
struct Edit {
  struct End {
    std::uint64_t removed = 0;  // the hash, in lower case
    std::uint32_t removed_size = 0;
    std::string_view added;
  };
  End prefix;
  End suffix;

  // By their longest common substring. It points into `result`.
  static Edit between(const Word& word, const Word& result);
  // Of this word alone. It points into `result`.
  static Edit replacing(const Word& word, std::string_view result);

  bool fits(const Word& word) const {
    return prefix.removed_size + suffix.removed_size <= word.size();
  }
  bool changes_nothing() const {
    return prefix.removed_size + suffix.removed_size + prefix.added.size() + suffix.added.size() ==
           0;
  }
  std::uint64_t key() const;
};

enum class Casing : std::uint8_t { as_word, lower, title, upper };
inline constexpr std::array all_casings{Casing::as_word, Casing::lower, Casing::title,
                                        Casing::upper};

// The edit fits the word. Both strings are replaced.
void apply(const Edit& edit, Casing casing, const Word& word, std::string& out,
           std::string& buffer);

}  // namespace tagline::rewrite
