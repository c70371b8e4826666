#include "core/corpus/download.hpp"

#include <curl/curl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <thread>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

constexpr const char* protocols = "http,https";
constexpr long max_redirects = 10;

// The wheel's libcurl was built elsewhere, and does not know where this system keeps them.
const char* trusted_certificates() {
  const char* named = std::getenv("SSL_CERT_FILE");
  if (named != nullptr && *named != '\0') return named;
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt",  // Debian, Ubuntu, Arch
                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat
                           "/etc/ssl/ca-bundle.pem",                             // SUSE
                           "/etc/ssl/cert.pem"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return nullptr;
}

struct Transfer {
  std::size_t max_bytes;
  const DownloadProgress* progress;
  std::string body;
};

// Taking fewer bytes than were given stops the transfer.
std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  auto& transfer = *static_cast<Transfer*>(state);
  if (transfer.body.size() + count > transfer.max_bytes) return 0;
  try {
    transfer.body.append(bytes, count);
  } catch (const std::bad_alloc&) {
    return 0;
  }
  return count;
}

int report(void* state, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/,
           curl_off_t /*sent*/) {
  (*static_cast<Transfer*>(state)->progress)(done, total);
  return 0;
}

bool may_pass(CURLcode code, CURL* curl) {
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  switch (code) {
    case CURLE_HTTP_RETURNED_ERROR:
      return status == 408 || status == 429 || status >= 500;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return true;
    default:
      return false;
  }
}

CURLcode perform(CURL* curl, const DownloadLimits& limits, Transfer& transfer) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + limits.time;
  auto pause = limits.pause;
  for (int attempt = 1;; ++attempt, pause *= 2) {
    transfer.body.clear();
    const CURLcode code = curl_easy_perform(curl);
    if (!may_pass(code, curl) || attempt >= limits.attempts || Clock::now() + pause > deadline) {
      return code;
    }
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

std::string download(const std::string& url, const DownloadLimits& limits,
                     const DownloadProgress& progress) {
  Transfer transfer{limits.bytes, &progress};
  std::array<char, CURL_ERROR_SIZE> reason{};
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) {
    const CURLcode code = curl_easy_setopt(curl.get(), option, value);
    if (code != CURLE_OK) throw Failure("{}: cannot be fetched: {}", url, curl_easy_strerror(code));
  };
  set(CURLOPT_ERRORBUFFER, reason.data());
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "tagline");
  set(CURLOPT_PROTOCOLS_STR, protocols);
  set(CURLOPT_REDIR_PROTOCOLS_STR, protocols);
  if (const char* certificates = trusted_certificates()) set(CURLOPT_CAINFO, certificates);
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, max_redirects);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(limits.silence.count()));
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(limits.silence.count()));
  set(CURLOPT_TIMEOUT, static_cast<long>(limits.time.count()));
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(limits.bytes));
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_XFERINFOFUNCTION, report);
  set(CURLOPT_XFERINFODATA, &transfer);
  set(CURLOPT_NOPROGRESS, progress ? 0L : 1L);

  switch (const CURLcode code = perform(curl.get(), limits, transfer)) {
    case CURLE_OK:
      return std::move(transfer.body);
    case CURLE_FILESIZE_EXCEEDED:
    case CURLE_WRITE_ERROR:
      throw Failure("{}: is too large to fetch (the limit is {} bytes)", url, limits.bytes);
    case CURLE_UNSUPPORTED_PROTOCOL:
      throw Failure("{}: cannot be fetched, as only http and https are allowed", url);
    case CURLE_SSL_CACERT_BADFILE:
      throw Failure(
          "{}: cannot be fetched, as no trusted certificates could be read; install "
          "ca-certificates, or set SSL_CERT_FILE to a file of them",
          url);
    default:
      throw Failure("{}: cannot be fetched: {}", url,
                    reason[0] != '\0' ? reason.data() : curl_easy_strerror(code));
  }
}

}  // namespace tagline::core
