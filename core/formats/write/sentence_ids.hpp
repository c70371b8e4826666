#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>

namespace tagline::core {

// Keeps the ids of CoNLL-U sentences apart where several files are written as one. An id that an
// earlier file may have had gets a prefix, as in "f2-1". Nothing is remembered of the last file.
class SentenceIds {
 public:
  void begin_file(bool is_last);

  // Any thread may call these. The first is for an id that the input gave, and the second for one
  // that is made from a place in it.
  std::string given(std::string_view id);
  std::string made(std::string_view id);

 private:
  struct Used {
    std::unordered_set<std::uint64_t> hashes;  // of given ids, and of what may be prefixes
    bool has_made = false;                     // those are too many to keep
  };

  std::uint64_t file_ = 0;
  bool is_last_ = true;
  std::string prefix_;
  Used earlier_;
  std::mutex mutex_;
  Used current_;
};

}  // namespace tagline::core
