#pragma once

#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace tagline::tests {

using ::testing::HasSubstr;

inline std::string faulty(const std::string& fault) {
  return FAULTY_DIR "/faulty_" + fault + ".so";
}

class PluginCommands : public ::testing::Test {
 protected:
  Outcome run(const std::string& commands) const {
    return shell(folder.path(), "unset TAGLINE_PLUGIN_PATH\n" + commands);
  }
  std::string output(const std::string& commands) const {
    const Outcome outcome = run(commands);
    EXPECT_EQ(outcome.status, 0) << commands << "\n" << outcome.err;
    return outcome.out;
  }
  std::string complaint(const std::string& commands, int status = 1) const {
    const Outcome outcome = run(commands);
    EXPECT_EQ(outcome.status, status) << commands << "\n" << outcome.err;
    return outcome.err;
  }

  Folder folder;
};

}  // namespace tagline::tests
