// The functions of abi.h, for any plugin that is written in Python.
#pragma once

#include <tagline/abi.h>

#include <deque>
#include <string>
#include <vector>

#include "python/plugins/interpreter.hpp"

namespace tagline::python {

// Made with the lock held, from a Definition of tagline/_plugins/definition.py.
class Declaration : public tagline_plugin {
 public:
  Declaration(Shared finder, const py::object& definition);
  Declaration(const Declaration&) = delete;
  Declaration& operator=(const Declaration&) = delete;

  py::handle finder() const { return *finder_; }
  py::handle definition() const { return *definition_; }

 private:
  // Null for None.
  const char* keep(py::handle text);

  Shared finder_;
  Shared definition_;
  std::deque<std::string> texts_;
  std::deque<tagline_option> options_;
  std::vector<const tagline_option*> pointers_;
};

}  // namespace tagline::python
