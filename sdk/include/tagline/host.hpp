#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <string_view>
#include <tagline/error.hpp>
#include <tagline/layer.hpp>
#include <tagline/option.hpp>
#include <vector>

namespace tagline {

// What the runner lends to a stage, for the length of one call.
class Host {
 public:
  explicit Host(const tagline_host& raw) : raw_(&raw) {}

  // A repeated message is shown once.
  void warn(std::string_view message) const { raw_->warn(raw_->context, to_abi(message)); }

  // Call it about once a pass. It throws when the user has asked to stop.
  void progress(std::uint64_t done, std::uint64_t total, std::string_view measure = {},
                double value = 0) const {
    detail::check(raw_->progress(raw_->context, done, total, to_abi(measure), value));
  }

  // Results must not depend on it: split work into a fixed number of tasks and merge them in order.
  std::uint32_t thread_count() const { return raw_->thread_count; }

  // Calls task(i) for each i below `count`, in parallel, and rethrows the first task's exception.
  template <class Task>
  void parallel_for(std::uint32_t count, const Task& task) const {
    struct State {
      const Task* task;
      std::vector<std::exception_ptr> failures;
    } state{&task, std::vector<std::exception_ptr>(count)};
    const auto call = [](void* opaque, std::uint32_t index) {
      auto& shared = *static_cast<State*>(opaque);
      try {
        (*shared.task)(index);
      } catch (...) {
        shared.failures[index] = std::current_exception();
      }
    };
    raw_->parallel_for(raw_->context, count, call, &state);
    for (const auto& failure : state.failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }

  // While training: calls line(text, number) for each line. The host deals with gzip, line ends and
  // bad UTF-8.
  template <class Line>
  void read_lines(const Path& path, const Line& line) const {
    read_with(raw_->read_lines, path, line);
  }

  // The same for a table of words that a program wrote, such as word vectors. A line whose word is
  // cut off in mid-character is left out, and the user is told how many were.
  template <class Line>
  void read_whole_lines(const Path& path, const Line& line) const {
    const bool is_offered = raw_->size > offsetof(tagline_host, read_whole_lines);
    read_with(is_offered ? raw_->read_whole_lines : raw_->read_lines, path, line);
  }

  // While training: the words of each text as one sequence, split and normalised as the pipeline's
  // input will be. Valid until the next call.
  Layer tokenize(std::span<const std::string_view> texts) const {
    std::vector<tagline_string> raw_texts;
    raw_texts.reserve(texts.size());
    for (const auto text : texts) raw_texts.push_back(to_abi(text));
    const tagline_layer* words = nullptr;
    detail::check(raw_->tokenize(raw_->context, static_cast<std::uint32_t>(texts.size()),
                                 raw_texts.data(), &words));
    return Layer(*words);
  }

 private:
  template <class Line>
  void read_with(decltype(tagline_host::read_lines) read, const Path& path,
                 const Line& line) const {
    struct State {
      const Line* line;
      std::exception_ptr failure;
    } state{&line, nullptr};
    const auto call = [](void* opaque, tagline_string text, std::uint64_t number) {
      auto& shared = *static_cast<State*>(opaque);
      try {
        (*shared.line)(from_abi(text), number);
        return tagline_status{TAGLINE_OK};
      } catch (...) {
        shared.failure = std::current_exception();
        return tagline_status{TAGLINE_FAILED};
      }
    };
    const tagline_status status = read(raw_->context, to_abi(path.name), call, &state);
    if (state.failure) std::rethrow_exception(state.failure);
    detail::check(status);
  }

  const tagline_host* raw_;
};

}  // namespace tagline
