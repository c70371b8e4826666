#include <lbfgs.h>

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
                    double loss, double /*norm*/, double /*gradient_norm*/, double /*step*/,
                    int /*size*/, int iteration, int /*evaluations*/) {
    auto& session = *static_cast<Session*>(self);
    try {
      session.host.progress(iteration, session.passes, "loss", loss);
      if (!session.objective.go_on || session.objective.go_on(session.weights)) return 0;
    } catch (...) {
      session.failure = std::current_exception();
    }
    return LBFGS_STOP;
  }
};

}  // namespace

void train_lbfgs(const Examples& examples, const Objective& objective, std::optional<int> passes,
                 const Host& host, Matrix& weights) {
  BatchObjective function(examples, objective, host, weights);
  std::vector<double> parameters(function.size());
  function.read_parameters(parameters);

  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.max_iterations = passes.value_or(max_iterations);
  // It has converged when ten iterations lower the loss by less than this share.
  settings.past = 10;
  settings.delta = 1e-5;
  if (objective.l1 > 0) {
    settings.orthantwise_c = objective.l1;
    settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING;
    settings.max_linesearch = 60;
  }
  Session session{function, objective, host, weights, passes.value_or(0), nullptr};
  const int status = lbfgs(static_cast<int>(parameters.size()), parameters.data(), nullptr,
                           Session::evaluate, Session::report, &session, &settings);
  if (session.failure) std::rethrow_exception(session.failure);
  if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
  // A line search fails once the gains are below float precision, and leaves the best point found.
  function.set_weights(parameters);
  weights.resize(examples.rows());
}

}  // namespace tagline::learn
