#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace tagline::core {

// Runs `work` in a child process and returns its result. An exception, a crash, an exit or running
// past `limit` there is a Failure here. The calling process must not have started threads.
std::string isolate(const std::function<std::string()>& work, std::chrono::seconds limit);

}  // namespace tagline::core
