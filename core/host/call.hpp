#pragma once

#include <tagline/abi.h>

#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/context.hpp"
#include "core/base/suggest.hpp"
#include "core/batch/layers.hpp"

namespace tagline::core {

class HostedStage;

// Tokenizes and normalises texts, one sequence a text.
using Tokenize = std::function<LayerPtr(std::span<const std::string_view>)>;

// One call into a plugin: lends it the host's services, and keeps exceptions on this side of the
// boundary until the plugin has returned.
class Call {
 public:
  // Only a call with a `task`, which names it in progress reports, may use the thread pool.
  Call(const HostedStage& stage, const Context& context, std::string task = {},
       Tokenize tokenize = {});

  const tagline_host* host() const { return &host_; }

  const std::vector<std::string_view>& marked_names() const { return marked_names_; }

  // Throws if the plugin, or anything that it asked of the host, has failed.
  void finish(tagline_status status) const;
  // The plugin has broken the ABI's contract.
  Failure fault(std::string_view what) const;

  // Runs the body of a function that the plugin has called.
  template <class Body>
  tagline_status guard(const Body& body) noexcept {
    try {
      body();
      return TAGLINE_OK;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      return TAGLINE_FAILED;
    }
  }

 private:
  struct Services;

  const HostedStage* stage_;
  const Context* context_;
  std::string task_;
  Tokenize tokenize_;
  LayerPtr tokenized_;
  std::vector<std::string_view> marked_names_;
  tagline_host host_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

// A function that a plugin can call through a C pointer and its `context`.
template <class Body>
struct Callback {
  Call* call;
  Body body;

  template <class... Arguments>
  static tagline_status invoke(void* context, Arguments... arguments) {
    auto& self = *static_cast<Callback*>(context);
    return self.call->guard([&] { self.body(arguments...); });
  }
};
template <class Body>
Callback(Call*, Body) -> Callback<Body>;

std::vector<tagline_string> abi_strings(const auto& texts) { return transformed(texts, to_abi); }

}  // namespace tagline::core
