#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <tagline/learn/features/extractor.hpp>
#include <tagline/learn/weights/linear_model.hpp>
#include <tagline/naming.hpp>

namespace tagline::learn {
namespace {

// Saved for the parts of a name that are left out. Real strings begin with '='.
constexpr std::string_view no_strings = "#";
constexpr std::uint16_t no_template = 0xFFFF;

// Copies rows of one model to another that may have more labels, and so later start and end rows.
void copy_rows(const Matrix& from, Matrix& to, std::size_t first) {
  const std::size_t new_labels = to.columns() - from.columns();
  for (std::size_t x = 0; x < from.rows(); ++x) {
    std::ranges::copy(from[x], to.data(first + x + (x >= from.columns() ? new_labels : 0)));
  }
}

// The greatest power of two of which all the weights are multiples, down to the 128th part of one.
float least_step_of(std::span<const float> weights) {
  float step = std::numeric_limits<float>::max();
  for (const float weight : weights) {
    int exponent = 0;
    const auto bits = static_cast<int>(std::abs(std::frexp(weight, &exponent)) * 256);
    if (bits != 0)
      step = std::min(step, std::ldexp(static_cast<float>(bits & -bits), exponent - 8));
  }
  return step;
}

// Writes what NamedWeights reads.
class NamedWeightsWriter {
 public:
  NamedWeightsWriter(const Features& templates, const Storage& storage, std::size_t rows_each,
                     std::size_t labels)
      : storage_(storage), rows_(rows_each, labels), table_(storage.quantises) {
    for (const auto number : Indices(0, templates.size())) {
      template_texts_.emplace_back(templates.text(number));
    }
  }

  void add_trained(const Examples& examples, std::span<const Examples::Feature> features,
                   std::size_t row, const Matrix& weights, const RareRows* rare) {
    const Extractor extractor(examples.templates(), examples.batch());
    const std::span<float> kept = rows_.cells();
    const View view = examples.view();
    const std::span starts(view.raw().sequence_starts, view.sequences().size() + 1);
    for (const Examples::Feature& feature : features) {
      // Many small weights of a vector add up, and a row of them is stored whole anyway.
      const bool is_of_vector = extractor.vector_template(feature.template_number) != nullptr;
      const float min_size = is_of_vector ? 0 : storage_.prune / feature.magnitude;
      const float step = quantum / feature.magnitude;
      if (rare != nullptr && row >= rare->first_row()) {
        std::ranges::fill(kept, 0);
        rare->add(static_cast<std::uint32_t>(row), 1, kept.data());
      } else {
        std::copy_n(weights.data(row), kept.size(), kept.begin());
      }
      row += rows_.rows();
      if (!prune(kept, min_size, step)) continue;
      // On dev data, a step of half the least weight costs nothing, and one of twice it does.
      if (!table_.add(feature.key, kept, std::max(step, min_size / 2))) continue;
      if (!storage_.keeps_names) {
        if (storage_.keeps_templates) add_name(feature.key, feature.template_number, no_strings);
        continue;
      }

      const auto after = std::ranges::upper_bound(starts, feature.unit);
      bool is_named = false;
      extractor.describe(feature.template_number, {{*(after - 1), *after}, feature.unit},
                         [&](std::uint64_t key, float /*value*/, std::string_view strings) {
                           if (key != feature.key || std::exchange(is_named, true)) return;
                           add_name(key, feature.template_number, strings);
                         });
    }
  }

  void add_imported(const Features& templates, const CrfsuiteModel& model) {
    for (auto weight = model.states.begin(); weight != model.states.end();) {
      const std::uint32_t attribute = weight->source;
      rows_.reset(1, rows_.columns());
      for (; weight != model.states.end() && weight->source == attribute; ++weight) {
        rows_[0][weight->label] += static_cast<float>(weight->value);
      }
      const std::string_view name = model.attributes[attribute];
      const std::uint64_t key = templates.key(0, name);
      if (table_.add(key, rows_.cells())) add_name(key, 0, fmt::format("={}", name));
    }
  }

  void add_others(const NamedWeights& earlier, std::span<const Examples::Feature> trained) {
    KeyTable keys;
    for (const Examples::Feature& feature : trained)
      keys.number(earlier.table().kept_key(feature.key), [] {});
    earlier.for_each([&](const NamedWeights::Feature& feature) {
      if (keys.contains(feature.key)) return;
      rows_.reset(rows_.rows(), rows_.columns());
      copy_rows(feature.weights, rows_, 0);
      if (!table_.add(feature.key, rows_.cells(), least_step_of(rows_.cells()))) return;
      if (!storage_.keeps_names && !storage_.keeps_templates) return;
      if (feature.template_text.empty()) return add_name(feature.key, no_template, no_strings);
      auto text = std::ranges::find(template_texts_, feature.template_text);
      if (text == template_texts_.end()) text = template_texts_.insert(text, feature.template_text);
      add_name(feature.key, text - template_texts_.begin(),
               storage_.keeps_names ? feature.strings.value_or(no_strings) : no_strings);
    });
  }

  void save(BlobWriter& blob) {
    table_.save(blob);
    std::ranges::sort(names_, {}, &Name::key);
    std::vector<std::uint16_t> template_numbers;
    std::string strings;
    for (const Name& name : names_) {
      template_numbers.push_back(name.template_number);
      strings.append(&strings_[name.start]) += '\0';
    }
    blob.texts(template_texts_);
    blob.array(template_numbers);
    blob.text(strings);
  }

