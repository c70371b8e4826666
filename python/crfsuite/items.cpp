#include "python/crfsuite/items.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tagline::python {
namespace {

constexpr int max_depth = 100;
constexpr double max_value = 1e15;

bool is_text(PyObject* object) { return PyUnicode_Check(object) || PyBytes_Check(object); }

bool is_mapping(py::handle object) {
  return !PyList_Check(object.ptr()) && !PyTuple_Check(object.ptr()) &&
         py::hasattr(object, "keys") && py::hasattr(object, "items");
}

bool is_nested(py::handle value) {
  PyObject* const raw = value.ptr();
  return PyDict_Check(raw) || PyList_Check(raw) || PyTuple_Check(raw) || PyAnySet_Check(raw) ||
         (PyNumber_Check(raw) == 0 && is_mapping(value));
}

std::string printable(std::string_view name) {
  return py::repr(py::bytes(name).attr("decode")("utf-8", "replace"));
}

}  // namespace

std::string_view text_of(py::handle object, const char* what) {
  PyObject* const raw = object.ptr();
  if (PyUnicode_Check(raw)) {
    if (PyUnicode_IS_COMPACT_ASCII(raw)) {
      return {static_cast<const char*>(PyUnicode_DATA(raw)),
              static_cast<std::size_t>(PyUnicode_GET_LENGTH(raw))};
    }
    Py_ssize_t size = 0;
    const char* const data = PyUnicode_AsUTF8AndSize(raw, &size);
    if (data == nullptr) throw py::error_already_set();
    return {data, static_cast<std::size_t>(size)};
  }
  if (PyBytes_Check(raw)) {
    return {PyBytes_AS_STRING(raw), static_cast<std::size_t>(PyBytes_GET_SIZE(raw))};
  }
  throw py::type_error(fmt::format("expected {} as a str, not {}", what, Py_TYPE(raw)->tp_name));
}

std::uint64_t hash_of(std::string_view name) { return XXH3_64bits(name.data(), name.size()); }

void Items::assign(py::handle sequence) {
  if (!PyList_Check(sequence.ptr()) && py::isinstance<Items>(sequence)) {
    *this = sequence.cast<const Items&>();
    return;
  }
  starts_.assign(1, 0);
  attributes_.clear();
  names_size_ = 0;
  prefix_.clear();
  depth_ = 0;
  for (const py::handle item : sequence) {
    if (is_text(item.ptr())) {
      throw py::value_error(
          fmt::format("item {} is a string; expected a sequence with a dict or a list of features "
                      "for each item",
                      size()));
    }
    add_item(item);
    starts_.push_back(attributes_.size());
  }
}

void Items::add_item(py::handle item) {
  if (PyDict_Check(item.ptr())) {
    PyObject* key = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t at = 0; PyDict_Next(item.ptr(), &at, &key, &value) != 0;) add_entry(key, value);
  } else if (is_mapping(item)) {
    add_item(py::dict(py::reinterpret_borrow<py::object>(item)));
  } else {
    for (const py::handle name : item) add(text_of(name, "a feature"), nullptr, 1);
  }
}

void Items::add_entry(py::handle key, py::handle value) {
  const std::string_view name = text_of(key, "a feature's key");
  PyObject* const raw = value.ptr();
  if (is_text(raw)) {
    const std::string_view rest = text_of(value, "a value");
    return add(name, &rest, 1);
  }
  if (PyBool_Check(raw)) return add(name, nullptr, raw == Py_True ? 1 : 0);

  // Python code may run from here on, and may take these out of their dict.
  const auto held_key = py::reinterpret_borrow<py::object>(key);
  const auto held = py::reinterpret_borrow<py::object>(value);
  if (is_nested(held)) {
    if (++depth_ > max_depth) throw py::value_error("the features are nested without end");
    const std::size_t outer = prefix_.size();
    prefix_.append(name) += ':';
    add_item(held);
    prefix_.resize(outer);
    --depth_;
    return;
  }
  const double number = PyFloat_AsDouble(raw);
  if (number == -1 && PyErr_Occurred() != nullptr) {
    if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw py::error_already_set();
    PyErr_Clear();
    throw py::type_error(
        fmt::format("item {}: the feature {} is {}; expected a str, a number, a list or a dict",
                    size(), printable(name), Py_TYPE(raw)->tp_name));
  }
  if (!(std::abs(number) < max_value)) {
    throw py::value_error(fmt::format("item {}: the feature {} is {}; expected a number below {:g}",
                                      size(), printable(name), number, max_value));
  }
  add(name, nullptr, number);
}

void Items::add(std::string_view key, const std::string_view* rest, double value) {
  const std::size_t size = prefix_.size() + key.size() + (rest != nullptr ? 1 + rest->size() : 0);
  if (names_size_ + size >= names_.size()) {
    if (names_size_ + size > INT32_MAX)
      throw py::value_error("a sequence's features are over 2 GB");
    names_.resize(2 * (names_size_ + size) + 1);
  }
  char* const start = names_.data() + names_size_;
  char* end = std::ranges::copy(key, std::ranges::copy(prefix_, start).out).out;
  if (rest != nullptr) {
    *end++ = ':';
    std::ranges::copy(*rest, end);
  }
  // CRFsuite's names end at a NUL.
  const std::string_view name(start, strnlen(start, size));
  attributes_.push_back({hash_of(name), value, static_cast<std::uint32_t>(names_size_),
                         static_cast<std::uint32_t>(name.size())});
  names_size_ += name.size();
}

}  // namespace tagline::python
