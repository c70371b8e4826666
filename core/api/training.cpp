#include "core/api/errors.hpp"
#include "core/api/model_state.hpp"
#include "core/report/folder.hpp"

namespace tagline::runner {

void train(const std::string& pipeline, const std::string& model, const Options& options) {
  with_public_errors([&] { session_of(options).train(pipeline, model); });
}

std::vector<Winner> experiment(const std::string& file, const std::string& folder,
                               const Options& options) {
  return with_public_errors([&] {
    const core::Session session = session_of(options);
    std::vector<Winner> winners;
    core::report::run_into_folder(
        {file, session.overrides, folder, folder + "/cache"}, session.plugins, session.context,
        [&](const auto& /*results*/, const std::vector<core::report::Winner>& found) {
          for (const auto& [arm, trial, path] : found) {
            const auto& [layer, metric, score] = trial->verdict;
            winners.push_back(
                {arm->variant, arm->corpus, trial->setting, layer, metric, score, path});
          }
        });
    return winners;
  });
}

}  // namespace tagline::runner