 private:
  struct Name {
    std::uint64_t key;
    std::size_t start;
    std::uint16_t template_number;
  };

  // False if no weight is left. A table that quantises does its own rounding.
  bool prune(std::span<float> weights, float min_size, float step) const {
    int count = 0;
    for (float& weight : weights) {
      weight = std::abs(weight) < min_size ? 0 : weight;
      count += weight != 0 ? 1 : 0;
    }
    if (count == 0 || storage_.quantises) return count > 0;
    for (float& weight : weights) weight = std::rint(weight / step) * step;
    return true;
  }

  void add_name(std::uint64_t key, std::size_t template_number, std::string_view strings) {
    names_.push_back({key, strings_.size(), static_cast<std::uint16_t>(template_number)});
    strings_.append(strings) += '\0';
  }

  Storage storage_;
  Matrix rows_;
  WeightTable::Builder table_;
  std::vector<std::string_view> template_texts_;
  std::vector<Name> names_;
  std::string strings_;
};

}  // namespace

NamedWeights::NamedWeights(BlobReader& blob, std::size_t rows_each, std::size_t labels)
    : labels_(labels),
      table_(blob, rows_each * padded(labels)),
      template_texts_(blob.texts()),
      template_numbers_(blob.array<std::uint16_t>()),
      strings_(blob.text()) {
  if (strings_.find('=') != std::string_view::npos) blob.mark_name(strings_);
}

void NamedWeights::read(WeightTable::Row row, Matrix& out) const {
  out.reset(table_.width() / padded(labels_), labels_);
  table_.add(row, 1, out.data());
}

std::string NamedWeights::Feature::name() const {
  return strings ? fmt::format("{}{}", template_text, *strings) : hashed_name(key);
}

void NamedWeights::for_each(const std::function<void(const Feature&)>& visit) const {
  std::size_t named = 0;
  std::string_view rest = strings_;
  const bool is_erased = strings_.starts_with(erased_name);
  Matrix weights;
  table_.for_each([&](std::uint64_t key, WeightTable::Row row) {
    read(row, weights);
    if (named == template_numbers_.size()) return visit({key, weights, {}, {}});
    const std::size_t number = template_numbers_[named++];
    const std::size_t end = is_erased ? 0 : rest.find('\0');
    BlobReader::require((number < template_texts_.size() || number == no_template) &&
                        end != std::string_view::npos);
    Feature feature{key, weights, {}, rest.substr(0, end)};
    if (number != no_template) feature.template_text = template_texts_[number];
    if (is_erased || feature.strings == no_strings) feature.strings.reset();
    visit(feature);
    if (!is_erased) rest.remove_prefix(end + 1);
  });
}

void LinearModel::save(const Examples& examples, const Matrix& weights, const Storage& storage,
                       BlobWriter& blob, const LinearModel* earlier, const RareRows* rare) {
  blob.array(weights.cells().first(examples.transition_rows() * weights.stride()));
  const auto save_kind = [&](std::span<const Examples::Feature> features, std::size_t first_row,
                             std::size_t rows_each, NamedWeights LinearModel::* kind) {
    Storage own = storage;
    // Short keys cannot be made long again.
    own.quantises |= earlier != nullptr && (earlier->*kind).table().is_quantised();
    NamedWeightsWriter writer(examples.templates(), own, rows_each, examples.label_count());
    writer.add_trained(examples, features, first_row, weights, rare);
    if (earlier != nullptr) writer.add_others(earlier->*kind, features);
    writer.save(blob);
  };
  save_kind(examples.observation_features(), examples.transition_rows(), 1,
            &LinearModel::observations_);
  save_kind(examples.pair_features(), examples.first_pair_row(), pair_rows(weights.columns()),
            &LinearModel::pairs_);
}

void LinearModel::save(const Features& templates, const CrfsuiteModel& model, BlobWriter& blob) {
  blob.array(model.transition_matrix().cells());
  NamedWeightsWriter observations(templates, {}, 1, model.labels.size());
  observations.add_imported(templates, model);
  observations.save(blob);
  NamedWeightsWriter(templates, {}, 0, 0).save(blob);
}

LinearModel::LinearModel(BlobReader& blob, std::uint32_t label_count, std::size_t transition_rows) {
  const auto own = blob.array<float>();
  BlobReader::require(own.size() == transition_rows * padded(label_count));
  transitions_.reset(transition_rows, label_count);
  std::ranges::copy(own, transitions_.data());
  observations_ = NamedWeights(blob, 1, label_count);
  pairs_ = NamedWeights(blob, pair_rows(label_count), label_count);
}

void LinearModel::copy_weights(const Examples& examples, Matrix& weights) const {
  copy_rows(transitions_, weights, 0);
  std::size_t first = examples.transition_rows();
  Matrix rows;
  const auto copy = [&](std::span<const Examples::Feature> features, const NamedWeights& kind,
                        std::size_t rows_each) {
    for (const Examples::Feature& feature : features) {
      if (const auto row = kind.table().find(feature.key); row != WeightTable::no_row) {
        kind.read(row, rows);
        copy_rows(rows, weights, first);
      }
      first += rows_each;
    }
  };
  copy(examples.observation_features(), observations_, 1);
  copy(examples.pair_features(), pairs_, pair_rows(weights.columns()));
}

}  // namespace tagline::learn
