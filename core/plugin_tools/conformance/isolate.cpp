#include "core/plugin_tools/conformance/isolate.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

// The last byte of the child's answer.
constexpr char returned = 'R';
constexpr char threw = 'T';

std::string answer_of(const std::function<std::string()>& work) {
  try {
    return work() + returned;
  } catch (const std::exception& failure) {
    return std::string(failure.what()) + threw;
  } catch (...) {
    return std::string("it let an exception cross the C boundary") + threw;
  }
}

[[noreturn]] void be_child(const std::function<std::string()>& work, int pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_dump{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dump);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // what a plugin prints is no part of the results
  const std::string answer = answer_of(work);
  for (std::string_view rest = answer; !rest.empty();) {
    const auto written = write(pipe, rest.data(), rest.size());
    if (written < 0) _exit(1);
    rest.remove_prefix(written);
  }
  _exit(0);
}

// Nothing if the time runs out first.
std::optional<std::string> read_answer(int pipe, std::chrono::seconds limit) {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + limit;
  std::string answer;
  std::array<char, 4096> piece{};
  while (steady_clock::now() < deadline) {
    constexpr int glance_milliseconds = 100;
    pollfd watched{.fd = pipe, .events = POLLIN};
    if (poll(&watched, 1, glance_milliseconds) <= 0) continue;
    const auto size = read(pipe, piece.data(), piece.size());
    if (size <= 0) return answer;
    answer.append(piece.data(), size);
  }
  return std::nullopt;
}

}  // namespace

std::string isolate(const std::function<std::string()>& work, std::chrono::seconds limit) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) be_child(work, ends[1]);

  close(ends[1]);
  auto answer = read_answer(ends[0], limit);
  close(ends[0]);
  if (!answer) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);

  if (!answer)
    throw Failure("it did not finish in {} s; fix it, or raise --time-limit", limit.count());
  if (WIFSIGNALED(status)) throw Failure("it crashed: {}", strsignal(WTERMSIG(status)));
  if (answer->empty() || WEXITSTATUS(status) != 0) {
    throw Failure("it ended the process, with status {}", WEXITSTATUS(status));
  }
  const bool has_thrown = answer->back() == threw;
  answer->pop_back();
  if (has_thrown) throw Failure(*answer);
  return *answer;
}

}  // namespace tagline::core
