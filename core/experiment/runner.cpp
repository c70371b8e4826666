#include "core/experiment/runner.hpp"

#include <algorithm>
#include <atomic>

#include "core/base/hash.hpp"
#include "core/base/stopwatch.hpp"
#include "core/experiment/summary.hpp"

namespace tagline::core::experiment {
namespace {

// A piece of work for one arm. A round is a seed and a fold: for each seed in turn, each fold.
struct Job {
  std::size_t arm = 0;
  std::size_t setting = 0;
  std::size_t round = 0;
  double share = 1;
  bool is_trial = false;
};

class Runner {
 public:
  Runner(const Experiment& experiment, const Fixture& fixture, const Context& context)
      : arms_(experiment.arms),
        design_(experiment.design),
        fixture_(fixture),
        context_(context),
        folds_(std::max<std::size_t>(design_.folds, 1)),
        rounds_(design_.seeds.size() * folds_),
        results_{design_, fixture.provenance.platform()} {
    for (const Arm& arm : arms_) {
      auto& keys = setting_keys_.emplace_back();
      for (const Setting& setting : arm.settings)
        keys.push_back(fixture.provenance.key_of(setting));
      choices_.emplace_back(rounds_);
      results_.arms.push_back({.variant = arm.variant,
                               .corpus = arm.corpus,
                               .language = arm.settings[0].pipeline.at("language").text,
                               .curve = std::vector<Summary>(design_.curve.size())});
    }
  }

  Results run() {
    check();
    choose();
    score();
    resample();
    return std::move(results_);
  }

 private:
  void check() {
    std::vector<Job> jobs;
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      for (std::size_t setting = 0; setting < arms_[arm].settings.size(); ++setting) {
        jobs.push_back({arm, setting});
        if (has_grid(arm)) jobs.push_back({.arm = arm, .setting = setting, .is_trial = true});
      }
    }
    std::vector<Outline> outlines(jobs.size());
    in_parallel("checking", jobs, [&](const Job& job, std::size_t i) {
      outlines[i] = cached<Outline>(key_of("check", job, join(design_.metrics)), [&] {
        return check_setting(setting_of(job), division_of(job), fixture_);
      });
    });
    check_names("layers", outlines, &Outline::layers);
    check_names("metrics", outlines, &Outline::metrics);
  }

  void check_names(std::string_view key, const std::vector<Outline>& outlines,
                   Names Outline::* offered) const {
    const Node* asked = design_.file.find(key);
    if (asked == nullptr) return;
    Names known;
    for (const Outline& outline : outlines) {
      for (const auto& name : outline.*offered) {
        if (!contains(known, name)) known.push_back(name);
      }
    }
    for (const Node& name : asked->as_list()) name.as_choice(known);
  }

