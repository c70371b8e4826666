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
    read_with(raw_->read_lines, line, to_abi(path.name));
  }

  // The same for a table of words that a program wrote, such as word vectors. A line whose word is
  // cut off in mid-character is left out, and the user is told how many were.
  template <class Line>
  void read_whole_lines(const Path& path, const Line& line) const {
    const bool is_offered = raw_->size > offsetof(tagline_host, read_whole_lines);
    read_with(is_offered ? raw_->read_whole_lines : raw_->read_lines, line, to_abi(path.name));
  }

  // While training: calls part(bytes) for each stretch of a file, unpacked if it is gzipped.
  template <class Part>
  void read_bytes(const Path& path, const Part& part) const {
    require(offsetof(tagline_host, read_bytes));
    read_with(raw_->read_bytes, part, to_abi(path.name));
  }

  // The same for a file that a function in Python makes, so that only training needs Python.
  // `words` are the exporter's name, then its arguments.
  template <class Part>
  void read_exported(std::span<const std::string_view> words, const Part& part) const {
    require(offsetof(tagline_host, read_exported));
    read_with(raw_->read_exported, part, static_cast<std::uint32_t>(words.size()),
              abi_strings(words).data());
  }

  // While training: the words of each text as one sequence, split and normalised as the pipeline's
  // input will be. Valid until the next call.
  Layer tokenize(std::span<const std::string_view> texts) const {
    const tagline_layer* words = nullptr;
    detail::check(raw_->tokenize(raw_->context, static_cast<std::uint32_t>(texts.size()),
                                 abi_strings(texts).data(), &words));
    return Layer(*words);
  }

 private:
  static std::vector<tagline_string> abi_strings(std::span<const std::string_view> texts) {
    std::vector<tagline_string> all;
    all.reserve(texts.size());
    for (const auto text : texts) all.push_back(to_abi(text));
    return all;
  }

  void require(std::size_t offset) const {
    if (raw_->size <= offset) throw Error("it needs a later release of tagline");
  }

  template <class Read, class Take, class... Source>
  void read_with(Read read, const Take& take, Source... source) const {
    struct State {
      const Take* take;
      std::exception_ptr failure;
    } state{&take, nullptr};
    const auto status = read(raw_->context, source..., pass_on<State>, &state);
    if (state.failure) std::rethrow_exception(state.failure);
    detail::check(status);
  }
  template <class State, class... Rest>
  static tagline_status pass_on(void* opaque, tagline_string text, Rest... rest) {
    auto& state = *static_cast<State*>(opaque);
    try {
      (*state.take)(from_abi(text), rest...);
      return TAGLINE_OK;
    } catch (...) {
      state.failure = std::current_exception();
      return TAGLINE_FAILED;
    }
  }

  const tagline_host* raw_;
};

}  // namespace tagline
