// The one header that a C++ plugin includes. It puts a class behind the C ABI.
//
// The class derives from Stage, WordFeature, Tokenizer, Teacher or Evaluator, and from any
// abilities. It has a static `about`, a static tuple `options` if it has any, and a constructor
// from Config if it needs one. Any of its functions may throw: the exception's text becomes the
// user's message.
#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <new>
#include <string>
#include <tagline/abilities.hpp>
#include <tagline/stage.hpp>
#include <tuple>

namespace tagline::detail {

template <class Body>
tagline_status guarded(const tagline_host* host, const Body& body) noexcept {
  try {
    body();
    return TAGLINE_OK;
  } catch (const HostFailure&) {
    return TAGLINE_FAILED;
  } catch (const Error& error) {
    host->fail(host->context, to_abi(error.what()), error.culprit());
  } catch (const std::bad_alloc&) {
    host->fail(host->context, to_abi("out of memory"), nullptr);
  } catch (const std::exception& error) {
    host->fail(host->context, to_abi(error.what()), nullptr);
  } catch (...) {
    host->fail(host->context, to_abi("threw something that is not a std::exception"), nullptr);
  }
  return TAGLINE_FAILED;
}

template <class T>
constexpr auto all_options() {
  constexpr auto own = [] {
    if constexpr (requires { T::options; }) {
      return T::options;
    } else {
      return std::tuple{};
    }
  }();
  if constexpr (std::derived_from<T, WordFeature>) {
    return std::tuple_cat(own, std::tuple{WordFeature::from});
  } else {
    return own;
  }
}

template <class T>
class Adapter {
 public:
  static const tagline_plugin* plugin() {
    static const Adapter adapter;
    return &adapter.plugin_;
  }

 private:
  static constexpr std::size_t option_count = std::tuple_size_v<decltype(all_options<T>())>;

  Adapter() {
    std::size_t i = 0;
    [[maybe_unused]] const auto declare = [&](const auto& option) {
      options_[i] = option.declare(defaults_[i]);
      pointers_[i] = &options_[i];
      ++i;
    };
    std::apply([&](const auto&... option) { (declare(option), ...); }, all_options<T>());
    plugin_.size = sizeof plugin_;
    plugin_.abi_version = TAGLINE_ABI_VERSION;
    plugin_.name = T::about.name;
    plugin_.version = T::about.version;
    plugin_.summary = T::about.summary;
    plugin_.option_count = option_count;
    plugin_.options = pointers_.data();
    plugin_.create = create;
    plugin_.destroy = [](void* stage) { delete static_cast<T*>(stage); };
    if constexpr (std::derived_from<T, Stage>) plugin_.run = run;
    plugin_.free_scratch = [](void* scratch) { delete static_cast<Interface*>(scratch); };
    plugin_.ability = ability;
  }

  static const T& self(const void* stage) { return *static_cast<const T*>(stage); }

  static tagline_status create(const tagline_host* host, const tagline_setup* setup, void** stage) {
    return guarded(host, [&] {
      const Config config(*setup, {plugin()->options, option_count});
      std::unique_ptr<T> made;
      if constexpr (std::constructible_from<T, const Config&>) {
        made = std::make_unique<T>(config);
      } else {
        made = std::make_unique<T>();
      }
      if constexpr (std::derived_from<T, WordFeature> || std::derived_from<T, Tokenizer>) {
        made->connect(config);
      }
      *stage = made.release();
    });
  }

  static tagline_status run(const void* stage, const tagline_host* host, const tagline_batch* batch,
                            const tagline_output* output, void** scratch) {
    return guarded(host, [&] {
      Output out(*output, Host(*host), Scratch(scratch));
      self(stage).run(Batch(*batch), out);
    });
  }

  static tagline_status train(const void* stage, const tagline_host* host,
                              const tagline_training* training) {
    return train_sample(stage, host, training, 1);
  }

  static tagline_status train_sample(const void* stage, const tagline_host* host,
                                     const tagline_training* training, double share) {
    return guarded(host, [&] {
      BlobWriter blob(*training);
      self(stage).train(Training(*training, Host(*host), share), blob);
    });
  }

  static tagline_status load(void* stage, const tagline_host* host, const tagline_blob* blob) {
    return guarded(host, [&] {
      BlobReader reader(*blob);
      static_cast<T*>(stage)->load(reader);
      if (host->size <= offsetof(tagline_host, mark_names) || host->mark_names == nullptr) return;
      for (const auto name : reader.marked_names()) host->mark_names(host->context, to_abi(name));
    });
  }

  static std::uint32_t uses_dev(const void* stage) { return self(stage).uses_dev() ? 1 : 0; }

  static std::uint32_t wants_calibration(const void* stage) {
    return self(stage).wants_calibration() ? 1 : 0;
  }

  static tagline_status calibrate(const void* stage, const tagline_host* host,
                                  const tagline_training* held_out) {
    return guarded(host, [&] {
      BlobWriter blob(*held_out);
      self(stage).calibrate(Training(*held_out, Host(*host)), blob);
    });
  }

  static tagline_status load_calibration(void* stage, const tagline_host* host,
                                         const tagline_blob* blob) {
    return guarded(host, [&] {
      BlobReader reader(*blob);
      static_cast<T*>(stage)->load_calibration(reader);
    });
  }

