#pragma once

#include <tagline/abi.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/host/provider.hpp"

namespace tagline::core {

// A plugin whose declaration has been checked. Its library stays loaded until the process ends,
// because unloading one while its objects or exceptions live would crash.
class Plugin {
 public:
  explicit Plugin(const std::string& path);
  explicit Plugin(ProvidedPlugin provided);

  const std::string& path() const { return path_; }
  // Those that hold its code.
  const std::vector<std::string>& files() const { return files_; }
  // Empty for a library.
  const std::string& language() const { return language_; }
  std::string name() const { return raw_->name; }
  std::string version() const { return raw_->version; }
  const tagline_option* find_option(std::string_view key) const {
    const auto found = std::ranges::find(options(), key, &tagline_option::name);
    return found != options().end() ? *found : nullptr;
  }
  std::span<const tagline_option* const> options() const {
    return {raw_->options, raw_->option_count};
  }
  const tagline_plugin& raw() const { return *raw_; }
  // Has the exporters that its stages may call. Null in the plain program.
  PluginProvider* provider() const { return provider_.get(); }
  void set_provider(std::shared_ptr<PluginProvider> provider) { provider_ = std::move(provider); }

  // Each is null if the plugin lacks the ability.
  const tagline_train_ability* trainer() const { return trainer_; }
  const tagline_calibrate_ability* calibrator() const { return calibrator_; }
  const tagline_import_ability* importer() const { return importer_; }
  const tagline_teach_ability* teacher() const { return teacher_; }
  const tagline_tokenize_ability* tokenizer() const { return tokenizer_; }
  const tagline_evaluate_ability* evaluator() const { return evaluator_; }
  const tagline_inspect_ability* inspector() const { return inspector_; }

  bool is_default() const;
  // Whether it can run only from a blob. A tokenizer that learns from text also works untrained,
  // since it may have to split that very text.
  bool needs_blob() const {
    return trainer() != nullptr &&
           (tokenizer() == nullptr || !learns_from(TAGLINE_LEARNS_FROM_TEXT));
  }
  bool learns_from(std::uint32_t source) const {
    return trainer_ != nullptr && trainer_->learns_from == source;
  }

 private:
  void read_declaration();
  void check_declaration() const;

  std::string path_;
  std::vector<std::string> files_;
  std::string language_;
  std::shared_ptr<const tagline_plugin> raw_;
  std::shared_ptr<PluginProvider> provider_;
  const tagline_train_ability* trainer_ = nullptr;
  const tagline_calibrate_ability* calibrator_ = nullptr;
  const tagline_import_ability* importer_ = nullptr;
  const tagline_teach_ability* teacher_ = nullptr;
  const tagline_tokenize_ability* tokenizer_ = nullptr;
  const tagline_evaluate_ability* evaluator_ = nullptr;
  const tagline_inspect_ability* inspector_ = nullptr;
};

}  // namespace tagline::core
