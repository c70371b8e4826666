#include <lbfgs.h>

#include <array>
#include <exception>
#include <limits>
#include <tagline/learn/optimise/batch_objective.hpp>
#include <tagline/learn/optimise/trainers.hpp>

namespace tagline::learn {
namespace {

constexpr int max_iterations = 1000;

// What liblbfgs calls back. No exception may pass through it, so one is kept until it has returned.
struct Session {
  BatchObjective& function;
  const Objective& objective;
  const LbfgsSettings& settings;
  const Host& host;
  const Matrix& weights;
  int passes;
  std::exception_ptr failure;

  static double evaluate(void* self, const double* parameters, double* gradient, int size,
                         double /*step*/) {
    auto& session = *static_cast<Session*>(self);
    const auto count = static_cast<std::size_t>(size);
    try {
      if (!session.failure)
        return session.function.evaluate({parameters, count}, {gradient, count});
    } catch (...) {
      session.failure = std::current_exception();
    }
    return std::numeric_limits<double>::max();
  }

  static int report(void* self, const double* /*parameters*/, const double* /*gradient*/,
                    double loss, double /*norm*/, double gradient_norm, double step, int /*size*/,
                    int iteration, int trials) {
    auto& session = *static_cast<Session*>(self);
    try {
      if (session.settings.on_step) session.settings.on_step({gradient_norm, step, trials});
      session.host.progress(iteration, session.passes, "loss", loss);
      if (!session.objective.go_on || session.objective.go_on(session.weights)) return 0;
    } catch (...) {
      session.failure = std::current_exception();
    }
    return LBFGS_STOP;
  }
};

lbfgs_parameter_t parameters_of(const LbfgsSettings& settings, double l1, int iterations) {
  constexpr std::array line_searches{LBFGS_LINESEARCH_MORETHUENTE, LBFGS_LINESEARCH_BACKTRACKING,
                                     LBFGS_LINESEARCH_BACKTRACKING_STRONG_WOLFE};
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.max_iterations = iterations;
  parameters.m = settings.memories;
  parameters.epsilon = settings.epsilon;
  parameters.past = settings.period;
  parameters.delta = settings.delta;
  parameters.orthantwise_c = l1;
  parameters.linesearch = l1 > 0 ? LBFGS_LINESEARCH_BACKTRACKING
                                 : line_searches.at(static_cast<std::size_t>(settings.line_search));
  parameters.max_linesearch = settings.max_trials.value_or(l1 > 0 ? 60 : parameters.max_linesearch);
  return parameters;
}

}  // namespace

void train_lbfgs(const Examples& examples, const Objective& objective, std::optional<int> passes,
                 const Host& host, Matrix& weights, const LbfgsSettings& settings) {
  BatchObjective function(examples, objective, host, weights);
  std::vector<double> parameters(function.size());
  function.read_parameters(parameters);

  lbfgs_parameter_t chosen = parameters_of(settings, objective.l1, passes.value_or(max_iterations));
  Session session{function, objective, settings, host, weights, passes.value_or(0), nullptr};
  const int status = lbfgs(static_cast<int>(parameters.size()), parameters.data(), nullptr,
                           Session::evaluate, Session::report, &session, &chosen);
  if (session.failure) std::rethrow_exception(session.failure);
  if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
  // A line search fails once the gains are below float precision, and leaves the best point found.
  function.set_weights(parameters);
  weights.resize(examples.rows());
}

}  // namespace tagline::learn
