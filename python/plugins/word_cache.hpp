// What a word feature has said of each word, so that it is asked once.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <tagline/builders.hpp>
#include <unordered_map>
#include <utility>
#include <vector>

namespace tagline::python {

// A layer, as FlatLayer in tagline/_plugins/results.py has it.
struct FlatLayer {
  std::vector<std::string> names;
  std::vector<float> values;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges;  // spans only
  std::vector<std::uint32_t> row_ends;                          // not for labels
  std::optional<Dense> vectors;                                 // dense only, in place of all those
};

// Any thread may use it. Known words wait for no thread that is describing new ones.
class WordCache {
 public:
  using Describe = std::function<FlatLayer(const std::vector<std::string_view>& words)>;

  // A row for each word.
  Attributes attributes(Dictionary words, const Describe& describe) {
    if (const std::shared_lock reading(tables_); unknown(words).empty()) return known(words);

    // Only the holder of this changes the tables, so it may read them freely.
    const std::scoped_lock describing(describing_);
    if (rows_.size() + items_.size() > max_entries) {
      const std::scoped_lock writing(tables_);
      rows_.clear();
      items_.clear();
    }
    const std::vector<Symbol> missing = unknown(words);
    std::vector<std::string_view> texts;
    texts.reserve(missing.size());
    for (const Symbol word : missing) texts.push_back(words[word]);
    if (!missing.empty()) add(words, missing, describe(texts));
    return known(words);
  }

  // A forked process may have inherited its locks from a thread that it does not have.
  bool is_of_this_process() const { return process_ == getpid(); }

 private:
  // Of words and attributes together, about 100 MB: an endless input must not fill the memory.
  static constexpr std::size_t max_entries = 2'000'000;

  std::vector<Symbol> unknown(Dictionary words) const {
    std::vector<Symbol> missing;
    for (const Symbol word : words.symbols()) {
      if (!rows_.contains(words.hash(word))) missing.push_back(word);
    }
    return missing;
  }

  Attributes known(Dictionary words) const {
    Attributes out;
    for (const Symbol word : words.symbols()) {
      for (const auto item : rows_.at(words.hash(word))) {
        const auto& [name, value] = items_[item];
        value == 1 ? out.add(name) : out.add(name, value);
      }
      out.end_unit();
    }
    return out;
  }

  void add(Dictionary words, const std::vector<Symbol>& missing, FlatLayer found) {
    const std::scoped_lock writing(tables_);
    std::uint32_t item = 0;
    for (std::size_t row = 0; row < missing.size(); ++row) {
      const auto first = static_cast<std::uint32_t>(items_.size());
      for (; item < found.row_ends.at(row); ++item) {
        items_.emplace_back(std::move(found.names.at(item)), found.values.at(item));
      }
      rows_.try_emplace(words.hash(missing[row]), first, static_cast<std::uint32_t>(items_.size()));
    }
  }

  pid_t process_ = getpid();
  std::mutex describing_;
  std::shared_mutex tables_;
  std::unordered_map<std::uint64_t, Indices> rows_;  // by the word's hash
  std::vector<std::pair<std::string, float>> items_;
};

}  // namespace tagline::python
