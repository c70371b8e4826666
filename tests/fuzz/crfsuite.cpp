// CRFsuite's model files: the reader, the writer, and the model that one is converted to.
#include <cstdlib>
#include <tagline/error.hpp>
#include <tagline/learn/weights/crfsuite_model.hpp>

#include "core/api/session.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace {

const tagline::core::Session& session() {
  static const tagline::core::Session instance(1, {}, {}, {});
  return instance;
}

}  // namespace

int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  session().plugins.all();  // loaded now, so that the fuzzer counts their coverage too
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  using namespace tagline;
  const std::string file(data, data + size);
  const auto read = learn::CrfsuiteModel::read(file);
  if (learn::CrfsuiteModel::read(read.write()) != read) std::abort();
  const core::Model model = session().open(core::aligned_copy({file}));
  model.pipeline().stages()[0].hosted->inspect(2, session().context);
  return 0;
} catch (const tagline::Error&) {
  return 0;
} catch (const tagline::core::Failure&) {
  return 0;
}
