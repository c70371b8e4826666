#include <tagline/plugin.hpp>

#include "local_tagger.hpp"

namespace {

using namespace tagline;
using namespace tagline::maxent;

// P(y | x) = the product over t of P(y[t] | y[t-2], y[t-1], x), as in Ratnaparkhi (1996).
class Memm final : public LocalTagger {
 public:
  static constexpr About about{"memm", "1.0", "A maximum entropy Markov model"};
  static constexpr auto order =
      Option<int>{"order", "How many previous labels each label depends on", 2}.between(1, 2);
  static constexpr auto options = std::tuple_cat(LocalTagger::options, std::tuple{order});

  explicit Memm(const Config& config)
      : LocalTagger(config, config[order] == 1 ? Window::previous : Window::two_previous) {}
};

}  // namespace

TAGLINE_PLUGIN(Memm)
