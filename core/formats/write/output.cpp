#include "core/formats/write/output.hpp"

#include <cstring>

namespace tagline::core {

Output::Output(const std::string& path, Format format, const std::string& encoding) {
  if (encoding != "UTF-8") encoder_.emplace("UTF-8", encoding);
  if (format != Format::brat) {
    file_.emplace(path);
    if (format == Format::inline_spans) file_->allow_controls();
  } else if (path == "-") {
    throw Failure("brat is a folder of files; name a new one with --output");
  } else {
    folder_.emplace(path);
  }
}

void Output::append_part(std::string_view part, std::string& out) {
  const std::size_t size = part.size();
  out.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
}

void Output::write(std::string_view bytes) {
  if (file_) return file_->write(encoder_ ? encoder_->convert(bytes, false).bytes : bytes);
  std::string_view rest = pending_.append(bytes);
  for (std::size_t size = 0; rest.size() >= sizeof size; rest.remove_prefix(sizeof size + size)) {
    std::memcpy(&size, rest.data(), sizeof size);
    if (rest.size() - sizeof size < size) break;
    parts_.emplace_back(rest.substr(sizeof size, size));
    if (parts_.size() == 3) write_document();
  }
  pending_.erase(0, pending_.size() - rest.size());
}

void Output::commit() {
  if (!file_) return folder_->commit();
  if (encoder_) file_->write(encoder_->convert({}, true).bytes);
  file_->commit();
}

void Output::write_document() {
  std::string name = parts_[0];
  ++count_;
  while (folder_->has(name + ".txt") || folder_->has(name + ".ann"))
    name += fmt::format("-{}", count_);
  folder_->write(name + ".txt", parts_[1]);
  if (!parts_[2].empty()) folder_->write(name + ".ann", parts_[2].erase(parts_[2].size() - 1));
  parts_.clear();
}

}  // namespace tagline::core
