#include <tagline/plugin.hpp>

#include "local_tagger.hpp"

namespace {

using namespace tagline;
using namespace tagline::maxent;

// score(y) = the product over t of P(y[t] | y[t-1], y[t+1], x), as in Toutanova et al. (2003).
class Cyclic final : public LocalTagger {
 public:
  static constexpr About about{"cyclic", "1.0",
                               "A cyclic dependency network: each label sees both its neighbours"};

  explicit Cyclic(const Config& config) : LocalTagger(config, Window::both_sides) {}
};

}  // namespace

TAGLINE_PLUGIN(Cyclic)
