// What a public Model holds.
#pragma once

#include "core/api/batches.hpp"
#include "core/api/packed_document.hpp"
#include "core/api/session.hpp"
#include "core/pipeline/labeller.hpp"

namespace tagline::runner {

core::Session session_of(const Options& options);
core::TestData test_data_of(const TestData& data);

struct Model::State {
  State(const Options& options, const std::function<core::Model(const core::Session&)>& open);

  // Calls work(batch) in parallel, and finish(its result) in order. Messages number the documents
  // from `before` + 1.
  template <class Input>
  void for_each_batch(std::span<const Input> documents, std::uint64_t before, const auto& work,
                      const auto& finish) const {
    const std::vector<Indices> parts = split_into_batches(documents);
    const std::size_t slots = std::size_t{2} * session.context.workers().size();
    std::vector<decltype(work(core::Documents()))> results(slots);
    std::vector<std::size_t> numbers(slots);  // of the part in each slot
    std::size_t next = 0;
    core::Workers::Steps steps;
    steps.read = [&](std::size_t slot) { return (numbers[slot] = next++) < parts.size(); };
    steps.work = [&](std::size_t slot) {
      const Indices part = parts[numbers[slot]];
      results[slot] = work(
          read_batch(documents.subspan(part.first(), part.size()), before + part.first(), inputs));
    };
    steps.write = [&](std::size_t slot) {
      finish(results[slot]);
      session.context.progress({"labelling", parts[numbers[slot]].past(), documents.size()});
    };
    session.context.workers().run_in_order(slots, steps);
  }

  std::vector<std::shared_ptr<const Document::Packed>> label(core::Documents documents) const {
    const core::LayerSet labelled = labeller.label(documents);
    return Document::Packed::pack(documents, labelled, shown);
  }

  template <class Input>
  Document label_one(const Input& document) const {
    return Document(label(read_batch(std::span(&document, 1), 0, inputs))[0]);
  }

  template <class Input>
  std::vector<Document> label_all(std::span<const Input> documents, std::uint64_t before) const {
    std::vector<Document> results;
    results.reserve(documents.size());
    for_each_batch(
        documents, before, [&](core::Documents batch) { return label(std::move(batch)); },
        [&](auto& batch) {
          for (auto& packed : batch) results.push_back(Document(std::move(packed)));
        });
    return results;
  }

  core::Session session;
  core::Model model;
  ShownLayers shown;
  core::Names inputs;  // that those layers need, besides the words
  core::Labeller labeller;
  std::vector<Layer> layers;
};

}  // namespace tagline::runner
