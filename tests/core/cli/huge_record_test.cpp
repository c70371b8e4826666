#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/core/cli/program.hpp"

namespace tagline::tests {
namespace {

class HugeRecord : public Program {
 protected:
  static constexpr std::size_t sentences = 150'000;

  void SetUp() override {
    train_pipeline();
    std::string text;
    for (std::size_t i = 0; i < sentences; ++i) text += "Ann saw New York yesterday morning. ";
    size = text.size();
    folder.write("big.jsonl", "{\"text\": \"Bo\"}\n{\"text\": \"" + text + "\"}\n");
  }

  // A sanitizer cannot start under a limit, and its own memory would count.
  bool is_sanitized() const { return attempt("ulimit -v 4000000; tagline --version").status != 0; }

  std::size_t peak_bytes(const std::string& command) const {
    const pid_t child = fork();
    if (child == 0) _exit(attempt(command).status);
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    EXPECT_EQ(status, 0) << command;
    return usage.ru_maxrss * 1024;
  }

  std::size_t size = 0;
};

TEST_F(HugeRecord, IsWrittenWholeInMemoryOfItsOwnOrder) {
  const std::size_t peak =
      peak_bytes("tagline run m.tagline big.jsonl -o out.json --layers ner --threads 2");
  EXPECT_TRUE(is_sanitized() || peak < 25 * size) << peak;
  const std::string written = contents(folder.path("out.json"));
  EXPECT_TRUE(nlohmann::json::accept(written));
  EXPECT_THAT(written.substr(written.size() - 200), HasSubstr("New York"));
  std::size_t count = 0;
  for (std::size_t at = 0; (at = written.find(R"("word":"saw")", at + 1)) != written.npos;) ++count;
  EXPECT_EQ(count, sentences);
}

TEST_F(HugeRecord, IsNamedWhenMemoryRunsOut) {
  if (is_sanitized()) GTEST_SKIP() << "a sanitizer needs unlimited address space";
  int failures = 0;
  // From the least that a small record needs, up to what this one does.
  for (int megabytes = 40; megabytes < 1000; megabytes += 12) {
    const std::string label =
        fmt::format("(ulimit -v {}000; tagline run m.tagline --from jsonl --threads 1 ", megabytes);
    if (attempt("head -1 big.jsonl | " + label + ")").status != 0) continue;
    const Outcome outcome = attempt(label + "big.jsonl -o /dev/null)");
    if (outcome.status == 0) break;
    EXPECT_THAT(outcome.err, StartsWith("big.jsonl:2: out of memory")) << megabytes;
    ++failures;
  }
  EXPECT_GT(failures, 0);
}

}  // namespace
}  // namespace tagline::tests
