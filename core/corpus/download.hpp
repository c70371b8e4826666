#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace tagline::core {

// docs/reference/corpora.md repeats these.
struct DownloadLimits {
  std::size_t bytes = std::size_t{1} << 30;  // also of a file unpacked from the download
  std::chrono::seconds silence{30};
  std::chrono::seconds time{3600};  // once it has passed, nothing is tried again
  int attempts = 4;
  std::chrono::milliseconds pause{500};  // before the second, and doubled for each further one
};

// Told the bytes so far and in all, or 0 if the server does not say. It must not throw.
using DownloadProgress = std::function<void(std::size_t done, std::size_t total)>;

// The body at an http or https address, following redirects. A fault that may pass is retried.
std::string download(const std::string& url, const DownloadLimits& limits,
                     const DownloadProgress& progress);

}  // namespace tagline::core
