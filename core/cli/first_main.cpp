// The part of the program that scripts/quickstart builds first.
#include "core/cli/command.hpp"

int main(int count, char** words) {
  using namespace tagline::cli;
  return run_one_of({train_command(), run_command(), eval_command()}, {words + 1, words + count},
                    {});
}
