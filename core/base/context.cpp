#include "core/base/context.hpp"

#include <utility>

#include "core/base/hash.hpp"
#include "core/base/printable.hpp"

namespace tagline::core {

Context::Context(std::uint32_t threads, Listener listener)
    : workers_(std::make_shared<const Workers>(threads)), listener_(std::move(listener)) {}

Context::Context(const Context& whole, Listener listener)
    : workers_(whole.workers_), listener_(std::move(listener)) {}

void Context::warn(const std::string& message) const {
  constexpr std::size_t max_remembered = 4096;  // an endless input must not grow the set
  const std::scoped_lock lock(mutex_);
  if (warned_.size() == max_remembered) warned_.clear();
  if (warned_.insert(hash_of(message)).second && listener_.warn) listener_.warn(printable(message));
}

Warn Context::warner() const {
  return [this](const std::string& message) { warn(message); };
}

void Context::note(const std::string& message) const {
  const std::scoped_lock lock(mutex_);
  if (listener_.note) listener_.note(printable(message));
}

void Context::progress(const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  if (listener_.progress) listener_.progress(progress);
}

}  // namespace tagline::core
