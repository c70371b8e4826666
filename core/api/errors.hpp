// Only runner::Error leaves the library, apart from what the caller's own functions throw.
#pragma once

#include <exception>
#include <functional>
#include <new>
#include <tagline/runner.hpp>

#include "core/base/printable.hpp"

namespace tagline::runner {

// Carries a caller's exception through the runner, which might take it for one of its own.
struct CallersException {
  std::exception_ptr thrown;
};

template <class Argument>
void call_back(const std::function<void(const Argument&)>& function, const Argument& argument) {
  try {
    if (function) function(argument);
  } catch (...) {
    throw CallersException{std::current_exception()};
  }
}

template <class Body>
auto with_public_errors(const Body& body) {
  try {
    return body();
  } catch (const CallersException& exception) {
    std::rethrow_exception(exception.thrown);
  } catch (const InputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    std::throw_with_nested(Error(core::printable(failure.what())));
  }
}

}  // namespace tagline::runner
