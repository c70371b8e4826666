#include "python/plugins/stage.hpp"

#include <pybind11/stl.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <tagline/plugin.hpp>
#include <tuple>

#include "core/host/provider.hpp"
#include "python/plugins/word_cache.hpp"

namespace tagline::python {
namespace {

// A path need not be UTF-8.
py::str decoded(std::string_view text) {
  return checked<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

py::object scalar_of(const tagline_option& option, const tagline_value& value) {
  if (option.type == TAGLINE_TYPE_BOOL) return py::bool_(value.integer != 0);
  if (option.type == TAGLINE_TYPE_INTEGER) return py::int_(value.integer);
  if (option.type == TAGLINE_TYPE_REAL) return py::float_(value.real);
  return decoded(from_abi(value.text));
}

py::object value_of(const tagline_option& option, const tagline_value* value) {
  if (value == nullptr) return py::none();
  if (option.shape == TAGLINE_SHAPE_ONE) return scalar_of(option, *value);
  py::list list;
  py::dict map;
  for (const tagline_value* item : std::span(value->items, value->count)) {
    if (option.shape == TAGLINE_SHAPE_LIST) {
      list.append(scalar_of(option, *item));
    } else {
      map[decoded(from_abi(item->key))] = scalar_of(option, *item);
    }
  }
  return option.shape == TAGLINE_SHAPE_LIST ? py::object(list) : py::object(map);
}

// Python gets copies, since a plugin may keep a batch after the call, as a traceback does.
template <class T>
py::bytes copy_array(const T* items, std::size_t count) {
  if (items == nullptr) return {};
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

// A RawLayer of tagline/_plugins/batch.py.
py::object copy_layer(const tagline_layer* layer) {
  if (layer == nullptr) return py::none();
  const auto& [count, offsets, bytes, hashes] = layer->dictionary;
  const std::size_t items =
      layer->row_starts != nullptr ? layer->row_starts[layer->row_count] : layer->row_count;
  const std::size_t values = layer->kind == TAGLINE_DENSE ? items * layer->width : items;
  return py::make_tuple(layer->kind, copy_array(bytes, count > 0 ? offsets[count] : 0),
                        copy_array(offsets, count + 1), copy_array(layer->symbols, items),
                        copy_array(layer->values, values), copy_array(layer->ranges, items),
                        copy_array(layer->row_starts, layer->row_count + 1),
                        copy_array(layer->rows, View(*layer->view).unit_count()));
}

// A RawBatch, likewise.
py::object copy_batch(const tagline_batch* batch) {
  if (batch == nullptr) return py::none();
  const tagline_view& view = *batch->view;
  py::list layers;
  for (const auto* layer : std::span(batch->inputs, batch->input_count)) {
    layers.append(copy_layer(layer));
  }
  return py::make_tuple(copy_array(view.sequence_starts, view.sequence_count + 1),
                        copy_array(view.document_starts, view.document_count + 1), layers);
}

FlatLayer items_of(py::handle given) {
  FlatLayer items;
  const auto take = [&](const char* name, auto& list) {
    list = given.attr(name).cast<std::decay_t<decltype(list)>>();
  };
  take("names", items.names);
  take("values", items.values);
  take("ranges", items.ranges);
  take("row_ends", items.row_ends);
  if (const py::object vectors = given.attr("vectors"); !vectors.is_none()) {
    const py::buffer_info matrix = py::buffer(vectors).request();
    const auto* numbers = static_cast<const float*>(matrix.ptr);
    const auto width = static_cast<std::uint32_t>(matrix.shape.at(1));
    items.vectors.emplace(width);
    for (py::ssize_t row = 0; row < matrix.shape[0]; ++row, numbers += width) {
      std::copy_n(numbers, width, items.vectors->add().begin());
    }
  }
  return items;
}

class AnyLayer : public LayerBuilder {
 public:
  AnyLayer(Kind kind, const FlatLayer& items) : LayerBuilder(kind) {
    for (const auto& [begin, end] : items.ranges) push_range({begin, end});
    for (const std::uint32_t row_end : items.row_ends) {
      add_until(row_end, items);
      end_row();
    }
    add_until(items.names.size(), items);
  }

 private:
  void add_until(std::size_t end, const FlatLayer& items) {
    for (std::size_t i = item_count(); i < end; ++i) {
      const Symbol name = symbol(items.names.at(i));
      items.values.at(i) == 1 ? push(name) : push(name, items.values[i]);
    }
  }
};

// Lends `progress` to Python, which may keep the function after the host's call has ended.
class Reporter {
 public:
  explicit Reporter(const tagline_host* host) : host_(host) {}

  // With the lock held. False if the user has asked to stop.
  bool report(std::uint64_t done, std::uint64_t total, const std::string& measure, double value) {
    // The host's listener takes its own mutex and then the lock, so this must not hold the lock.
    return without_gil([&] {
      const std::scoped_lock lock(mutex_);
      return host_ == nullptr ||
             host_->progress(host_->context, done, total, to_abi(measure), value) == TAGLINE_OK;
    });
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    host_ = nullptr;
  }

 private:
  std::mutex mutex_;
  const tagline_host* host_;
};

// Stands for a Stage of tagline/_plugins/stage.py.
class PythonStage {
 public:
  PythonStage(const Declaration& plugin, const tagline_setup& setup) {
    const std::span options(plugin.options, plugin.option_count);
    const Config config(setup, options);
    with_gil([&] {
      py::list values;
      for (std::size_t i = 0; i < options.size(); ++i) {
        values.append(value_of(*options[i], setup.options[i]));
      }
      stage_ =
          Shared(call(plugin.finder(), "create", plugin.definition(), values, config.language()));
      using Read =
          std::tuple<std::string, std::uint32_t, std::uint32_t, std::optional<std::size_t>>;
      for (const auto& [layer, kind, need, option] :
           (*stage_).attr("reads").cast<std::vector<Read>>()) {
        config.reads(layer, Kind(kind), Need(need), option ? setup.options[*option] : nullptr);
      }
      const bool is_of_words = plugin.definition().attr("is_word_feature").cast<bool>();
      using Write = std::pair<std::string, std::uint32_t>;
      for (const auto& [port, kind] : (*stage_).attr("writes").cast<std::vector<Write>>()) {
        config.writes(port, kinds_.emplace_back(Kind(kind)),
                      is_of_words ? Rows::of_symbols : Rows::of_view);
      }
      uses_dev_ = plugin.definition().attr("uses_dev").cast<bool>();
      if (is_of_words) cache_ = new WordCache;
    });
  }
  PythonStage(const PythonStage&) = delete;
  PythonStage& operator=(const PythonStage&) = delete;
  ~PythonStage() {
    if (WordCache* cache = cache_; cache != nullptr && cache->is_of_this_process()) delete cache;
  }

  bool uses_dev() const { return uses_dev_; }

  void run(const tagline_batch& batch, Output& out) const {
    if (cache_ != nullptr) {
      const auto describe = [&](const std::vector<std::string_view>& words) {
        return with_gil(
            [&] { return items_of(call(*stage_, "describe", transformed(words, decoded))); });
      };
      out.write(Writes{0}, cache().attributes(Batch(batch)[Reads{0}].dictionary(), describe));
      return;
    }
    const std::vector<FlatLayer> layers = with_gil(
        [&] { return transformed(py::list(call(*stage_, "run", copy_batch(&batch))), items_of); });
    for (std::uint32_t i = 0; i < kinds_.size(); ++i) {
      if (const auto& vectors = layers.at(i).vectors) {
        out.write(Writes{i}, *vectors);
      } else {
        out.write(Writes{i}, AnyLayer(kinds_[i], layers[i]));
      }
    }
  }

  void train(const tagline_host* host, const tagline_training& training) const {
    const auto reporter = std::make_shared<Reporter>(host);
    const std::unique_ptr<Reporter, void (*)(Reporter*)> lease(reporter.get(),
                                                               [](Reporter* lent) { lent->end(); });
    with_gil([&] {
      const py::cpp_function progress(
          [reporter](std::uint64_t done, std::uint64_t total, const std::string& measure,
                     double value) { return reporter->report(done, total, measure, value); });
      const py::bytes state =
          call(*stage_, "train", copy_batch(training.batch), copy_layer(training.gold),
               copy_layer(training.gold_spans), copy_batch(training.dev_batch),
               copy_layer(training.dev_gold), training.seed, progress);
      BlobWriter(training).text(std::string_view(state));
    });
  }

  void load(BlobReader blob) {
    with_gil([&] { call(*stage_, "load", py::bytes(blob.text())); });
  }

 private:
  // A forked process starts its own, and leaves the inherited one alone.
  WordCache& cache() const {
    WordCache* cache = cache_;
    if (cache->is_of_this_process()) return *cache;
    auto own = std::make_unique<WordCache>();
    return cache_.compare_exchange_strong(cache, own.get()) ? *own.release() : *cache;
  }

  Shared stage_;
  std::vector<Kind> kinds_;  // of its outputs
  bool uses_dev_ = false;
  mutable std::atomic<WordCache*> cache_ = nullptr;  // a word feature's
};

const PythonStage& stage_at(const void* stage) { return *static_cast<const PythonStage*>(stage); }

tagline_status create_stage(const tagline_host* host, const tagline_setup* setup, void** stage) {
  return detail::guarded(host, [&] {
    const tagline_plugin& plugin = *static_cast<const core::SetupOfPlugin*>(setup)->plugin;
    *stage = new PythonStage(static_cast<const Declaration&>(plugin), *setup);
  });
}

tagline_status run_stage(const void* stage, const tagline_host* host, const tagline_batch* batch,
                         const tagline_output* output, void** scratch) {
  return detail::guarded(host, [&] {
    Output out(*output, Host(*host), Scratch(scratch));
    stage_at(stage).run(*batch, out);
  });
}

tagline_status train_stage(const void* stage, const tagline_host* host,
                           const tagline_training* training) {
  return detail::guarded(host, [&] { stage_at(stage).train(host, *training); });
}

tagline_status load_stage(void* stage, const tagline_host* host, const tagline_blob* blob) {
  return detail::guarded(host, [&] { static_cast<PythonStage*>(stage)->load(BlobReader(*blob)); });
}

std::uint32_t stage_uses_dev(const void* stage) { return stage_at(stage).uses_dev() ? 1 : 0; }

template <std::uint32_t Source>
const void* learner_ability(const char* id) {
  static constexpr tagline_train_ability functions{.size = sizeof functions,
                                                   .learns_from = Source,
                                                   .layout = 1,
                                                   .uses_dev = stage_uses_dev,
                                                   .train = train_stage,
                                                   .load = load_stage};
  return std::string_view(id) == TAGLINE_ABILITY_TRAIN ? &functions : nullptr;
}

}  // namespace

Declaration::Declaration(Shared finder, const py::object& definition)
    : tagline_plugin{.size = sizeof(tagline_plugin),
                     .abi_version = TAGLINE_ABI_VERSION,
                     .create = create_stage,
                     .destroy = [](void* stage) { delete static_cast<PythonStage*>(stage); },
                     .run = run_stage},
      finder_(std::move(finder)),
      definition_(definition) {
  name = keep(definition.attr("name"));
  version = keep(definition.attr("version"));
  summary = keep(definition.attr("summary"));
  for (const py::handle option : definition.attr("options")) {
    pointers_.push_back(
        &options_.emplace_back(tagline_option{.size = sizeof(tagline_option),
                                              .type = option.attr("type").cast<std::uint32_t>(),
                                              .shape = option.attr("shape").cast<std::uint32_t>(),
                                              .flags = option.attr("flags").cast<std::uint32_t>(),
                                              .name = keep(option.attr("name")),
                                              .help = keep(option.attr("help")),
                                              .default_value = keep(option.attr("default")),
                                              .choices = keep(option.attr("choices")),
                                              .minimum = option.attr("minimum").cast<double>(),
                                              .maximum = option.attr("maximum").cast<double>()}));
  }
  option_count = static_cast<std::uint32_t>(pointers_.size());
  options = pointers_.data();

  const auto source = definition.attr("learns_from").cast<std::optional<std::string>>();
  if (source == "files") ability = learner_ability<TAGLINE_LEARNS_FROM_FILES>;
  if (source == "text") ability = learner_ability<TAGLINE_LEARNS_FROM_TEXT>;
  if (source == "gold") ability = learner_ability<TAGLINE_LEARNS_FROM_GOLD>;
}

const char* Declaration::keep(py::handle text) {
  return text.is_none() ? nullptr : texts_.emplace_back(text.cast<std::string>()).c_str();
}

}  // namespace tagline::python
