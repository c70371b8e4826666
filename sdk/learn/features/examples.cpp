#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tagline/learn/features/examples.hpp>
#include <tagline/learn/features/extractor.hpp>

namespace tagline::learn {
// Numbers features in the order in which they first occur, whichever layers are keyed. Keys wait in
// a queue while their slots are fetched from memory.
class Examples::Builder {
 public:
  Builder(Examples& examples, const Examples* training, const KeyTable* only = nullptr)
      : examples_(examples),
        training_(training),
        only_(only),
        extractor_(*examples.templates_, examples.batch_) {
    for (const Group& group : extractor_.groups()) {
      const bool is_worth_it =
          group.window && (group.templates.size() > 1 || !extractor_.is_simple(group.templates[0]));
      bundles_of_windows_.push_back(is_worth_it ? std::optional(KeyTable()) : std::nullopt);
    }
  }

  void build() {
    // Where only some features are wanted, a vector's numbers are taken one by one.
    keeps_vectors_ = training_ != nullptr ? training_->vector_features_ > 0 : only_ == nullptr;
    for (const auto& each : extractor_.vector_templates()) {
      if (keeps_vectors_) add_vector_rows(each);
    }
    for (const Indices units : sequences_of(examples_.view())) {
      for (const auto unit : units) {
        queue_unit({units, unit});
        if (queue_.size() >= 512) flush();
      }
    }
    flush();
    turn_numbers_into_rows();
    // For `read`: a last step's room, and values in both lists or in neither.
    RowLists& units = examples_.units_;
    RowLists& bundles = examples_.bundles_;
    bundles.rows.resize(bundles.rows.size() + bundle_step);
    if (units.values.empty() && bundles.values.empty()) return;
    for (RowLists* lists : {&units, &bundles}) lists->values.resize(lists->rows.size(), 1);
  }

 private:
  static constexpr std::uint32_t bundle_flag = 1U << 31;

  enum class Action : std::uint8_t { add_feature, add_bundle, end_list };
  struct Queued {
    Action action;
    RowLists* list;
    std::uint64_t key = 0;  // or a bundle's number
    std::uint32_t template_number = 0;
    std::uint32_t unit = 0;
    float value = 1;
  };

  const KeyTable& numbers() const { return (training_ ? *training_ : examples_).numbers_; }

  void add_vector_rows(const Extractor::VectorTemplate& source) {
    auto& layers = examples_.dense_layers_;
    const auto is_it = [&](Layer layer) { return &layer.raw() == &source.layer.raw(); };
    const auto place = std::ranges::find_if(layers, is_it) - layers.begin();
    if (place == std::ssize(layers)) layers.push_back(source.layer);
    VectorRows& own = examples_.vector_rows_.emplace_back(
        VectorRows{static_cast<std::size_t>(place), source.offset});
    const std::vector<float> magnitudes = magnitudes_of(source);
    const std::uint32_t unit = first_unit_with(source);
    for (const auto i : Indices(0, source.layer.width())) {
      const auto number = static_cast<std::uint32_t>(examples_.vector_features_++);
      own.rows.push_back(static_cast<std::uint32_t>(examples_.transition_rows_ + number));
      if (training_ == nullptr) {
        examples_.numbers_.insert(source.key(i), number);
        examples_.observed_.push_back({source.key(i), source.number, unit, magnitudes[i]});
      } else if (numbers().find(source.key(i)) != number) {
        throw Error(fmt::format("the vectors of {} are longer in the dev data than in training",
                                examples_.templates_->text(source.number)));
      }
    }
  }

  std::vector<float> magnitudes_of(const Extractor::VectorTemplate& source) const {
    const tagline_layer& raw = source.layer.raw();
    std::vector<float> magnitudes(raw.width, 1);
    for (std::size_t row = 0; row < raw.row_count; ++row) {
      std::ranges::transform(magnitudes, std::span(raw.values + row * raw.width, raw.width),
                             magnitudes.begin(),
                             [](float most, float x) { return std::max(most, std::abs(x)); });
    }
    check_size(source.number, std::ranges::max(magnitudes));
    return magnitudes;
  }

