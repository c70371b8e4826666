#include "core/io/byte_source.hpp"

#define ZLIB_CONST
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/base/failure.hpp"
#include "core/io/strings.hpp"

namespace tagline::core {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} * 1024;

std::string system_reason() { return std::generic_category().message(errno); }

bool wait_for_bytes(int descriptor, int milliseconds) {
  pollfd request{descriptor, POLLIN, 0};
  return ::poll(&request, 1, milliseconds) > 0;
}

}  // namespace

class ByteSource::Gzip {
 public:
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream_); }

  bool needs_input() const { return stream_.avail_in == 0 && (is_whole_ || !filled_output_); }
  bool is_whole() const { return is_whole_; }

  void feed(std::string_view packed) {
    stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream_.avail_in = static_cast<uInt>(packed.size());
  }

  // Nothing if the data is damaged.
  std::optional<std::string_view> unpack() {
    if (is_whole_) inflateReset(&stream_);  // files may be joined end to end
    stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
    stream_.avail_out = static_cast<uInt>(output_.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) return std::nullopt;
    is_whole_ = status == Z_STREAM_END;
    filled_output_ = stream_.avail_out == 0;
    return std::string_view(output_.data(), output_.size() - stream_.avail_out);
  }

 private:
  z_stream stream_{};
  std::vector<char> output_ = std::vector<char>(chunk_bytes);
  bool is_whole_ = false;
  bool filled_output_ = false;
};

ByteSource::ByteSource(const std::string& path, std::optional<std::string_view> content)
    : name_(path == "-" ? "standard input" : path),
      content_(content),
      owns_descriptor_(path != "-" && !content) {
  if (content) {
    file_size_ = content->size();
    return;
  }
  buffer_.resize(chunk_bytes);
  if (ascii_lower(path).ends_with(".gz")) gzip_ = std::make_unique<Gzip>();
  struct stat status{};
  if ((owns_descriptor_ ? ::stat(path.c_str(), &status) : ::fstat(descriptor_, &status)) == 0) {
    if (S_ISDIR(status.st_mode)) throw Failure("{}: is a folder; name the files in it", name_);
    if (S_ISREG(status.st_mode)) file_size_ = status.st_size;
  }
  if (owns_descriptor_) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) throw Failure("{}: cannot open the file: {}", name_, system_reason());
}

ByteSource::~ByteSource() {
  if (owns_descriptor_) ::close(descriptor_);
}

std::string_view ByteSource::read_stored() {
  if (content_) {
    const std::string_view chunk = content_->substr(0, chunk_bytes);
    content_->remove_prefix(chunk.size());
    bytes_read_ += chunk.size();
    return chunk;
  }
  while (true) {
    const ssize_t size = ::read(descriptor_, buffer_.data(), buffer_.size());
    if (size >= 0) {
      bytes_read_ += size;
      return {buffer_.data(), static_cast<std::size_t>(size)};
    }
    if (errno == EAGAIN) {
      wait_for_bytes(descriptor_, -1);
    } else if (errno != EINTR) {
      throw Failure("{}: cannot read the file: {}", name_, system_reason());
    }
  }
}

std::optional<std::string_view> ByteSource::read() {
  if (!gzip_) {
    const std::string_view bytes = read_stored();
    return bytes.empty() ? std::nullopt : std::optional(bytes);
  }
  if (gzip_->needs_input()) {
    const std::string_view packed = read_stored();
    if (packed.empty() && gzip_->is_whole()) return std::nullopt;
    if (packed.empty()) throw Failure("{}: the gzip file is cut short; copy it again", name_);
    gzip_->feed(packed);
  }
  if (const auto bytes = gzip_->unpack()) return bytes;
  throw Failure("{}: is damaged or is not a gzip file; if it is plain text, drop the '.gz'", name_);
}

bool ByteSource::is_ready() const {
  return file_size_ || (gzip_ && !gzip_->needs_input()) || wait_for_bytes(descriptor_, 0);
}

std::optional<double> ByteSource::share_read() const {
  if (!file_size_) return std::nullopt;
  if (bytes_read_ >= *file_size_) return 1.0;
  return static_cast<double>(bytes_read_) / static_cast<double>(*file_size_);
}

}  // namespace tagline::core
