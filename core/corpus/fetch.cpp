#include "core/corpus/fetch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>
#include <filesystem>
#include <map>

#include "core/base/files.hpp"
#include "core/base/output_file.hpp"
#include "core/corpus/archive.hpp"
#include "core/corpus/download.hpp"

namespace tagline::core {
namespace {

std::string sha256_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// A file that is not the catalogue's may hold someone's corrections.
void set_aside(const std::string& path, const Context& context) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return;
  std::string kept = path + ".old";
  while (std::filesystem::exists(kept, error)) kept += ".old";
  std::filesystem::rename(path, kept, error);
  if (error) throw Failure("{}: cannot be moved to {}: {}", path, kept, error.message());
  context.warn(fmt::format("{} was not the catalogue's file, and is kept as {}", path, kept));
}

void save(const CorpusFile& file, std::string_view contents, const Context& context) {
  if (const std::string found = sha256_of(contents); found != file.sha256) {
    throw Failure("{}: gave {} with the SHA-256 {}, but the catalogue says {}", file.url, file.name,
                  found, file.sha256);
  }
  std::error_code error;
  std::filesystem::create_directories(folder_of(file.path), error);
  if (error) {
    throw Failure("{}: cannot be created: {}; choose another folder with TAGLINE_CORPORA",
                  folder_of(file.path), error.message());
  }
  set_aside(file.path, context);
  write_file(file.path, contents);
}

// All of `files` come from one address.
void fetch_files(const std::vector<CorpusFile>& files, const Context& context) {
  const DownloadLimits limits;
  const std::string& url = files[0].url;
  const std::string task = fmt::format("{}, kB", files[0].name);
  const std::string body = download(url, limits, [&](std::size_t done, std::size_t total) {
    context.progress({task, done / 1000, total / 1000});
  });
  for (const CorpusFile& file : files) {
    if (file.member.empty()) {
      save(file, body, context);
    } else {
      save(file, read_member(body, url, file.member, limits.bytes), context);
    }
    context.note("fetched " + file.path);
  }
}

}  // namespace

FileState state_of(const CorpusFile& file) {
  if (!why_unreadable(file.path).empty()) return FileState::missing;
  return sha256_of(map_file(file.path).bytes) == file.sha256 ? FileState::right
                                                             : FileState::altered;
}

void fetch_corpus(const Node& entry, const Context& context) {
  std::map<std::string, std::vector<CorpusFile>> by_url;
  for (const CorpusFile& file : corpus_files(entry)) {
    if (state_of(file) != FileState::right) by_url[file.url].push_back(file);
  }
  for (const auto& [url, files] : by_url) {
    try {
      fetch_files(files, context);
    } catch (const Failure& failure) {
      throw Failure(
          "{}\nTry again, give a mirror with TAGLINE_CATALOG, or put the files in {} yourself.",
          failure.what(), corpus_folder(entry));
    }
  }
}

}  // namespace tagline::core