  std::uint32_t first_unit_with(const Extractor::VectorTemplate& source) const {
    for (const auto sequence : examples_.view().sequences()) {
      const Indices units = examples_.view().sequence(sequence);
      for (const auto unit : units) {
        if (!source.at({units, unit}).empty()) return unit;
      }
    }
    return 0;
  }

  void check_size(std::uint32_t template_number, float value) const {
    if (std::abs(value) < 1e15F) return;
    throw Error(fmt::format("the template {} has the value {}; scale its attributes down",
                            examples_.templates_->text(template_number), value));
  }

  void queue_template(std::uint32_t number, Site site, RowLists& list) {
    const auto* vector = keeps_vectors_ ? extractor_.vector_template(number) : nullptr;
    if (vector != nullptr && !vector->at(site).empty()) return;
    extractor_.apply(number, site, [&](std::uint64_t key, float value) {
      numbers().prefetch(key);
      queue_.push_back(
          {Action::add_feature, &list, key, number, static_cast<std::uint32_t>(site.unit), value});
    });
  }

  void queue_unit(Site site) {
    for (std::size_t g = 0; g < extractor_.groups().size(); ++g) {
      const Group& group = extractor_.groups()[g];
      std::optional<KeyTable>& bundles = bundles_of_windows_[g];
      if (!bundles || !group.window) {
        for (const auto number : group.templates) queue_template(number, site, examples_.units_);
        continue;
      }
      const std::uint64_t window = Extractor::hash_at(extractor_.windows()[*group.window],
                                                      site.sequence, site.unit + group.offset, 0);
      std::uint32_t bundle = bundles->find(window);
      if (bundle == KeyTable::absent) {
        bundles->insert(window, bundle = bundle_count_++);
        for (const auto number : group.templates) queue_template(number, site, examples_.bundles_);
        queue_.push_back({Action::end_list, &examples_.bundles_});
      }
      queue_.push_back({Action::add_bundle, &examples_.units_, bundle});
    }
    queue_.push_back({Action::end_list, &examples_.units_});
    if (extractor_.pair_templates().empty()) return;
    for (const auto number : extractor_.pair_templates()) {
      queue_template(number, site, examples_.pairs_);
    }
    queue_.push_back({Action::end_list, &examples_.pairs_});
  }

  void flush() {
    for (const Queued& queued : queue_) {
      if (queued.action == Action::add_feature) {
        add_feature(queued);
      } else if (queued.action == Action::add_bundle) {
        queued.list->add(bundle_flag | static_cast<std::uint32_t>(queued.key), 1);
      } else {
        queued.list->end_list();
      }
    }
    queue_.clear();
  }

  void add_feature(const Queued& queued) {
    auto& features = queued.list == &examples_.pairs_ ? examples_.paired_ : examples_.observed_;
    std::uint32_t number = numbers().find(queued.key);
    if (number == KeyTable::absent) {
      if (training_ != nullptr) return;
      const bool is_limited = only_ != nullptr && queued.list != &examples_.pairs_;
      if (is_limited && !only_->contains(queued.key) && !only_->contains(short_key(queued.key)))
        return;
      number = static_cast<std::uint32_t>(features.size());
      examples_.numbers_.insert(queued.key, number);
      features.push_back({queued.key, queued.template_number, queued.unit, 1});
    }
    if (!(std::abs(queued.value) <= 1)) {
      check_size(queued.template_number, queued.value);
      features[number].magnitude = std::max(features[number].magnitude, std::abs(queued.value));
    }
    queued.list->add(number, queued.value);
  }

  void turn_numbers_into_rows() {
    const std::size_t rows = examples_.rows();
    if (rows + bundle_count_ >= bundle_flag) {
      throw Error(fmt::format("the templates need {} rows of weights; use fewer of them", rows));
    }
    for (RowLists* lists : {&examples_.units_, &examples_.bundles_}) {
      for (std::uint32_t& row : lists->rows) {
        row += static_cast<std::uint32_t>(row >= bundle_flag ? rows - bundle_flag
                                                             : examples_.transition_rows_);
      }
    }
    for (std::uint32_t& row : examples_.pairs_.rows) {
      row = static_cast<std::uint32_t>(examples_.first_pair_row() +
                                       row * pair_rows(examples_.label_count_));
    }
  }

