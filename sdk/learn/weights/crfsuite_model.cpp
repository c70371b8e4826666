#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tagline/learn/weights/crfsuite_model.hpp>

#include "weights/cqdb.hpp"
#include "weights/crfsuite_bytes.hpp"

namespace tagline::learn {
namespace crfsuite {
namespace {

// The offsets of the header's fields.
enum Field : std::uint8_t {
  file_size = 4,
  model_type = 8,
  version = 12,
  label_count = 20,
  attribute_count = 24,
  features = 28,
  label_names = 32,
  attribute_names = 36,
  label_references = 40,
  attribute_references = 44,
  header_size = 48,
};
constexpr std::string_view first_order = "FOMC";
constexpr std::uint32_t only_version = 100;

// The chunk "FEAT" has a count, then for each feature: whether it is a transition, its source, its
// label, and its weight as a double.
constexpr std::size_t first_feature = 12;
constexpr std::size_t feature_size = 20;
// Far beyond what training gives, and far below what overflows a sum of floats.
constexpr double max_weight = 1e15;

void read_features(std::string_view chunk, CrfsuiteModel& model) {
  const std::string_view all = part(chunk, first_feature, feature_size * number_at(chunk, 8));
  for (std::size_t at = 0; at < all.size(); at += feature_size) {
    const std::uint32_t kind = number_at(all, at);
    const CrfsuiteModel::Weight weight{number_at(all, at + 4), number_at(all, at + 8),
                                       number_at<double>(all, at + 12)};
    const std::size_t sources = (kind == 0 ? model.attributes : model.labels).size();
    require(kind <= 1 && weight.source < sources && weight.label < model.labels.size(),
            "a feature has no such label or attribute");
    require(std::abs(weight.value) < max_weight, "a weight is not a finite number");
    (kind == 0 ? model.states : model.transitions).push_back(weight);
  }
  for (auto* weights : {&model.states, &model.transitions}) {
    std::ranges::stable_sort(*weights, {}, &CrfsuiteModel::Weight::source);
  }
}

std::string features_chunk(const CrfsuiteModel& model) {
  std::string bytes = "FEAT";
  const std::size_t count = model.states.size() + model.transitions.size();
  add_word(bytes, first_feature + feature_size * count);
  add_word(bytes, count);
  for (const auto* weights : {&model.states, &model.transitions}) {
    for (const auto& [source, label, value] : *weights) {
      add_word(bytes, weights == &model.transitions ? 1 : 0);
      add_word(bytes, source);
      add_word(bytes, label);
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }
  return bytes;
}

// For each source, the offset in the file of a list of its features' numbers, which begin at
// `first`. Only CRFsuite reads these.
void add_references(std::string_view tag, std::span<const CrfsuiteModel::Weight> weights,
                    std::size_t sources, std::size_t first, std::string& file) {
  const std::size_t start = file.size();
  file.append(tag).append(8 + 4 * sources, '\0');
  set_word(file, start + 8, sources);
  std::size_t next = 0;
  for (std::size_t source = 0; source < sources; ++source) {
    const std::size_t list = file.size();
    set_word(file, start + 12 + 4 * source, list);
    add_word(file, 0);
    for (; next < weights.size() && weights[next].source == source; ++next) {
      add_word(file, first + next);
    }
    set_word(file, list, (file.size() - list) / 4 - 1);
  }
  set_word(file, start + 4, file.size() - start);
}

}  // namespace
}  // namespace crfsuite

CrfsuiteModel CrfsuiteModel::read(std::string_view file) {
  using namespace crfsuite;
  if (!file.starts_with(signature)) throw Error("this is not a CRFsuite model");
  require(file.size() >= header_size && file.size() >= number_at(file, file_size),
          "it is cut short");
  if (part(file, model_type, 4) != first_order || number_at(file, version) != only_version) {
    throw Error("this CRFsuite model is damaged, or is not a first-order chain of version 100");
  }
  if (number_at(file, label_count) > max_labels) {
    throw Error(fmt::format("this CRFsuite model has {} labels, and the limit is {}",
                            number_at(file, label_count), max_labels));
  }
  const auto names = [&](Field offset, Field count) {
    return read_cqdb(chunk_at(file, number_at(file, offset), "CQDB"), number_at(file, count));
  };
  CrfsuiteModel model{names(label_names, label_count), names(attribute_names, attribute_count)};
  read_features(chunk_at(file, number_at(file, features), "FEAT"), model);
  return model;
}

std::string CrfsuiteModel::write() const {
  using namespace crfsuite;
  std::string file = signature;
  file.resize(header_size);
  file.replace(model_type, first_order.size(), first_order);
  set_word(file, version, only_version);
  set_word(file, label_count, labels.size());
  set_word(file, attribute_count, attributes.size());
  const auto begin = [&](Field offset) -> std::string& {
    file.append(-file.size() % 4, '\0');
    set_word(file, offset, file.size());
    return file;
  };
  begin(features) += features_chunk(*this);
  begin(label_names) += write_cqdb(labels);
  begin(attribute_names) += write_cqdb(attributes);
  add_references("LFRF", transitions, labels.size(), states.size(), begin(label_references));
  add_references("AFRF", states, attributes.size(), 0, begin(attribute_references));
  set_word(file, file_size, file.size());
  return file;
}

Matrix CrfsuiteModel::transition_matrix() const {
  Matrix matrix(chain_rows(labels.size()), labels.size());
  for (const auto& [from, to, value] : transitions) matrix[from][to] = static_cast<float>(value);
  return matrix;
}

}  // namespace tagline::learn