  void choose() {
    // Rounds are outermost here and below, so that threads seldom wait for the same stage.
    std::vector<Job> jobs;
    for (std::size_t round = 0; round < rounds_; ++round) {
      for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
        for (std::size_t at = 0; has_grid(arm) && at < arms_[arm].settings.size(); ++at) {
          jobs.push_back({.arm = arm, .setting = at, .round = round, .is_trial = true});
        }
      }
    }
    std::vector<Verdict> verdicts(jobs.size());
    in_parallel("choosing settings", jobs, [&](const Job& job, std::size_t i) {
      verdicts[i] = cached<Verdict>(key_of("trial", job, join(design_.metrics)),
                                    [&] { return announced(job, run_trial); });
    });
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      std::vector<Verdict> own;
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (jobs[i].arm == arm) own.push_back(verdicts[i]);
      }
      if (has_grid(arm)) choose_for(arm, own);
    }
  }

  // `verdicts` has each setting for each round in turn. The first of equals wins.
  void choose_for(std::size_t arm, const std::vector<Verdict>& verdicts) {
    const std::size_t count = arms_[arm].settings.size();
    std::vector<Trial>& trials = results_.arms[arm].trials;
    std::vector<double> means(count);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      means[i % count] += verdicts[i].score / static_cast<double>(rounds_);
    }
    for (std::size_t i = 0; i < count; ++i) {
      trials.push_back(
          {arms_[arm].settings[i].label, {verdicts[i].layer, verdicts[i].metric, means[i]}});
    }
    for (std::size_t round = 0; round < rounds_; ++round) {
      // One fold's test sentences are in another's trials, so each fold must choose alone.
      const auto own = std::span(verdicts).subspan(round * count, count);
      choices_[arm][round] = design_.folds > 0
                                 ? std::ranges::max_element(own, {}, &Verdict::score) - own.begin()
                                 : std::ranges::max_element(means) - means.begin();
      ++trials[choices_[arm][round]].chosen;
    }
  }

  // The outcomes stay on disk, so memory does not grow with the number of cells.
  void score() {
    std::vector<Job> jobs;
    for (std::size_t round = 0; round < rounds_; ++round) {
      for (const Job& point : points()) {
        const Job job = cell_of(point.arm, round, point.share);
        if (!fixture_.cache.has(key_of("cell", job))) jobs.push_back(job);
      }
    }
    const std::size_t total = rounds_ * points().size();
    context_.note(fmt::format("{} of {} cells are in the cache", total - jobs.size(), total));
    in_parallel("training", jobs, [&](const Job& job, std::size_t /*i*/) { outcome_of(job); });
  }

  void resample() {
    in_parallel("resampling", points(), [&](const Job& point, std::size_t /*i*/) {
      ArmResult& result = results_.arms[point.arm];
      const auto step = std::ranges::find(design_.curve, point.share) - design_.curve.begin();
      (point.share < 1 ? result.curve[step] : result.summary) = summary_of(point);
    });
    for (ArmResult& result : results_.arms) {
      result.is_cached = !std::ranges::all_of(
          result.summary.cost.sources, [&](const auto& key) { return fixture_.cache.is_new(key); });
      for (const LayerSummary& layer : result.summary.layers) {
        if (!layer.is_unpaired) continue;
        context_.warn(fmt::format(
            "variant '{}' scores '{}' of '{}' on other sentences than the baseline, so it has no p",
            result.variant, layer.layer, result.corpus));
      }
    }
  }

  Summary summary_of(const Job& point) const {
    std::vector<Job> own;
    std::vector<Job> baseline;
    std::string parts = std::to_string(design_.resamples);
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      const bool is_baseline = point.share == 1 && arms_[arm].variant == design_.baseline &&
                               arms_[arm].corpus == arms_[point.arm].corpus;
      for (std::size_t round = 0; round < rounds_ && (arm == point.arm || is_baseline); ++round) {
        const Job job = cell_of(arm, round, point.share);
        (arm == point.arm ? own : baseline).push_back(job);
        parts += key_of(arm == point.arm ? "own" : "baseline", job);
      }
    }
    return cached<Summary>("summary-" + fingerprint(parts), [&] {
      return summarise(outcomes_of(own), outcomes_of(baseline), fixture_);
    });
  }

  Outcomes outcomes_of(const std::vector<Job>& jobs) const {
    Outcomes outcomes{jobs.empty() ? nullptr : &setting_of(jobs[0])};
    for (const Job& job : jobs) outcomes.cells.push_back(outcome_of(job));
    return outcomes;
  }

  Outcome outcome_of(const Job& job) const {
    const std::string key = key_of("cell", job);
    auto outcome = cached<Outcome>(key, [&] { return announced(job, run_cell); });
    outcome.cost.sources.push_back(key);
    return outcome;
  }

  // Each arm at each share of the data.
  std::vector<Job> points() const {
    std::vector<Job> all;
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      all.push_back({arm});
      for (const double share : design_.curve) all.push_back({.arm = arm, .share = share});
    }
    return all;
  }

  bool has_grid(std::size_t arm) const { return arms_[arm].settings.size() > 1; }
  const Setting& setting_of(const Job& job) const { return arms_[job.arm].settings[job.setting]; }
  Job cell_of(std::size_t arm, std::size_t round, double share) const {
    return {arm, choices_[arm][round], round, share};
  }

  Division division_of(const Job& job) const {
    return {.seed = design_.seeds[job.round / folds_],
            .folds = design_.folds,
            .fold = static_cast<std::uint32_t>(job.round % folds_),
            .share = job.share,
            .is_trial = job.is_trial,
            .drops_leaked = arms_[job.arm].drops_leaked};
  }

  std::string key_of(const std::string& kind, const Job& job, std::string_view more = {}) const {
    const auto [seed, folds, fold, share, is_trial, drops_leaked] = division_of(job);
    return kind + "-" +
           fingerprint(fmt::format("{} {} {} {} {} {} {} [{}] {}",
                                   setting_keys_[job.arm][job.setting], seed, folds, fold, share,
                                   is_trial, drops_leaked, join(design_.layers), more));
  }

  template <class Record, class Make>
  Record cached(const std::string& key, const Make& make) const {
    return decode<Record>(
        fixture_.cache.get(key, [&] { return Cache::Sections{encode<Record>(make())}; }).at(0));
  }

  template <class Record>
  Record announced(const Job& job,
                   Record (*work)(const Setting&, const Division&, const Fixture&)) const {
    const Division division = division_of(job);
    const Stopwatch stopwatch;
    Record record = work(setting_of(job), division, fixture_);
    std::string name = fmt::format("{} on {}, seed {}", arms_[job.arm].variant,
                                   arms_[job.arm].corpus, division.seed);
    if (design_.folds > 0) name += fmt::format(", fold {}", division.fold + 1);
    if (job.share < 1) name += fmt::format(", {:g}% of the data", 100 * job.share);
    if (job.is_trial) name += ", trying " + setting_of(job).label;
    context_.note(fmt::format("{}: {:.1f} s", name, stopwatch.seconds()));
    return record;
  }

  // After a failure, jobs that have not begun are passed over.
  void in_parallel(std::string_view task, const std::vector<Job>& jobs,
                   const std::function<void(const Job&, std::size_t)>& work) const {
    std::atomic<std::uint64_t> done = 0;
    std::atomic<bool> has_failed = false;
    context_.workers().parallel_for(static_cast<std::uint32_t>(jobs.size()), [&](std::uint32_t i) {
      if (has_failed) return;
      try {
        work(jobs[i], i);
      } catch (const Failure& failure) {
        has_failed = true;
        throw arms_[jobs[i].arm].blame(failure);
      }
      context_.progress({task, ++done, jobs.size()});
    });
  }

  const std::vector<Arm>& arms_;
  const Design& design_;
  const Fixture& fixture_;
  const Context& context_;
  std::size_t folds_;
  std::size_t rounds_;
  std::vector<Names> setting_keys_;                // for each arm
  std::vector<std::vector<std::size_t>> choices_;  // for each arm, the setting of each round
  Results results_;
};

}  // namespace

Results run(const Experiment& experiment, const Provenance& provenance, Cache& cache,
            const Plugins& plugins, const Context& context) {
  // Cells run at once, so the notes and progress of their stages would be a jumble.
  const Context quiet(context, {.warn = context.warner()});
  const Fixture fixture{experiment.design, provenance, plugins, cache, quiet};
  return Runner(experiment, fixture, context).run();
}

}  // namespace tagline::core::experiment
