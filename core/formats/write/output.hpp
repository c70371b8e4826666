#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/output_file.hpp"
#include "core/formats/format.hpp"
#include "core/io/transcoder.hpp"

namespace tagline::core {

// Where a writer's bytes go: to a file, or for brat to a folder with two files for each document.
class Output {
 public:
  Output(const std::string& path, Format format, const std::string& encoding = "UTF-8");

  // For a folder, the bytes are parts, three for each document: its name, text and annotations.
  // The last has one byte more, or is empty if there are to be none.
  static void append_part(std::string_view part, std::string& out);

  void write(std::string_view bytes);
  void commit();

 private:
  void write_document();

  std::optional<OutputFile> file_;
  std::optional<OutputFolder> folder_;
  std::optional<Transcoder> encoder_;  // unless it is UTF-8
  std::string pending_;
  std::vector<std::string> parts_;
  std::size_t count_ = 0;  // of documents, which tells apart those of one name
};

}  // namespace tagline::core
