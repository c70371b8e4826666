#include "core/review/selection.hpp"

#include "core/api/errors.hpp"
#include "core/api/model_state.hpp"

namespace tagline::runner {

struct Selection::State {
  State(std::shared_ptr<const Model::State> own, std::uint32_t wanted)
      : model(std::move(own)),
        selection(model->model, core::transformed(*model->shown, &core::ShownLayer::name), wanted,
                  model->session.context) {}

  template <class Input>
  void add(std::span<const Input> documents) {
    const auto label = [&](core::Documents batch) {
      core::LayerSet labelled = selection.label(batch);
      return std::pair(std::move(batch), std::move(labelled));
    };
    model->for_each_batch(documents, count, label, [&](auto& result) {
      // Each document's number stands for its line.
      core::Documents& batch = result.first;
      batch.token_lines.clear();
      for (std::uint64_t& line : batch.first_lines) line = count++;
      selection.add(batch, result.second);
    });
  }

  std::shared_ptr<const Model::State> model;
  core::Selection selection;
  std::uint64_t count = 0;
};

Selection::Selection(const Model& model, std::uint32_t count)
    : state_(with_public_errors([&] { return std::make_shared<State>(model.state_, count); })) {}

void Selection::add(const std::vector<std::string>& texts) {
  with_public_errors([&] { state_->add<std::string>(texts); });
}

void Selection::add(const std::vector<Tokenized>& documents) {
  with_public_errors([&] { state_->add<Tokenized>(documents); });
}

std::vector<Selection::Sentence> Selection::take() {
  return with_public_errors([&] {
    const auto [documents, layers] = state_->selection.take();
    std::vector<Sentence> all;
    if (documents.document_count() == 0) return all;
    for (auto& packed : Document::Packed::pack(documents, layers, state_->model->shown))
      all.push_back({Document(std::move(packed)), documents.first_lines[all.size()]});
    return all;
  });
}

}  // namespace tagline::runner
