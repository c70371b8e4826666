// All that test.cpp needs of a test framework. Any other will do as well.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string>

inline void expect_equal(const std::string& found, const std::string& expected) {
  if (found == expected) return;
  std::cerr << "expected \"" << expected << "\" but found \"" << found << "\"\n";
  std::exit(EXIT_FAILURE);
}
