// The model loader, with the checksum made to fit so that the plugins' blobs are really read, and
// then whatever a model that loads can be asked to do.
#include "core/model/model.hpp"

#include <algorithm>
#include <random>

#include "core/io/container.hpp"
#include "core/pipeline/labeller.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace {

using namespace tagline::core;

struct Fixture {
  Context context;
  Plugins plugins{{}, context.warner()};
};

const Fixture& fixture() {
  static const Fixture instance;
  return instance;
}

void use(const Model& model, const Context& context) {
  Wants wants;
  for (const auto& layer : model.pipeline().wiring().layers()) {
    if (!model.pipeline().wiring().is_derived_gold(layer)) wants[layer] = TAGLINE_WANT_SCORES;
  }
  Documents documents =
      documents_from_words({{"Ann", "saw", "New", "York", "."}, {"Zoë"}, {"A", "n", "n"}});
  const LayerSet layers = Labeller(model.pipeline(), wants, context).label(documents);
  for (const PipelineStage& stage : model.pipeline().stages()) {
    stage.hosted->inspect(2, context);
    stage.hosted->explain(layers, layers.find("word")->get(), 2, context);
  }
  for (const auto& data : model.pipeline().data_names()) model.vocabulary(data);
}

}  // namespace

int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  fixture().plugins.all();  // loaded now, so that the fuzzer counts their coverage too
  return 0;
}

// Moving bytes would only break the table of sections, so one small window is changed in place.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                    unsigned seed) {
  constexpr std::size_t window = 16;
  std::mt19937 random(seed);
  if (size <= 2 * window || random() % 50 == 0) return LLVMFuzzerMutate(data, size, most);
  // The manifest has no zero byte, and gets a smaller share: its parser has a target of its own.
  const std::uint8_t* blobs = std::find(data + size / 8, data + size - window - 1, 0);
  const std::size_t first = random() % 8 == 0 ? 0 : blobs - data;
  LLVMFuzzerMutate(data + first + random() % (size - window - first), window, window);
  return size;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  std::string bytes(data, data + size);
  reseal_container(bytes);
  const Fixture& with = fixture();
  use(Model(ModelFile(aligned_copy({bytes}), "fuzz"), {}, with.plugins, with.context),
      with.context);
  return 0;
} catch (const Failure&) {
  return 0;
}
