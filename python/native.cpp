// tagline._native: the runner library in plain Python values. The package's .py files give it its
// public form.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <exception>
#include <memory>

#include "python/crfsuite/items.hpp"
#include "python/gil.hpp"
#include "python/plugins/provider.hpp"
#include "python/rows.hpp"

namespace tagline::python {
namespace {

using namespace py::literals;
using runner::Document;
using runner::Model;
using runner::Options;
using Strings = std::vector<std::string>;

// A message may quote bytes of a file, or of its name, that are not UTF-8.
py::str message(std::string_view text) {
  return checked<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

// Each surrogate, which UTF-8 cannot hold, becomes one U+FFFD, so that no offset moves.
std::string utf8(py::handle text) {
  std::string bytes =
      checked<py::bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass"));
  for (auto at = bytes.find('\xED'); at != std::string::npos; at = bytes.find('\xED', at + 1)) {
    if (static_cast<unsigned char>(bytes[at + 1]) >= 0xA0) bytes.replace(at, 3, "\uFFFD");
  }
  return bytes;
}

std::vector<std::vector<runner::Attribute>> attributes_of(const Items& items) {
  std::vector<std::vector<runner::Attribute>> all;
  all.reserve(items.size());
  for (std::size_t t = 0; t < items.size(); ++t) {
    all.push_back(transformed(items[t], [&](const Items::Attribute& each) {
      return runner::Attribute{std::string(items.name(each)), static_cast<float>(each.value)};
    }));
  }
  return all;
}

runner::Tokenized tokenized(py::handle columns) {
  runner::Tokenized document;
  for (const auto& [name, sentences] : columns.cast<py::dict>()) {
    const auto column = name.cast<std::string>();
    if (column == "attributes") {
      document.attributes = attributes_of(sentences.cast<const Items&>());
      continue;
    }
    (column == "word" ? document.words : document.inputs[column]) = transformed(
        sentences.cast<py::list>(),
        [](py::handle sentence) { return transformed(sentence.cast<py::list>(), utf8); });
  }
  return document;
}

template <auto Read>
std::vector<Document> label(const Model& model, const py::list& inputs, std::uint64_t before) {
  const auto documents = transformed(inputs, Read);
  return without_gil([&] {
    // Waking the pool would cost more than a short text does.
    if (documents.size() == 1 && before == 0) return std::vector{model.label(documents[0])};
    return model.label_all(documents, before);
  });
}

void bind_options(py::module_& module) {
  py::class_<Options>(module, "Options")
      .def(py::init([](Strings plugin_paths, Strings overrides, Strings layers, bool scores,
                       std::uint32_t threads, py::function warn, py::object finder) {
             // The runner copies its options without the lock; it never drops the last copy so.
             const auto shared = std::make_shared<py::function>(std::move(warn));
             return Options{std::move(plugin_paths),
                            std::move(overrides),
                            std::move(layers),
                            scores,
                            threads,
                            [shared](const std::string& text) {
                              const GilLock lock;
                              call_python(*shared, py::make_tuple(message(text)));
                            },
                            [](const runner::Progress&) { stop_if_exiting(); },
                            make_provider(std::move(finder))};
           }),
           "plugin_paths"_a, "overrides"_a, "layers"_a, "scores"_a, "threads"_a, "warn"_a,
           "finder"_a);
}

void bind_document(py::module_& module) {
  py::class_<Document>(module, "Document")
      .def("tokens", [](const Document& self, const py::type& type,
                        const py::str& text) { return named_tuples(token_rows(self), type, text); })
      .def("sentences",
           [](const Document& self, const py::type& type, const py::str& text) {
             return named_tuples(sentence_rows(self), type, text);
           })
      .def("spans",
           [](const Document& self, std::string_view layer, const py::type& type,
              const py::str& text) { return named_tuples(span_rows(self, layer), type, text); })
      .def("labels",
           [](const Document& self, std::string_view layer) {
             return transformed(self.labels(layer), [](const auto& label) { return label.name; });
           })
      .def("scores",
           [](const Document& self, std::string_view layer) {
             return transformed(self.labels(layer), [](const auto& label) { return label.score; });
           })
      .def("values",
           [](const Document& self, std::string_view layer) {
             return transformed(self.values(layer), [](const auto& ranked) {
               return transformed(
                   ranked, [](const auto& value) { return std::pair(value.name, value.score); });
             });
           })
      .def("vectors",
           [](const Document& self, std::string_view layer) {
             const auto [width, numbers] = self.vectors(layer);
             const auto bytes = std::as_bytes(std::span(numbers));
             return std::pair(
                 width, py::bytearray(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
           })
      .def("text", &Document::text)
      .def("sentence_scores", &Document::sentence_scores)
      .def("redacted", &Document::redacted)
      .def("format", &Document::format);
}

void bind_arrow(py::module_& module) {
  using Documents = std::vector<Document>;
  module.def("arrow_tokens", [](const Documents& all) { return arrow_lists(all, token_rows); });
  module.def("arrow_sentences",
             [](const Documents& all) { return arrow_lists(all, sentence_rows); });
  module.def("arrow_labels", [](const Documents& all, std::string_view layer) {
    return arrow_lists(all, [&](const Document& one) { return label_rows(one, layer); });
  });
  module.def("arrow_spans", [](const Documents& all, std::string_view layer) {
    return arrow_lists(all, [&](const Document& one) { return span_rows(one, layer); });
  });
}

py::list evaluate(const Model& model, std::string split, std::string file, Strings columns) {
  const runner::TestData data{std::move(split), std::move(file), std::move(columns)};
  py::list numbers;
  for (const auto& [layer, score] : without_gil([&] { return model.evaluate(data); })) {
    for (const auto& [path, number] : score.numbers) {
      numbers.append(py::make_tuple(layer, path, number));
    }
  }
  return numbers;
}

py::list mistake_rows(const std::vector<runner::Mistake>& all) {
  py::list rows;
  for (const runner::Mistake& m : all) {
    rows.append(py::make_tuple(m.kind, m.layer, message(m.place.file), m.place.line, m.text, m.gold,
                               m.predicted, m.score, m.gold_text, m.predicted_text, m.before,
                               m.after));
  }
  return rows;
}

py::list mistakes(const Model& model, std::string split, std::string file, Strings columns) {
  const runner::TestData data{std::move(split), std::move(file), std::move(columns)};
  return mistake_rows(without_gil([&] { return model.mistakes(data); }));
}

template <auto Read>
void add_to(runner::Selection& selection, const py::list& inputs) {
  const auto documents = transformed(inputs, Read);
  without_gil([&] { selection.add(documents); });
}

void bind_selection(py::module_& module) {
  py::class_<runner::Selection>(module, "Selection")
      .def(py::init<const Model&, std::uint32_t>())
      .def("add_texts", add_to<utf8>)
      .def("add_tokens", add_to<tokenized>)
      .def("take", [](runner::Selection& self) {
        return transformed(self.take(),
                           [](const auto& each) { return std::pair(each.document, each.source); });
      });
}

void bind_model(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def("to_bytes", [](const Model& self) { return py::bytes(self.bytes()); })
      .def("layers",
           [](const Model& self) {
             return transformed(self.layers(), [](const runner::Layer& layer) {
               constexpr std::array kinds{"labels", "attributes", "spans", "values", "dense"};
               return std::tuple(layer.name, kinds.at(static_cast<std::size_t>(layer.kind)),
                                 layer.is_on_tokens);
             });
           })
      .def("inputs", &Model::inputs)
      .def("plugin_libraries",
           [](const Model& self) {
             return transformed(self.plugin_libraries(),
                                [](const std::string& path) { return py::bytes(path); });
           })
      .def("label_texts", label<utf8>)
      .def("label_tokens", label<tokenized>)
      .def("evaluate", evaluate)
      .def("mistakes", mistakes);
  module.def("open", [](const std::string& path, const Options& options) {
    return without_gil([&] { return Model::open(path, options); });
  });
  module.def("from_bytes", [](std::string_view bytes, const Options& options) {
    return without_gil([&] { return Model::from_bytes(bytes, options); });
  });
}

Options reporting_to(const py::function& report, Options options) {
  options.progress = [&](const runner::Progress& now) {
    const GilLock lock;
    call_python(report, py::make_tuple(now.task, now.done, now.total, now.measure, now.value));
  };
  return options;
}

void train(const std::string& pipeline, const std::string& model, const Options& options,
           const py::function& report) {
  without_gil([&] { runner::train(pipeline, model, reporting_to(report, options)); });
}

py::tuple check_labels(const std::string& pipeline, const Options& options,
                       const py::function& report) {
  const auto [suspects, inconsistencies] =
      without_gil([&] { return runner::check_labels(pipeline, reporting_to(report, options)); });
  const auto use_row = [](const runner::Inconsistency::Use& use) {
    return std::tuple(use.label, use.count, transformed(use.places, [](const runner::Place& place) {
                        return std::pair(message(place.file), place.line);
                      }));
  };
  return py::make_tuple(
      mistake_rows(suspects), transformed(inconsistencies, [&](const auto& phrase) {
        return std::tuple(phrase.layer, phrase.text, transformed(phrase.uses, use_row));
      }));
}

auto experiment(const std::string& file, const std::string& folder, const Options& options,
                const py::function& report) {
  return transformed(
      without_gil([&] { return runner::experiment(file, folder, reporting_to(report, options)); }),
      [](const runner::Winner& w) {
        return std::tuple(w.variant, w.corpus, w.setting, w.layer, w.metric, w.score,
                          py::bytes(w.pipeline));
      });
}

void bind_error(py::module_& module) {
  static const py::handle error = PyErr_NewExceptionWithDoc(
      "tagline.Error", "A failure, with the command line's message.", nullptr, nullptr);
  module.attr("Error") = error;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const runner::Error& failure) {
      raise_with_cause(error(message(failure.what())), failure);
    }
  });
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  wait_for_native_calls_at_exit();
  bind_error(module);
  bind_options(module);
  bind_document(module);
  bind_arrow(module);
  bind_model(module);
  bind_selection(module);
  bind_command_line(module);
  module.def("train", train);
  module.def("check_labels", check_labels);
  module.def("experiment", experiment);
  module.def("pipeline_folder", [] { return py::bytes(runner::pipeline_folder()); });
  module.def("version", runner::version);
}

}  // namespace tagline::python
