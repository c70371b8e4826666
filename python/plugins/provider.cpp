#include "python/plugins/provider.hpp"

#include <pybind11/stl.h>

#include <map>

#include "python/command_line.hpp"
#include "python/plugins/stage.hpp"

namespace tagline::python {
namespace {

class PythonProvider final : public core::PluginProvider {
 public:
  explicit PythonProvider(py::object finder) : finder_(std::move(finder)) {}

  std::vector<core::ProvidedPlugin> open(const std::string& path) override {
    return with_gil([&] {
      return transformed(py::list(call(*finder_, "open", py::bytes(path))),
                         [&](py::handle definition) { return provide(definition); });
    });
  }

  std::optional<core::ProvidedPlugin> find(const std::string& name) override {
    return with_gil([&] {
      const py::object definition = call(*finder_, "find", py::bytes(name));
      return definition.is_none() ? std::nullopt : std::optional(provide(definition));
    });
  }

  std::vector<std::string> names() override { return ask("names"); }
  std::vector<std::string> load_all() override { return ask("load_all"); }

  std::string exported(const std::string& name,
                       const std::vector<std::string>& arguments) override {
    return with_gil(
        [&] { return call(*finder_, "exported", name, py::cast(arguments)).cast<std::string>(); });
  }

 private:
  using Texts = std::vector<std::string>;

  Texts ask(const char* method) const {
    return with_gil([&] { return call(*finder_, method).cast<Texts>(); });
  }

  core::ProvidedPlugin provide(py::handle definition) {
    // The runner takes two declarations of one name for a clash, and a file may be named twice.
    auto& declaration = declarations_[definition.ptr()];
    if (!declaration) {
      declaration =
          std::make_shared<Declaration>(finder_, py::reinterpret_borrow<py::object>(definition));
    }
    auto [path, files] = call(*finder_, "locate", definition).cast<std::pair<std::string, Texts>>();
    return {declaration, "Python", std::move(path), std::move(files)};
  }

  Shared finder_;
  std::map<PyObject*, std::shared_ptr<const Declaration>> declarations_;
};

// Null if no Python exception led to it.
py::object origin_of(const std::exception& failure) {
  if (const auto* own = dynamic_cast<const PythonError*>(&failure)) {
    return py::reinterpret_borrow<py::object>(own->exception());
  }
  const auto* nested = dynamic_cast<const std::nested_exception*>(&failure);
  if (nested == nullptr || !nested->nested_ptr()) return {};
  try {
    nested->rethrow_nested();
  } catch (const std::exception& cause) {
    return origin_of(cause);
  } catch (...) {
    return {};
  }
}

}  // namespace

std::shared_ptr<core::PluginProvider> make_provider(py::object finder) {
  return std::make_shared<PythonProvider>(std::move(finder));
}

void raise_with_cause(const py::object& error, const std::exception& failure) {
  const py::object origin = origin_of(failure);
  const bool interrupts = origin && !py::isinstance(origin, PyExc_Exception);
  if (origin && !interrupts) error.attr("__cause__") = origin;
  const py::object& raised = interrupts ? origin : error;
  py::set_error(py::type::handle_of(raised), raised);
}

void bind_command_line(py::module_& module) {
  module.def("run_command_line", [](const std::vector<std::string>& words, py::object finder) {
    const auto provider = make_provider(std::move(finder));
    return without_gil([&] { return run_command_line(words, provider); });
  });
}

}  // namespace tagline::python
