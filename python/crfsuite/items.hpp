// A sequence's features in python-crfsuite's forms, flattened to named attributes with values.
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::python {

namespace py = pybind11;

// The text of a str or of bytes. It lives as long as the object does.
std::string_view text_of(py::handle object, const char* what);
std::uint64_t hash_of(std::string_view name);

class Items {
 public:
  struct Attribute {
    std::uint64_t hash;
    double value;
    std::uint32_t start;  // of its name
    std::uint32_t size;
  };

  // Each item is a dict, or a list of names. In a dict, a number or a bool is the key's value; a
  // string, a list or a dict gives attributes named "key:...".
  void assign(py::handle sequence);

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Attribute> all() const { return attributes_; }
  std::span<const Attribute> operator[](std::size_t item) const {
    return all().subspan(starts_[item], starts_[item + 1] - starts_[item]);
  }
  std::string_view name(const Attribute& attribute) const {
    return {names_.data() + attribute.start, attribute.size};
  }

 private:
  void add_item(py::handle item);
  void add_entry(py::handle key, py::handle value);
  void add(std::string_view key, const std::string_view* rest, double value);

  std::vector<std::size_t> starts_{0};
  std::vector<Attribute> attributes_;
  std::vector<char> names_;
  std::size_t names_size_ = 0;  // the part that is in use
  std::string prefix_;          // the keys of the dicts around the one in hand
  int depth_ = 0;
};

}  // namespace tagline::python
