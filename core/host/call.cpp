#include "core/host/call.hpp"

#include <utility>

#include "core/host/hosted_stage.hpp"
#include "core/host/plugins.hpp"
#include "core/io/byte_source.hpp"
#include "core/io/lines.hpp"

namespace tagline::core {

struct Call::Services {
  static Call& call(void* context) { return *static_cast<Call*>(context); }

  static void fail(void* context, tagline_string message, const tagline_value* culprit) {
    const HostedStage& stage = *call(context).stage_;
    // If the plugin is handling an exception, that is the cause. A binding can give it back.
    call(context).guard([&] {
      std::throw_with_nested(
          stage.place_of(culprit).failure("{}: {}", stage.title(), from_abi(message)));
    });
  }

  static void warn(void* context, tagline_string message) {
    Call& self = call(context);
    self.guard([&] {
      self.context_->warn(fmt::format("{}: {}", self.stage_->title(), from_abi(message)));
    });
  }

  static void mark_names(void* context, tagline_string part) {
    Call& self = call(context);
    self.guard([&] { self.marked_names_.push_back(from_abi(part)); });
  }

  static tagline_status progress(void* context, std::uint64_t done, std::uint64_t total,
                                 tagline_string measure, double value) {
    Call& self = call(context);
    return self.guard(
        [&] { self.context_->progress({self.task_, done, total, from_abi(measure), value}); });
  }

  static void parallel_for(void* context, std::uint32_t count, void (*task)(void*, std::uint32_t),
                           void* state) {
    Call& self = call(context);
    self.guard([&] {
      if (self.host_.thread_count > 1) {
        self.context_->workers().parallel_for(count, [&](std::uint32_t i) { task(state, i); });
      } else {
        for (std::uint32_t i = 0; i < count; ++i) task(state, i);
      }
    });
  }

  // Runs read(take), where take(arguments...) hands the plugin what was read.
  template <class Read, class... Arguments>
  static tagline_status feed(void* context, tagline_status (*take)(void*, Arguments...),
                             void* state, const Read& read) {
    // The plugin gives its own reason for stopping, so this carries none.
    struct Stopped : std::exception {};
    bool has_stopped = false;
    const tagline_status status = call(context).guard([&] {
      if (!call(context).tokenize_)
        throw call(context).fault("it may read files only while it trains");
      try {
        read([&](std::string_view text, auto... rest) {
          if (take(state, to_abi(text), rest...) != TAGLINE_OK) throw Stopped();
        });
      } catch (const Stopped&) {
        has_stopped = true;
      }
    });
    return has_stopped ? TAGLINE_FAILED : status;
  }

  template <bool OnlyWhole>
  static tagline_status read_lines(void* context, tagline_string path,
                                   tagline_status (*line)(void*, tagline_string, std::uint64_t),
                                   void* state) {
    return feed(context, line, state, [&](const auto& each) {
      if (!OnlyWhole) return for_each_line(std::string(from_abi(path)), each);
      for_each_whole_line(std::string(from_abi(path)), each,
                          [&](const std::string& message) { warn(context, to_abi(message)); });
    });
  }

  static tagline_status read_bytes(void* context, tagline_string path,
                                   tagline_status (*part)(void*, tagline_string), void* state) {
    return feed(context, part, state, [&](const auto& each) {
      ByteSource source{std::string(from_abi(path))};
      while (const auto bytes = source.read()) each(*bytes);
    });
  }

  static tagline_status read_exported(void* context, std::uint32_t count,
                                      const tagline_string* words,
                                      tagline_status (*part)(void*, tagline_string), void* state) {
    const HostedStage& stage = *call(context).stage_;
    return feed(context, part, state, [&](const auto& each) {
      if (count == 0) throw call(context).fault("it named no exporter");
      const Names all = transformed(std::span(words, count),
                                    [](auto word) { return std::string(from_abi(word)); });
      const Place place = stage.place_of(nullptr);
      if (stage.plugin().provider() == nullptr) {
        throw place.failure("{}: its training needs '{}', which is in Python, so {}", stage.title(),
                            all[0], use_python_command);
      }
      std::string bytes;
      try {
        bytes = stage.plugin().provider()->exported(all[0], {all.begin() + 1, all.end()});
      } catch (const std::exception& error) {
        std::throw_with_nested(place.failure("{}: {}", stage.title(), error.what()));
      }
      each(bytes);
    });
  }

  static tagline_status tokenize(void* context, std::uint32_t count, const tagline_string* texts,
                                 const tagline_layer** words) {
    Call& self = call(context);
    return self.guard([&] {
      if (!self.tokenize_) throw self.fault("it may ask for tokenizing only while it trains");
      self.tokenized_ = self.tokenize_(transformed(std::span(texts, count), from_abi));
      *words = &self.tokenized_->get().raw();
    });
  }
};

Call::Call(const HostedStage& stage, const Context& context, std::string task, Tokenize tokenize)
    : stage_(&stage),
      context_(&context),
      task_(std::move(task)),
      tokenize_(std::move(tokenize)),
      host_{.size = sizeof(tagline_host),
            .thread_count = task_.empty() ? 1 : context.workers().size(),
            .context = this,
            .fail = Services::fail,
            .warn = Services::warn,
            .progress = Services::progress,
            .parallel_for = Services::parallel_for,
            .read_lines = Services::read_lines<false>,
            .tokenize = Services::tokenize,
            .read_whole_lines = Services::read_lines<true>,
            .mark_names = Services::mark_names,
            .read_bytes = Services::read_bytes,
            .read_exported = Services::read_exported} {}

void Call::finish(tagline_status status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status != TAGLINE_OK) throw fault("it failed without giving a reason");
}

Failure Call::fault(std::string_view what) const {
  return {"{}: the plugin {} is faulty: {}", stage_->title(), stage_->plugin().path(), what};
}

}  // namespace tagline::core
