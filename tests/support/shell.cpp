#include "tests/support/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/files.hpp"

namespace tagline::tests {

Outcome shell(const std::string& folder, const std::string& commands) {
  const Folder scratch;
  const std::string script = scratch.write(
      "script", "set -e\nexport SOURCE='" + source_path("") + "' BUILD='" + build_path("") +
                    "'\nPATH=\"$BUILD/bin:$PATH\"\ncd '" + folder + "'\n" + commands + "\n");
  const int status = std::system(("bash '" + script + "' </dev/null >'" + scratch.path("out") +
                                  "' 2>'" + scratch.path("err") + "'")
                                     .c_str());
  return {WEXITSTATUS(status), contents(scratch.path("out")), contents(scratch.path("err"))};
}

}  // namespace tagline::tests
