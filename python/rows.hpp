// A document's parts as rows, whose cells are in the order of the named tuples in _document.py, and
// the two forms that Python takes them in.
#pragma once

#include <pybind11/pybind11.h>

#include <array>
#include <tagline/runner.hpp>
#include <tuple>

namespace tagline::python {

namespace py = pybind11;

template <class Type>
Type checked(PyObject* made) {
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<Type>(made);
}

template <class Range, class Convert>
auto transformed(const Range& items, const Convert& convert) {
  std::vector<decltype(convert(*items.begin()))> all;
  all.reserve(items.size());
  for (const auto& item : items) all.push_back(convert(item));
  return all;
}

// A piece of the document's text.
struct Excerpt {
  std::string_view bytes;
  runner::Range code_points;
};

inline auto token_rows(const runner::Document& document) {
  return transformed(document.tokens(), [](const runner::Token& token) {
    const auto [start, end] = token.code_points;
    return std::tuple(Excerpt{token.text, token.code_points}, start, end);
  });
}

inline auto sentence_rows(const runner::Document& document) {
  const auto tokens = document.tokens();
  return transformed(document.sentences(), [&](runner::Range own) {
    const runner::Token& first = tokens.at(own.begin);
    const runner::Token& last = tokens.at(own.end - 1);
    const Excerpt text{{first.text.begin(), last.text.end()},
                       {first.code_points.begin, last.code_points.end}};
    return std::tuple(text, first.code_points.begin, last.code_points.end, own.begin, own.end);
  });
}

inline auto label_rows(const runner::Document& document, std::string_view layer) {
  return transformed(document.labels(layer), [](const runner::Label& label) {
    return std::tuple(label.name, label.score);
  });
}

inline auto span_rows(const runner::Document& document, std::string_view layer) {
  return transformed(document.spans(layer), [](const runner::Span& span) {
    return std::tuple(Excerpt{span.text, span.code_points}, span.type, span.code_points.begin,
                      span.code_points.end, span.score, span.tokens.begin, span.tokens.end);
  });
}

// Instances of `type`, a named tuple. Excerpts are cut from the caller's own `text`, which may hold
// surrogates that the runner's copy does not.
template <class Row>
py::list named_tuples(const std::vector<Row>& rows, const py::type& type, const py::str& text) {
  const auto make = [&](const Excerpt& excerpt, const auto&... cells) {
    const auto [start, end] = excerpt.code_points;
    const auto piece = checked<py::str>(PyUnicode_Substring(text.ptr(), start, end));
    // tuple.__new__, since a named tuple's own is written in Python.
    return checked<py::object>(
        PyTuple_Type.tp_new(reinterpret_cast<PyTypeObject*>(type.ptr()),
                            py::make_tuple(py::make_tuple(piece, cells...)).ptr(), nullptr));
  };
  py::list all;
  for (const Row& row : rows) {
    const py::object made = std::apply(make, row);
    PyObject_GC_UnTrack(made.ptr());  // strings and numbers make no cycle
    all.append(made);
  }
  return all;
}

// The buffers of one Arrow array with no nulls: of 32-bit numbers, or else of strings.
class ArrowColumn {
 public:
  template <class Number>
    requires(sizeof(Number) == 4)
  void add(Number number) {
    numbers_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void add(const Excerpt& excerpt) { add(excerpt.bytes); }
  void add(std::string_view text) {
    if (numbers_.empty()) add(0);
    add(static_cast<std::int32_t>(bytes_.append(text).size()));
  }

  py::tuple buffers() const { return py::make_tuple(py::bytes(numbers_), py::bytes(bytes_)); }

 private:
  std::string numbers_;  // for strings, their offsets
  std::string bytes_;
};

// A list of rows for each document: the lists' offsets, then a column for each cell of a row.
template <class RowsOf>
py::list arrow_lists(const std::vector<runner::Document>& documents, const RowsOf& rows_of) {
  using Row = typename decltype(rows_of(documents[0]))::value_type;
  std::array<ArrowColumn, 1 + std::tuple_size_v<Row>> columns;
  std::int32_t count = 0;
  columns[0].add(count);
  for (const runner::Document& document : documents) {
    for (const Row& row : rows_of(document)) {
      std::size_t column = 0;
      std::apply([&](const auto&... cells) { (columns[++column].add(cells), ...); }, row);
      ++count;
    }
    columns[0].add(count);
  }
  py::list all;
  for (const ArrowColumn& column : columns) all.append(column.buffers());
  return all;
}

}  // namespace tagline::python
