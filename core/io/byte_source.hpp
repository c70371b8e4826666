#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::core {

// The bytes of a file, a pipe or standard input ("-"), unpacked if the name ends in ".gz".
class ByteSource {
 public:
  // If there is `content`, it is read in place of a file, and `path` is only its name.
  explicit ByteSource(const std::string& path, std::optional<std::string_view> content = {});
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  // For messages.
  const std::string& name() const { return name_; }
  // The next bytes, valid until the next call, and perhaps none; nothing at the end.
  std::optional<std::string_view> read();
  // Whether `read` would return at once.
  bool is_ready() const;
  std::optional<double> share_read() const;

 private:
  class Gzip;

  std::string_view read_stored();

  std::string name_;
  std::optional<std::string_view> content_;  // what is left of it
  int descriptor_ = 0;
  bool owns_descriptor_ = false;
  std::optional<std::uint64_t> file_size_;
  std::uint64_t bytes_read_ = 0;
  std::vector<char> buffer_;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace tagline::core
