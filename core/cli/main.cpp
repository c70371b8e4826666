#include "core/cli/command_line.hpp"

int main(int count, char** words) {
  return tagline::cli::run_command_line({words + 1, words + count});
}
