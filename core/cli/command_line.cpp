#include "core/cli/command_line.hpp"

#include "core/cli/command.hpp"

namespace tagline::cli {

int run_command_line(const Names& words, const std::shared_ptr<core::PluginProvider>& provider) {
  std::vector all{train_command(),   run_command(),        eval_command(),   score_command(),
                  check_command(),   select_command(),     serve_command(),  convert_command(),
                  inspect_command(), experiment_command(), distill_command()};
  for (const auto& group : {plugin_commands(), corpus_commands()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return run_one_of(all, words, provider);
}

}  // namespace tagline::cli
