#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <tagline/testing.hpp>

#include "tests/support/files.hpp"

namespace tagline::tests {

inline testing::StageTester load_tokenizer(const std::string& language = "en",
                                           const std::string& options = "{}") {
  return testing::StageTester(plugin_path("icu-tokenizer"), options, {.language = language});
}

// Tokens with spaces between them, and ¶ between sentences.
inline std::string tokenize(const std::string& text, const std::string& language = "en",
                            const std::string& options = "{}") {
  std::string shown;
  for (const auto& sentence : load_tokenizer(language, options).cut(text)) {
    if (!shown.empty()) shown += " ¶";
    for (const auto& token : sentence) shown += (shown.empty() ? "" : " ") + token;
  }
  return shown;
}

}  // namespace tagline::tests
