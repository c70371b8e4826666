// Calling Python from the runner's threads, which hold no interpreter lock.
#pragma once

#include <pybind11/pybind11.h>

#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "python/gil.hpp"
#include "python/rows.hpp"

namespace tagline::python {

// A reference that any thread may copy or drop.
class Shared {
 public:
  Shared() = default;
  explicit Shared(py::object object) : object_(object.release().ptr(), drop) {}

  py::handle operator*() const { return object_.get(); }

 private:
  static void drop(PyObject* object) {
    if (Py_IsInitialized() == 0) return;
    or_sleep_forever([object] {
      const GilLock lock;
      or_sleep_forever([object] { Py_DecRef(object); });
    });
  }

  std::shared_ptr<PyObject> object_;
};

// As `object.method(arguments...)`, but safe while Python exits.
template <class... Arguments>
py::object call(py::handle object, const char* method, Arguments&&... arguments) {
  return call_python(object.attr(method), py::make_tuple(std::forward<Arguments>(arguments)...));
}

// A Python exception on its way through the runner. Its text has the traceback.
class PythonError : public std::runtime_error {
 public:
  explicit PythonError(const py::error_already_set& error)
      : runtime_error(explain(error)), exception_(error.value()) {}

  py::handle exception() const { return *exception_; }

 private:
  static std::string explain(const py::error_already_set& error) {
    if (error.trace()) PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
    return py::bytes(
        call(py::module_::import("tagline._plugins.failures"), "explain", error.value()));
  }

  Shared exception_;
};

// The work must return no Python object, except as a Shared.
template <class Work>
auto with_gil(const Work& work) {
  const GilLock lock;
  try {
    return work();
  } catch (const py::error_already_set& error) {
    throw PythonError(error);
  }
}

}  // namespace tagline::python
