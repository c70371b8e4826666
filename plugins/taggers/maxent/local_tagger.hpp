// A tagger that multiplies a LocalClassifier's probabilities along the sequence.
#pragma once

#include <optional>
#include <string>
#include <tagline/learn/feature_tagger.hpp>
#include <tagline/learn/tagger/second_order_decoder.hpp>
#include <tuple>

#include "local_classifier.hpp"
#include "tag_dictionary.hpp"

namespace tagline::maxent {

class LocalTagger : public FeatureTagger {
 public:
  static constexpr auto algorithm =
      Option<std::string>{"algorithm",
                          "online is fast; lbfgs finds the exact optimum; gis is iterative scaling",
                          "online"}
          .one_of("online|lbfgs|gis");
  static constexpr auto passes =
      Option<std::optional<int>>{"passes", "Passes over the data; by default the algorithm chooses"}
          .between(1, 100000);
  static constexpr auto l1 =
      Option<double>{"l1", "The penalty on the sum of the weights' sizes; not with gis", 0}.between(
          0, 1e9);
  static constexpr auto l2 =
      Option<std::optional<double>>{
          "l2", "The penalty on the sum of the weights' squares; by default 0, or 0.1 with lbfgs"}
          .between(0, 1e9);
  static constexpr auto dropout =
      Option<std::optional<double>>{
          "dropout", "The share of features hidden at each online step; by default 0.1"}
          .between(0, 0.9);
  static constexpr auto pairs =
      Option<std::optional<std::string>>{
          "pairs", "Which feature-label pairs get a weight; by default all online, otherwise seen"}
          .one_of("all|seen");
  static constexpr auto tag_dictionary =
      Option<std::optional<int>>{"tag_dictionary",
                                 "A word seen this often may take only the labels that it had"}
          .between(1, 1e9);
  static constexpr auto options = std::tuple_cat(
      FeatureTagger::options,
      std::tuple{algorithm, passes, l1, l2, dropout, pairs, beam_option, tag_dictionary});

  LocalTagger(const Config& config, Window window);

 private:
  class WindowDecoder;

  void learn(const Lesson& lesson, BlobWriter& blob) const override;
  void fit(const Lesson& lesson, const Contexts& contexts, BlobWriter& blob) const;
  void restore(BlobReader& blob) override;
  std::unique_ptr<Decoder> make_decoder() const override;

  std::size_t transition_rows(std::uint32_t /*label_count*/) const override {
    return contexts_.row_count();
  }
  std::string transition_name(std::size_t row) const override {
    return contexts_.row_name(row, label_set());
  }
  std::vector<std::size_t> transition_rows_at(std::span<const Label> path,
                                              std::size_t t) const override;

  Window window_;
  std::string algorithm_;
  std::optional<int> passes_;
  Objective settings_;
  bool only_seen_;
  double beam_;
  std::optional<int> min_count_;
  std::optional<Reads> words_;  // if there is a tag dictionary

  Contexts contexts_;
  std::optional<LocalClassifier> classifier_;
  TagDictionary dictionary_;
};

}  // namespace tagline::maxent
