// A stage's options: from YAML, through the plugin's declaration, to the values that it reads.
#pragma once

#include <boost/core/noncopyable.hpp>
#include <deque>
#include <vector>

#include "core/config/node.hpp"
#include "core/host/library.hpp"

namespace tagline::core {

// All that a stage's mapping may hold besides `use`: the keys that the runner reads because of the
// plugin's abilities, such as `learn`, and then the plugin's options.
std::vector<const tagline_option*> stage_keys(const Plugin& plugin);

// Checks a stage's mapping and returns just its options, complete: defaults filled in, paths made
// absolute and small files read in. A model keeps this form, so a later change of default cannot
// alter it.
Node resolve_options(const Plugin& plugin, const Node& stage);

Node default_of(const Plugin& plugin, const tagline_option& option);

// What a plugin is given for a value of TAGLINE_OPTION_OR_FOLDER.
std::string folder_or_name(const Node& value);

// Fails if a file that training will read is not there.
// Returns their paths.
Names check_option_files(const Plugin& plugin, const Node& resolved);

// "integer", "list of paths", "a | b"
std::string describe_type(const tagline_option& option);

// Resolved options, as the ABI shows them.
class OptionValues : boost::noncopyable {
 public:
  OptionValues(const Plugin& plugin, Node resolved);

  const tagline_value* const* raw() const { return top_.data(); }
  // Null unless `value` is one of these and the user wrote it.
  const Place* place_of(const tagline_value* value) const;

 private:
  struct Entry {
    tagline_value value;
    const Node* node;
    std::vector<const tagline_value*> items;
    std::string folder;
  };

  const tagline_value* add(const tagline_option& option, const Node& node, bool is_collection);

  Node resolved_;
  std::deque<Entry> entries_;
  std::vector<const tagline_value*> top_;
};

}  // namespace tagline::core