  static tagline_status convert(const void* stage, const tagline_host* host,
                                const tagline_training* training) {
    return guarded(host, [&] {
      BlobWriter blob(*training);
      const tagline_blob& file = *training->previous;
      self(stage).convert({static_cast<const char*>(file.data), file.size}, blob);
    });
  }

  static tagline_status teach(const void* stage, const tagline_host* host,
                              const tagline_batch* batch, const tagline_layer* gold,
                              const tagline_output* output, std::uint8_t* kept) {
    return guarded(host, [&] {
      void* scratch = nullptr;
      const auto release = [](void** slot) { delete static_cast<Interface*>(*slot); };
      const std::unique_ptr<void*, decltype(release)> owner(&scratch, release);
      Output out(*output, Host(*host), Scratch(&scratch));
      self(stage).teach({Batch(*batch), Layer(*gold), Host(*host)}, out,
                        {kept, batch->view->sequence_count});
    });
  }

  static tagline_status cut(const void* stage, const tagline_host* host, std::uint32_t count,
                            const tagline_string* texts, const tagline_cuts* cuts, void** scratch) {
    return guarded(host, [&] {
      for (std::uint32_t i = 0; i < count; ++i) {
        Sentences out(*cuts, i);
        self(stage).cut(from_abi(texts[i]), out, Scratch(scratch));
      }
    });
  }

  static tagline_status count(const void* stage, const tagline_host* host,
                              const tagline_comparison* raw, const tagline_output* output) {
    return guarded(host, [&] {
      Comparison comparison{Layer(*raw->gold), Layer(*raw->predicted), {}};
      if (raw->known != nullptr)
        comparison.known = {raw->known, comparison.gold.view().unit_count()};
      Values counts;
      self(stage).count(comparison, counts);
      Output(*output, Host(*host), Scratch(nullptr)).write(Writes{0}, counts);
    });
  }

  static tagline_status summarise(const void* stage, const tagline_host* host,
                                  const tagline_dictionary* names, const double* sums,
                                  std::uint32_t brief, const tagline_report* raw) {
    return guarded(host, [&] {
      Report report(*raw);
      self(stage).summarise(Dictionary(*names), {sums, names->count}, brief != 0, report);
    });
  }

  static tagline_status inspect(const void* stage, const tagline_host* host, std::uint32_t top,
                                const tagline_report* raw) {
    return guarded(host, [&] {
      Report report(*raw);
      self(stage).inspect(top, report);
    });
  }

  static tagline_status explain(const void* stage, const tagline_host* host,
                                const tagline_batch* batch, const tagline_layer* words,
                                std::uint32_t top, const tagline_report* raw) {
    return guarded(host, [&] {
      Report report(*raw);
      self(stage).explain(Batch(*batch), Layer(*words), top, report);
    });
  }

  static tagline_status name(const void* stage, const tagline_host* host,
                             const tagline_batch* batch, const tagline_naming* raw) {
    return guarded(host, [&] {
      Naming naming(*raw);
      self(stage).name_features(Batch(*batch), naming);
    });
  }

  static const void* ability(const char* raw_id) {
    [[maybe_unused]] const std::string_view id = raw_id;
    if constexpr (requires { T::learns_from; }) {
      static constexpr tagline_train_ability functions{
          sizeof functions, T::learns_from, T::layout, T::can_continue, uses_dev, train, load};
      if (id == TAGLINE_ABILITY_TRAIN) return &functions;
    }
    if constexpr (std::derived_from<T, Calibratable>) {
      static constexpr tagline_calibrate_ability functions{
          sizeof functions, wants_calibration, train_sample, calibrate, load_calibration};
      if (id == TAGLINE_ABILITY_CALIBRATE) return &functions;
    }
    if constexpr (std::derived_from<T, Importer>) {
      static constexpr tagline_import_ability functions{sizeof functions, T::imports.signature,
                                                        T::imports.pipeline, convert};
      if (id == TAGLINE_ABILITY_IMPORT) return &functions;
    }
    if constexpr (std::derived_from<T, Teacher>) {
      static constexpr tagline_teach_ability functions{sizeof functions, teach};
      if (id == TAGLINE_ABILITY_TEACH) return &functions;
    }
    if constexpr (std::derived_from<T, Tokenizer>) {
      static constexpr tagline_tokenize_ability functions{sizeof functions, cut};
      if (id == TAGLINE_ABILITY_TOKENIZE) return &functions;
    }
    if constexpr (std::derived_from<T, Evaluator>) {
      static constexpr tagline_evaluate_ability functions{sizeof functions, count, summarise};
      if (id == TAGLINE_ABILITY_EVALUATE) return &functions;
    }
    if constexpr (std::derived_from<T, Inspectable>) {
      static constexpr tagline_inspect_ability functions{sizeof functions, inspect, explain, name};
      if (id == TAGLINE_ABILITY_INSPECT) return &functions;
    }
    if constexpr (requires { requires T::is_default; }) {
      if (id == TAGLINE_ABILITY_DEFAULT) return &T::is_default;
    }
    return nullptr;
  }

  std::array<std::string, option_count> defaults_;
  std::array<tagline_option, option_count> options_{};
  std::array<const tagline_option*, option_count> pointers_{};
  tagline_plugin plugin_{};
};

}  // namespace tagline::detail

// Exports a class as this library's plugin. Use it once, outside any namespace.
#define TAGLINE_PLUGIN(Class)                                   \
  extern "C" const tagline_plugin* tagline_plugin_entry(void) { \
    return ::tagline::detail::Adapter<Class>::plugin();         \
  }
