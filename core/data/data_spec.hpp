#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/config/node.hpp"
#include "core/formats/read/reader.hpp"

namespace tagline::core {

enum class Split : std::uint8_t { train, dev, test };
inline constexpr std::array all_splits{Split::train, Split::dev, Split::test};
std::string name_of(Split split);

struct DataFile {
  std::string path;
  Place place;
  std::string remedy;  // for the message if it is missing
};

// One entry under a pipeline's `data`, with whatever it takes from the catalogue filled in.
struct DataSpec {
  std::string name;
  Place place;
  std::map<Split, std::vector<DataFile>> files;  // only the splits that it has
  std::optional<Format> format;                  // else each file's ending tells, else conll
  Names columns;                                 // else each file is looked at
  std::string encoding = "UTF-8";
  bool skip_malformed = false;
  bool has_header = false;
  std::optional<OffsetUnit> offsets;
  std::map<std::string, Names> label_names;  // as in ReadOptions
  std::map<std::string, std::string, std::less<>> relabel;
  std::map<std::string, std::string> provides;  // layers, and the columns that stand for them
  Names inputs;                                 // the pipeline's
  Names gold;                                   // the columns that it learns or compares
  bool has_spans = false;                       // in one of those

  bool has(Split split) const { return files.contains(split); }
  // For one of its files, of which the columns `needed` will be used.
  ReadOptions read_options(const std::string& path, const Names& needed) const;
  // The columns that its files offer. It may open one.
  Names offered_columns() const;
  // What `relabel` makes of a span's type, by a tag that may begin it; nothing if that becomes O.
  std::optional<std::string> relabelled_type(const std::string& type) const;
  void check_files_exist() const;
};

DataSpec parse_data_spec(const Node& entry);

// The entry as a model keeps it: its own paths absolute, a corpus still by name.
Node resolve_data_entry(const Node& entry);

}  // namespace tagline::core
