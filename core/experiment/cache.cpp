#include "core/experiment/cache.hpp"

#include <filesystem>
#include <utility>

#include "core/base/failure.hpp"
#include "core/base/output_file.hpp"
#include "core/io/container.hpp"

namespace tagline::core::experiment {

Cache::Cache(std::string folder) : folder_(std::move(folder)) { create_folder(folder_); }

Cache::Sections Cache::get(const std::string& key, const std::function<Sections()>& make) {
  std::unique_lock lock(mutex_);
  std::mutex& own = claims_[key];
  lock.unlock();
  const std::scoped_lock claim(own);
  if (auto sections = read(key)) return std::move(*sections);

  Sections sections = make();
  std::vector<std::string_view> contents{key};  // so that a renamed entry is a miss
  for (const SharedBytes& section : sections) contents.push_back(section.bytes);
  OutputFile file(path_of(key));
  write_container(contents, [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
  lock.lock();
  made_.insert(key);
  return sections;
}

std::optional<Cache::Sections> Cache::read(const std::string& key) const {
  try {
    const Sections sections = read_container(load_file(path_of(key)), key);
    if (sections[0].bytes != key) return std::nullopt;
    return Sections(sections.begin() + 1, sections.end());
  } catch (const Failure&) {
    return std::nullopt;
  }
}

bool Cache::has(const std::string& key) const { return why_unreadable(path_of(key)).empty(); }

bool Cache::is_new(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  return made_.contains(key);
}

}  // namespace tagline::core::experiment
