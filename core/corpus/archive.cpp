#include "core/corpus/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "core/base/failure.hpp"

namespace tagline::core {
namespace {

bool is_member(archive_entry* entry, const std::string& member) {
  const char* path = archive_entry_pathname(entry);
  return archive_entry_filetype(entry) == AE_IFREG && path != nullptr &&
         (path == member || path == "./" + member);
}

}  // namespace

std::string read_member(std::string_view bytes, const std::string& name, const std::string& member,
                        std::size_t max_bytes) {
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  if (!owner) throw std::bad_alloc();
  archive* const reader = owner.get();
  const auto unreadable = [&] {
    const char* reason = archive_error_string(reader);
    return Failure("{}: cannot be read as a zip or tar archive: {}", name,
                   reason != nullptr ? reason : "it is damaged");
  };
  archive_read_support_format_zip(reader);
  archive_read_support_format_tar(reader);
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_bzip2(reader);
  archive_read_support_filter_xz(reader);
  if (archive_read_open_memory(reader, bytes.data(), bytes.size()) != ARCHIVE_OK) {
    throw unreadable();
  }

  for (archive_entry* entry = nullptr; entry == nullptr || !is_member(entry, member);) {
    const int status = archive_read_next_header(reader, &entry);
    if (status == ARCHIVE_EOF) throw Failure("{}: holds no file '{}'", name, member);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw unreadable();
  }

  std::string contents;
  std::string block(1 << 16, '\0');
  while (const la_ssize_t size = archive_read_data(reader, block.data(), block.size())) {
    if (size < 0) throw unreadable();
    if (contents.size() + size > max_bytes) {
      throw Failure("{}: '{}' is too large to unpack (the limit is {} bytes)", name, member,
                    max_bytes);
    }
    contents.append(block, 0, size);
  }
  return contents;
}

}  // namespace tagline::core
