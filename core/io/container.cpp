#include "core/io/container.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "core/base/failure.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tagline::core {
namespace {

static_assert(std::endian::native == std::endian::little, "models are used as they are stored");

// As in PNG, the high byte and the line end show a transfer that treated the file as text.
constexpr std::string_view magic = "\x89TAGLN\r\n";
constexpr std::size_t alignment = 64;

struct Header {
  std::array<char, 8> magic;
  std::uint32_t version;
  std::uint32_t section_count;
  std::uint64_t file_size;
};
struct Section {
  std::uint64_t offset;
  std::uint64_t size;
};
using Checksum = std::uint64_t;  // the file's last bytes: XXH3_64bits of all before them

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

}  // namespace

std::uint64_t write_container(const std::vector<std::string_view>& sections, const Emit& emit) {
  std::vector<Section> table;
  std::uint64_t end = sizeof(Header) + sections.size() * sizeof(Section);
  for (const auto section : sections) {
    table.push_back({end + (-end % alignment), section.size()});
    end = table.back().offset + section.size();
  }
  Header header{.version = model_format_version,
                .section_count = static_cast<std::uint32_t>(sections.size()),
                .file_size = end + sizeof(Checksum)};
  magic.copy(header.magic.data(), magic.size());

  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  std::uint64_t written = 0;
  const auto write = [&](std::string_view bytes) {
    XXH3_64bits_update(&state, bytes.data(), bytes.size());
    emit(bytes);
    written += bytes.size();
  };
  write(bytes_of(header));
  for (const Section& section : table) write(bytes_of(section));
  for (const auto section : sections) {
    write(std::string(-written % alignment, '\0'));
    write(section);
  }
  emit(bytes_of(Checksum{XXH3_64bits_digest(&state)}));
  return header.file_size;
}

bool looks_like_container(std::string_view bytes) { return bytes.starts_with(magic.substr(0, 4)); }

std::vector<SharedBytes> read_container(const SharedBytes& file, const std::string& name) {
  const std::string_view bytes = file.bytes;
  const auto damaged = [&](std::string_view how) {
    return Failure("{}: the model is {}; copy it or train it again", name, how);
  };
  if (bytes.empty()) throw damaged("truncated to an empty file");
  if (!looks_like_container(bytes)) {
    throw Failure("{}: is not a tagline model; if it is another tool's, try 'tagline convert'",
                  name);
  }
  if (bytes.size() < sizeof(Header) + sizeof(Checksum))
    throw damaged("truncated within its header");
  if (!bytes.starts_with(magic)) throw damaged("damaged, as if it had been copied as text");
  const auto header = read_at<Header>(bytes, 0);
  if (header.version > model_format_version) {
    throw Failure(
        "{}: the model is in format version {}, newer than this tagline's {}; upgrade tagline",
        name, header.version, model_format_version);
  }
  if (bytes.size() < header.file_size) {
    throw damaged(
        fmt::format("truncated: it has {} of its {} bytes", bytes.size(), header.file_size));
  }
  const std::size_t end = bytes.size() - sizeof(Checksum);
  if (read_at<Checksum>(bytes, end) != XXH3_64bits(bytes.data(), end)) {
    throw damaged("damaged or altered: its checksum does not match");
  }

  if (header.section_count == 0 || header.section_count > (end - sizeof header) / sizeof(Section)) {
    throw damaged("damaged in its table of sections");
  }
  std::vector<SharedBytes> sections;
  for (std::size_t i = 0; i < header.section_count; ++i) {
    const auto [offset, size] = read_at<Section>(bytes, sizeof header + i * sizeof(Section));
    if (offset % alignment != 0 || offset > end || size > end - offset) {
      throw damaged("damaged in its table of sections");
    }
    sections.push_back(file.slice(offset, size));
  }
  return sections;
}

void reseal_container(std::string& bytes) {
  if (bytes.size() < sizeof(Checksum)) return;
  const std::size_t end = bytes.size() - sizeof(Checksum);
  bytes.replace(end, sizeof(Checksum), bytes_of(Checksum{XXH3_64bits(bytes.data(), end)}));
}

}  // namespace tagline::core
