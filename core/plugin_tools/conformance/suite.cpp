#include "core/plugin_tools/conformance/suite.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <latch>
#include <random>

#include "core/plugin_tools/conformance/isolate.hpp"
#include "core/plugin_tools/conformance/sample_stage.hpp"
#include "core/plugin_tools/conformance/subject.hpp"

namespace tagline::core {
namespace {

// The remark of a check that is about an ability which the plugin lacks.
constexpr std::string_view does_not_apply = "does not apply";

Sample usual_sample() { return small_sample(12, 1); }

bool learns(const Trial& trial) { return trial.open().trainer() != nullptr; }

Subject untrained(const Trial& trial) {
  const Plugin plugin = trial.open();
  return {plugin, sample_stage(plugin, trial.options).setup};
}

Subject ready(const Trial& trial) {
  Subject subject = untrained(trial);
  if (learns(trial)) subject.load(subject.train(1));
  return subject;
}

std::string check_declaration(const Trial& trial) {
  const Plugin plugin = trial.open();
  return fmt::format("{} {}, plugin ABI {}", plugin.name(), plugin.version(),
                     plugin.raw().abi_version);
}

std::string check_options(const Trial& trial) {
  const Plugin plugin = trial.open();
  for (const tagline_option* option : plugin.options()) {
    const auto require = [&](bool holds, std::string_view fault) {
      if (!holds) throw Failure("its option '{}' {}", option->name, fault);
    };
    const std::string_view help = option->help;
    require(!help.empty() && help.find('\n') == std::string_view::npos, "needs one line of help");
    require(option->minimum <= option->maximum, "has a minimum above its maximum");
    require(option->choices == nullptr || option->type == TAGLINE_TYPE_STRING,
            "has choices, but is not a string");
    if (option->default_value != nullptr) default_of(plugin, *option);
  }
  return "";
}

std::string check_creation(const Trial& trial) try {
  const Plugin plugin = trial.open();
  const SampleStage stage = sample_stage(plugin, trial.options);
  const Names keys = stage.entry.keys();
  return keys.empty() ? "" : "with values for " + join(keys);
} catch (const Failure& failure) {
  throw Failure("{}; give options with --set NAME=VALUE", failure.what());
}

std::string check_training(const Trial& trial) {
  if (!learns(trial)) return std::string(does_not_apply);
  const Subject subject = ready(trial);
  return fmt::format("{} bytes", subject.stage().blob()->data.bytes.size());
}

std::string check_repeated_training(const Trial& trial) {
  if (!learns(trial)) return std::string(does_not_apply);
  const Subject subject = untrained(trial);
  const std::string blob = subject.train(1);
  if (subject.train(1) != blob) throw Failure("the same data and seed gave other bytes");
  if (subject.train(2) != blob) throw Failure("two threads gave other bytes than one");
  return "";
}

// Whatever `train` left anywhere but in the blob is lost to a process that did not train.
std::string check_saving(const Trial& trial) {
  if (!learns(trial)) return std::string(does_not_apply);
  const std::string blob = isolate([&] { return untrained(trial).train(1); }, trial.time_limit);
  Subject loaded = untrained(trial);
  loaded.load(blob);
  const Results restored = loaded.results(usual_sample());
  expect_same(ready(trial).results(usual_sample()), restored, "when loaded in another process");
  return "";
}

std::string check_damage(const Trial& trial) {
  if (!learns(trial)) return std::string(does_not_apply);
  const Subject whole = untrained(trial);
  const std::string blob = whole.train(1);
  std::mt19937 random(1);
  for (int attempt = 0; attempt < 100 && !blob.empty(); ++attempt) {
    std::string damaged = blob;
    const std::size_t place = attempt == 0 ? 0 : random() % blob.size();
    damaged[place] = static_cast<char>(random());
    if (attempt % 5 == 0) damaged.resize(place);
    Subject subject(whole.stage().plugin(), whole.stage().setup());
    try {
      subject.load(damaged);
      subject.results(small_sample(2, 1));
    } catch (const Failure&) {
      continue;  // a message is the right answer
    }
  }
  return "";
}

std::string check_empty_batch(const Trial& trial) {
  const Subject subject = ready(trial);
  subject.results({});
  subject.results(Sample(2));
  return "";
}

std::string check_huge_batch(const Trial& trial) {
  ready(trial).results(huge_sample());
  return "";
}

std::string check_running(const Trial& trial) {
  ready(trial).results(usual_sample());
  return "";
}

std::string check_repetition(const Trial& trial) {
  const Subject subject = ready(trial);
  StageScratch scratch;
  const Results first = subject.results(usual_sample(), &scratch);
  subject.results(small_sample(5, 2), &scratch);
  expect_same(first, subject.results(usual_sample(), &scratch), "the second time");
  expect_same(subject.reports(usual_sample()), subject.reports(usual_sample()), "the second time");
  return "";
}

std::string check_batching(const Trial& trial) {
  const Subject subject = ready(trial);
  Results joined;
  for (const SampleDocument& document : usual_sample()) {
    for (const auto& [name, rows] : subject.results({document})) {
      joined[name].insert(joined[name].end(), rows.begin(), rows.end());
    }
  }
  expect_same(subject.results(usual_sample()), joined, "when each document is a batch");
  return "";
}

std::string check_threads(const Trial& trial) {
  const Subject subject = ready(trial);
  const std::array samples{small_sample(30, 3), small_sample(30, 4)};
  const std::array expected{subject.results(samples[0]), subject.results(samples[1])};
  std::latch start(2);
  const auto repeat = [&](std::size_t i) {
    StageScratch scratch;
    start.arrive_and_wait();
    for (int round = 0; round < 50; ++round) {
      expect_same(expected[i], subject.results(samples[i], &scratch), "beside another thread");
    }
  };
  auto other = std::async(std::launch::async, repeat, 1);
  repeat(0);
  other.get();
  return "";
}

// The runner asks only for what will be read, and leaves out optional inputs that nothing writes.
std::string check_partial_use(const Trial& trial) {
  const Subject subject = ready(trial);
  const std::size_t ports = subject.stage().ports().size();
  const std::vector<std::uint8_t> everything(ports, TAGLINE_WANT_SCORES);
  LayerSet layers = subject.layers(usual_sample());
  StageScratch scratch;
  const Results whole = subject.run(layers, everything, false, scratch);
  for (std::size_t port = 0; port < ports; ++port) {
    std::vector<std::uint8_t> wanted(ports, TAGLINE_WANT_NOTHING);
    wanted[port] = TAGLINE_WANT_SYMBOLS;
    expect_same(subject.run(layers, wanted, false, scratch), whole, "when all is wanted");
  }
  const auto& reads = subject.stage().reads();
  std::erase_if(layers.layers, [&](const auto& layer) {
    return !layer.first.starts_with("gold") && std::ranges::all_of(reads, [&](const Read& read) {
      return read.layer != layer.first || read.has(TAGLINE_READ_OPTIONAL);
    });
  });
  subject.run(layers, everything, false, scratch);
  return "";
}

struct Check {
  const char* name;
  std::string (*run)(const Trial&);  // returns a remark, or throws
  bool is_basic = false;             // later checks would only fail alike
};

constexpr std::array checks{Check{"declaration", check_declaration, true},
                            Check{"options", check_options},
                            Check{"creation", check_creation, true},
                            Check{"training", check_training, true},
                            Check{"running", check_running, true},
                            Check{"same training twice", check_repeated_training},
                            Check{"save and load", check_saving},
                            Check{"damaged model", check_damage},
                            Check{"same result twice", check_repetition},
                            Check{"empty batch", check_empty_batch},
                            Check{"huge batch", check_huge_batch},
                            Check{"documents alone", check_batching},
                            Check{"two threads", check_threads},
                            Check{"partial use", check_partial_use}};

}  // namespace

void check_plugin(const Trial& trial, const std::function<void(const Verdict&)>& report) {
  for (const Check& check : checks) {
    Verdict verdict{check.name};
    try {
      verdict.detail = isolate([&] { return check.run(trial); }, trial.time_limit);
      verdict.has_passed = true;
    } catch (const Failure& failure) {
      verdict.detail = failure.what();
    }
    if (verdict.detail != does_not_apply) report(verdict);
    if (check.is_basic && !verdict.has_passed) return;
  }
}

}  // namespace tagline::core
