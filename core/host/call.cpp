#include "core/host/call.hpp"

#include <utility>

#include "core/host/hosted_stage.hpp"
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

  template <bool OnlyWhole>
  static tagline_status read_lines(void* context, tagline_string path,
                                   tagline_status (*line)(void*, tagline_string, std::uint64_t),
                                   void* state) {
    // The plugin gives its own reason for stopping, so this carries none.
    struct Stopped : std::exception {};
    bool has_stopped = false;
    const tagline_status status = call(context).guard([&] {
      if (!call(context).tokenize_)
        throw call(context).fault("it may read files only while it trains");
      const auto each = [&](std::string_view text, std::uint64_t number) {
        if (line(state, to_abi(text), number) != TAGLINE_OK) throw Stopped();
      };
      try {
        if (OnlyWhole) {
          for_each_whole_line(std::string(from_abi(path)), each,
                              [&](const std::string& message) { warn(context, to_abi(message)); });
        } else {
          for_each_line(std::string(from_abi(path)), each);
        }
      } catch (const Stopped&) {
        has_stopped = true;
      }
    });
    return has_stopped ? TAGLINE_FAILED : status;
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
            .mark_names = Services::mark_names} {}

void Call::finish(tagline_status status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status != TAGLINE_OK) throw fault("it failed without giving a reason");
}

Failure Call::fault(std::string_view what) const {
  return {"{}: the plugin {} is faulty: {}", stage_->title(), stage_->plugin().path(), what};
}

}  // namespace tagline::core
