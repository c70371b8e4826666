#pragma once

#include <unicode/regex.h>

#include <memory>
#include <tagline/error.hpp>
#include <tagline/layer.hpp>
#include <vector>

namespace tagline::patterns {

// A compiled regular expression, which all threads share.
struct Expression {
  // `place` is where the user wrote it.
  Expression(std::string called, std::string_view source, bool ignore_case,
             const tagline_value* place);

  std::string name;
  std::unique_ptr<icu::RegexPattern> compiled;
};

struct Limits {
  std::uint32_t tokens;
  int time;  // in ICU's units, which count steps, so that every machine stops at the same place
};

// Finds the runs of tokens that one expression matches. Each thread has its own.
class RunMatcher {
 public:
  RunMatcher(const Expression& expression, Limits limits);

  void begin_batch(Layer words);
  // The most tokens from the start of `units` that match, when joined by spaces; perhaps 0.
  std::uint32_t longest(Layer words, Indices units);

 private:
  struct Verdict {
    bool is_known = false;
    bool matches = false;
    bool may_grow = false;  // ICU reached the text's end, so more text might match
  };

  Verdict judge();

  std::string_view name_;
  Limits limits_;
  icu::UnicodeString run_;
  std::unique_ptr<icu::RegexMatcher> matcher_;
  std::vector<Verdict> verdicts_;  // on each word alone, which settles nearly every token
};

}  // namespace tagline::patterns
