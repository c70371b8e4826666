// Puts names in the place of the hashes that an inspection shows.
#include <algorithm>
#include <charconv>
#include <map>
#include <tagline/naming.hpp>

#include "core/host/stage_batch.hpp"

namespace tagline::core {
namespace {

using NamesByHash = std::map<std::uint64_t, std::string>;

constexpr std::size_t hashed_name_size = 17;

// Calls visit(position, hash) for each hashed_name in the text.
template <class Visit>
void for_each_hash(std::string_view text, const Visit& visit) {
  for (auto at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    const std::string_view name = text.substr(at, hashed_name_size);
    std::uint64_t hash = 0;
    std::from_chars(name.data() + 1, name.data() + name.size(), hash, 16);
    if (name == hashed_name(hash)) visit(at, hash);
  }
}

void put_names(const NamesByHash& names, std::string& text) {
  std::string named;
  std::size_t done = 0;
  for_each_hash(text, [&](std::size_t at, std::uint64_t hash) {
    const auto name = names.find(hash);
    if (name == names.end()) return;
    named.append(text, done, at - done).append(name->second);
    done = at + hashed_name_size;
  });
  text.replace(0, done, named);
}

}  // namespace

std::vector<std::uint64_t> Diagnostics::hashes() const {
  std::vector<std::uint64_t> all;
  const auto add = [&](std::size_t /*at*/, std::uint64_t hash) { all.push_back(hash); };
  for_each_hash(text, add);
  for (const Number& number : numbers) {
    for (const auto& key : number.path) for_each_hash(key, add);
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

void HostedStage::name_features(Diagnostics& diagnostics, const LayerSet& layers,
                                const Context& context) const {
  std::vector<std::uint64_t> hashes = diagnostics.hashes();
  if (hashes.empty()) return;
  Call call(*this, context);
  struct Collector {
    Call* call;
    NamesByHash names;
  } collector{&call, {}};

  const BatchOf batch(*this, layers, TAGLINE_READ_FOR_SCORES | TAGLINE_READ_HELD_OUT);
  for (const tagline_layer* input : std::span(batch.raw()->inputs, batch.raw()->input_count)) {
    if (input == nullptr) continue;
    const Dictionary strings(input->dictionary);
    for (const Symbol symbol : strings.symbols()) {
      if (!std::ranges::binary_search(hashes, strings.hash(symbol))) continue;
      collector.names[strings.hash(symbol)] = strings[symbol];
    }
  }
  std::erase_if(hashes, [&](std::uint64_t hash) { return collector.names.contains(hash); });

  const tagline_inspect_ability& inspector = *plugin_.inspector();
  if (inspector.size > offsetof(tagline_inspect_ability, name) && inspector.name != nullptr) {
    tagline_naming naming{sizeof naming, static_cast<std::uint32_t>(hashes.size()), hashes.data(),
                          &collector};
    naming.name = [](void* state, std::uint64_t hash, tagline_string name) {
      auto& self = *static_cast<Collector*>(state);
      self.call->guard([&] { self.names[hash] = from_abi(name); });
    };
    call.finish(inspector.name(instance_.get(), call.host(), batch.raw(), &naming));
  }
  put_names(collector.names, diagnostics.text);
  for (Diagnostics::Number& number : diagnostics.numbers) {
    for (std::string& key : number.path) put_names(collector.names, key);
  }
}

}  // namespace tagline::core
