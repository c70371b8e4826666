// The parsers of what a pipeline file holds: feature templates, CRF++ templates, and YAML itself.
#include <array>
#include <cstdlib>
#include <tagline/error.hpp>
#include <tagline/learn/features/templates.hpp>

#include "core/config/yaml.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace {

template <class Refusal, class Parse>
void attempt(const Parse& parse) {
  try {
    parse();
  } catch (const Refusal& refusal) {
    if (*refusal.what() == '\0') std::abort();
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tagline;
  const std::string text(data, data + size);
  const std::array<std::string_view, 2> columns{"word", "pos"};
  attempt<Error>([&] {
    for (const learn::Template& each : learn::parse_templates(text)) each.text();
  });
  attempt<Error>([&] { learn::parse_crfpp(text, columns); });
  attempt<core::Failure>([&] { core::to_yaml(core::parse_yaml(text, {.name = "fuzz"})); });
  return 0;
}
