// Creates a stage, and checks the inputs and outputs that it declares.
#include <algorithm>

#include "core/host/hosted_stage.hpp"

namespace tagline::core {

HostedStage::HostedStage(Plugin plugin, StageSetup setup, const Context& context)
    : plugin_(std::move(plugin)),
      setup_(std::move(setup)),
      options_(plugin_, setup_.options),
      instance_(nullptr, plugin_.raw().destroy) {
  Call call(*this, context);
  struct Wiring {
    HostedStage* stage;
    Call* call;
  } wiring{this, &call};
  const auto inputs = abi_strings(setup_.pipeline_inputs);
  SetupOfPlugin raw{{.size = sizeof(tagline_setup),
                     .input_count = static_cast<std::uint32_t>(inputs.size()),
                     .inputs = inputs.data(),
                     .options = options_.raw(),
                     .name = to_abi(setup_.name),
                     .language = to_abi(setup_.language),
                     .context = &wiring},
                    &plugin_.raw()};
  raw.read = [](void* opaque, tagline_string layer, std::uint32_t kinds, std::uint32_t flags,
                const tagline_value* origin) {
    const Wiring& to = *static_cast<Wiring*>(opaque);
    to.call->guard([&] {
      if (flags >= 2 * TAGLINE_READ_RESTATED) {
        throw to.call->fault("it reads with an unknown flag; it may need a later tagline");
      }
      to.stage->reads_.push_back(
          {std::string(from_abi(layer)), kinds, flags, to.stage->place_of(origin)});
    });
    return static_cast<std::uint32_t>(to.stage->reads_.size() - 1);
  };
  raw.write = [](void* opaque, tagline_string port, std::uint32_t kind, std::uint32_t rows) {
    const Wiring& to = *static_cast<Wiring*>(opaque);
    to.call->guard([&] {
      std::string layer = to.stage->name();
      if (port.size != 0) layer.append(".").append(from_abi(port));
      to.stage->ports_.push_back({std::move(layer), static_cast<Kind>(kind), rows});
    });
    return static_cast<std::uint32_t>(to.stage->ports_.size() - 1);
  };
  void* instance = nullptr;
  const tagline_status status = plugin_.raw().create(call.host(), &raw, &instance);
  if (status == TAGLINE_OK) instance_.reset(instance);
  call.finish(status);
  check_ports(call);
}

void HostedStage::check_ports(const Call& call) const {
  if (plugin_.teacher() != nullptr) {
    if (std::ranges::any_of(ports_, &Port::rows)) {
      throw call.fault("it is a label source, so its layers' rows must follow its view");
    }
  } else if (!ports_.empty() && plugin_.raw().run == nullptr) {
    throw call.fault("it lacks `run`");
  }
  if (plugin_.tokenizer() != nullptr && ports_.size() != 1) {
    throw call.fault("it is a tokenizer, so it must write the words' normal forms and no more");
  }
  const bool has_key = !reads_.empty() && reads_[0].kinds == TAGLINE_LABELS &&
                       (reads_[0].flags == 0 || reads_[0].flags == TAGLINE_READ_RESTATED);
  for (const Port& port : ports_) {
    const bool is_known = std::ranges::count(all_kinds, port.kind) > 0;
    if (!is_known || port.rows > TAGLINE_ROWS_OF_NEW_VIEW ||
        std::ranges::count(ports_, port.layer, &Port::layer) > 1) {
      throw call.fault(
          fmt::format("it declares '{}' twice, or with unknown kind or rows", port.layer));
    }
    if (port.rows == TAGLINE_ROWS_OF_SYMBOLS && !(has_key && has_unit_rows(port.kind))) {
      throw call.fault(fmt::format(
          "'{}' has a row for each symbol, so it must have a row for each unit, and the stage's "
          "first input must be labels",
          port.layer));
    }
  }
}

}  // namespace tagline::core
