// Plugins that are written in Python. tagline/_plugins is the other half.
#pragma once

#include <pybind11/pybind11.h>

#include <exception>
#include <memory>

#include "core/host/provider.hpp"

namespace tagline::python {

// `finder` is a Finder of tagline/_plugins/finder.py.
std::shared_ptr<core::PluginProvider> make_provider(pybind11::object finder);

// Makes `error` Python's current exception. If a plugin's exception led to `failure`, that is its
// cause, or takes its place if it is such as KeyboardInterrupt.
void raise_with_cause(const pybind11::object& error, const std::exception& failure);

// Adds `run_command_line`.
void bind_command_line(pybind11::module_& module);

}  // namespace tagline::python
