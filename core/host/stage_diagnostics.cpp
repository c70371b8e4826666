// What evaluators and inspections report.
#include "core/host/stage_batch.hpp"

namespace tagline::core {
namespace {

// Runs `ask`, which calls the plugin with a report to fill.
template <class Ask>
Diagnostics collect(Call& call, const Ask& ask) {
  struct Collector {
    Call* call;
    Diagnostics diagnostics;
  } collector{&call, {}};
  tagline_report report{.size = sizeof report, .context = &collector};
  report.text = [](void* context, tagline_string text) {
    auto& self = *static_cast<Collector*>(context);
    self.call->guard([&] { self.diagnostics.text.append(from_abi(text)); });
  };
  report.number = [](void* context, std::uint32_t depth, const tagline_string* path, double value) {
    auto& self = *static_cast<Collector*>(context);
    self.call->guard([&] {
      if (depth == 0) throw self.call->fault("it reported a number with no name");
      auto& number = self.diagnostics.numbers.emplace_back(Diagnostics::Number{.value = value});
      for (const auto key : std::span(path, depth)) number.path.emplace_back(from_abi(key));
    });
  };
  call.finish(ask(&report));
  return std::move(collector.diagnostics);
}

}  // namespace

LayerPtr HostedStage::count(const LayerPtr& gold, const LayerPtr& predicted,
                            std::span<const std::uint8_t> known, const Context& context) const {
  Call call(*this, context);
  const Port port{"counts", Kind::values, TAGLINE_ROWS_OF_VIEW};
  const std::uint8_t wanted = TAGLINE_WANT_SCORES;
  Receiver receiver(call, {&port, 1}, {&wanted, 1}, gold->view(), nullptr);
  const tagline_comparison comparison{sizeof comparison, &gold->get().raw(),
                                      &predicted->get().raw(),
                                      known.empty() ? nullptr : known.data()};
  call.finish(
      plugin_.evaluator()->count(instance_.get(), call.host(), &comparison, receiver.raw()));
  return receiver.take()[0];
}

Diagnostics HostedStage::summarise(Layer counts, std::span<const double> sums, bool brief,
                                   const Context& context) const {
  Call call(*this, context);
  return collect(call, [&](const tagline_report* report) {
    return plugin_.evaluator()->summarise(instance_.get(), call.host(), &counts.raw().dictionary,
                                          sums.data(), brief ? 1 : 0, report);
  });
}

Diagnostics HostedStage::inspect(std::uint32_t top, const Context& context) const {
  if (plugin_.inspector() == nullptr) return {};
  Call call(*this, context);
  return collect(call, [&](const tagline_report* report) {
    return plugin_.inspector()->inspect(instance_.get(), call.host(), top, report);
  });
}

Diagnostics HostedStage::explain(const LayerSet& layers, Layer words, std::uint32_t top,
                                 const Context& context) const {
  if (plugin_.inspector() == nullptr || plugin_.inspector()->explain == nullptr) return {};
  Call call(*this, context);
  const BatchOf batch(*this, layers, TAGLINE_READ_FOR_SCORES);
  return collect(call, [&](const tagline_report* report) {
    return plugin_.inspector()->explain(instance_.get(), call.host(), batch.raw(), &words.raw(),
                                        top, report);
  });
}

std::vector<double> sum_counts(Layer counts) {
  std::vector<double> sums(counts.dictionary().size());
  for (const auto sentence : counts.view().sequences()) {
    for (const auto item : counts.items(sentence)) sums[counts.symbol(item)] += counts.value(item);
  }
  return sums;
}

}  // namespace tagline::core