  Examples& examples_;
  const Examples* training_;
  const KeyTable* only_;
  Extractor extractor_;
  bool keeps_vectors_ = false;
  std::vector<std::optional<KeyTable>> bundles_of_windows_;  // for each group that has bundles
  std::uint32_t bundle_count_ = 0;
  std::vector<Queued> queue_;
};

Examples::Examples(const Features& features, const Batch& batch, std::uint32_t label_count,
                   std::size_t transition_rows, const KeyTable* only)
    : templates_(&features),
      batch_(batch),
      label_count_(label_count),
      transition_rows_(transition_rows) {
  Builder(*this, nullptr, only).build();
}

Examples::Examples(const Examples& training, const Batch& batch)
    : templates_(training.templates_),
      batch_(batch),
      label_count_(training.label_count_),
      transition_rows_(training.transition_rows_),
      observed_(training.observed_),
      paired_(training.paired_) {
  Builder(*this, &training).build();
}

Examples::Examples(const Batch& batch, std::uint32_t label_count, std::size_t transition_rows,
                   std::size_t feature_count, RowLists units)
    : batch_(batch),
      label_count_(label_count),
      transition_rows_(transition_rows),
      observed_(feature_count, {.magnitude = 1}),
      units_(std::move(units)) {
  for (std::size_t i = 0; i < units_.values.size(); ++i) {
    float& magnitude = observed_[units_.rows[i]].magnitude;
    magnitude = std::max(magnitude, std::abs(units_.values[i]));
  }
  for (std::uint32_t& row : units_.rows) row += static_cast<std::uint32_t>(transition_rows);
}

float Examples::magnitude(std::size_t row) const {
  if (row < transition_rows_) return 1;
  if (row < first_pair_row()) return observed_[row - transition_rows_].magnitude;
  return paired_[(row - first_pair_row()) / pair_rows(label_count_)].magnitude;
}

std::vector<std::uint32_t> Examples::counts() const {
  std::vector<std::uint32_t> counts(rows() + bundles_.size());
  for (const auto row : units_.rows) ++counts[row];
  for (std::size_t bundle = 0; bundle < bundles_.size(); ++bundle) {
    for (const auto row : bundles_[bundle]) counts[row] += counts[rows() + bundle];
  }
  return counts;
}

void Examples::set_rare_apart(std::uint32_t max_count) {
  if (!paired_.empty()) return;
  const std::vector<std::uint32_t> count = counts();
  std::vector<std::uint32_t> order(count.size());
  std::iota(order.begin(), order.end(), 0);
  const auto movable = std::span(order).first(rows()).subspan(first_sparse_row());
  rare_features_ = std::ranges::stable_partition(movable, [&](auto row) {
                     return count[row] > max_count;
                   }).size();

  std::vector<std::uint32_t> new_rows(order.size());
  for (std::uint32_t row = 0; row < order.size(); ++row) new_rows[order[row]] = row;
  for (RowLists* lists : {&units_, &bundles_}) {
    for (std::uint32_t& row : lists->rows) row = new_rows[row];
  }
  const std::vector<Feature> before = observed_;
  numbers_ = {};
  for (std::uint32_t number = 0; number < observed_.size(); ++number) {
    observed_[number] = before[order[transition_rows_ + number] - transition_rows_];
    numbers_.insert(observed_[number].key, number);
  }
}

Matrix Examples::zero_weights(double copies) const {
  require_memory(
      copies * static_cast<double>(first_rare_row() * padded(label_count_) * sizeof(float)),
      fmt::format("training {} features and {} label-pair features on {} labels", observed_.size(),
                  paired_.size(), label_count_),
      paired_.empty() ? "use fewer templates or labels"
                      : "join label[-1] with layers that have fewer different values");
  return {first_rare_row(), label_count_};
}

}  // namespace tagline::learn
