// tagline._crfsuite: the parts of tagline.crfsuite that touch every feature.
#include <pybind11/stl.h>

#include <tagline/error.hpp>

#include "python/crfsuite/tagger.hpp"
#include "python/crfsuite/training.hpp"
#include "python/gil.hpp"

namespace tagline::python {
namespace {

using namespace py::literals;
using Training = CrfsuiteTraining;

py::list dicts_of(const Items& items) {
  py::list all;
  for (std::size_t t = 0; t < items.size(); ++t) {
    const py::dict item;
    for (const Items::Attribute& each : items[t]) item[py::str(items.name(each))] = each.value;
    all.append(item);
  }
  return all;
}

// Runs work(report) without the interpreter's lock, which it takes back for each report.
template <class Work>
void run_reporting(const py::function& function, const Work& work) {
  without_gil([&] {
    work([&](const Training::Iteration& now) {
      const GilLock lock;
      py::object step = py::none();
      if (now.step)
        step = py::make_tuple(now.step->gradient_norm, now.step->trials, now.step->length);
      call_python(function,
                  py::make_tuple(now.loss, now.norm, now.active_features, step, now.held_out.labels,
                                 now.held_out.right_sequences, now.held_out.sequences));
    });
  });
}

void run_online(Training& self, int max_passes, double c1, double c2, bool is_tuned,
                const py::function& function) {
  run_reporting(function, [&](const Training::Report& report) {
    self.run_online(max_passes, c1, c2, is_tuned, report);
  });
}

void run_lbfgs(Training& self, int max_iterations, double c1, double c2, int memories,
               double epsilon, int period, double delta, int line_search, int max_trials,
               std::uint32_t threads, const py::function& function) {
  const learn::LbfgsSettings settings{
      memories, epsilon, period, delta, learn::LbfgsSettings::LineSearch(line_search), max_trials};
  run_reporting(function, [&](const Training::Report& report) {
    self.run_lbfgs(max_iterations, c1, c2, settings, threads, report);
  });
}

void bind_training(py::module_& module) {
  py::class_<CrfsuiteDataset>(module, "Dataset")
      .def(py::init())
      .def("append", &CrfsuiteDataset::append);
  py::class_<Training>(module, "Training")
      .def(py::init<const CrfsuiteDataset&, int>())
      .def("choose_features",
           [](Training& self, double min_frequency, bool all_states, bool all_transitions) {
             self.choose_features({min_frequency, all_states, all_transitions});
           })
      .def("feature_count", &Training::feature_count)
      .def("labels", &Training::labels)
      .def("run_online", run_online)
      .def("run_lbfgs", run_lbfgs, "max_iterations"_a, "c1"_a, "c2"_a, "memories"_a, "epsilon"_a,
           "period"_a, "delta"_a, "line_search"_a, "max_trials"_a, "threads"_a, "report"_a)
      .def("model", [](const Training& self) { return py::bytes(self.model()); });
}

}  // namespace

PYBIND11_MODULE(_crfsuite, module) {
  wait_for_native_calls_at_exit();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& failure) {
      py::set_error(PyExc_ValueError, failure.what());
    }
  });
  py::class_<Items>(module, "Items")
      .def(py::init([](py::handle sequence) {
        Items items;
        items.assign(sequence);
        return items;
      }))
      .def("items", dicts_of)
      .def("__len__", &Items::size);
  py::class_<CrfsuiteTagger>(module, "Tagger")
      .def(py::init<py::bytes>())
      .def("file", &CrfsuiteTagger::file)
      .def("labels", &CrfsuiteTagger::labels)
      .def("attributes", &CrfsuiteTagger::attributes)
      .def("weights", &CrfsuiteTagger::weights, "of_transitions"_a)
      .def("set", &CrfsuiteTagger::set)
      .def("tag", &CrfsuiteTagger::tag)
      .def("marginals", &CrfsuiteTagger::marginals)
      .def("marginal", &CrfsuiteTagger::marginal)
      .def("probability", &CrfsuiteTagger::probability);
  bind_training(module);
}

}  // namespace tagline::python
