#include "core/server/label_studio.hpp"

#include <fmt/core.h>

#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "core/base/suggest.hpp"
#include "core/formats/usual_names.hpp"
#include "core/io/strings.hpp"

namespace tagline::server {
namespace {

using boost::property_tree::ptree;
using nlohmann::json;

// The parser of XML recurses.
constexpr std::ptrdiff_t max_tags = 5000;
// An answer repeats them for each span.
constexpr std::size_t max_attribute_bytes = 256;

// As Label Studio's template for named entities has it, unless the project says otherwise.
struct Project {
  std::string from_name = "label";
  std::string to_name = "text";
  std::string text_key = "text";
  std::map<std::string, std::string> labels;  // by the model's type, in lower case
};

void find_tags(const ptree& tree, std::string_view name, std::vector<const ptree*>& found) {
  for (const auto& [tag, child] : tree) {
    if (tag == name) found.push_back(&child);
    find_tags(child, name, found);
  }
}

std::string attribute(const ptree& tag, const std::string& name) {
  std::string value = tag.get("<xmlattr>." + name, "");
  if (value.size() <= max_attribute_bytes) return value;
  throw runner::InputError(
      fmt::format("a '{}' in 'label_config' has more than {} bytes", name, max_attribute_bytes));
}

Project read_project(const std::string& configuration) {
  if (std::ranges::count(configuration, '<') > max_tags)
    throw runner::InputError(fmt::format("'label_config' has more than {} tags", max_tags));
  ptree tree;
  try {
    std::istringstream stream(configuration);
    read_xml(stream, tree);
  } catch (const boost::property_tree::xml_parser_error& error) {
    throw runner::InputError("'label_config' is not XML: " + error.message());
  }
  std::vector<const ptree*> controls;
  std::vector<const ptree*> texts;
  find_tags(tree, "Labels", controls);
  find_tags(tree, "Text", texts);
  for (const ptree* control : controls) {
    for (const ptree* text : texts) {
      const std::string value = attribute(*text, "value");
      if (attribute(*text, "name") != attribute(*control, "toName") || !value.starts_with('$'))
        continue;
      Project project{attribute(*control, "name"), attribute(*text, "name"), value.substr(1)};
      std::vector<const ptree*> labels;
      find_tags(*control, "Label", labels);
      for (const ptree* label : labels) {
        const std::string own = attribute(*label, "value");
        project.labels.try_emplace(core::ascii_lower(own), own);
        for (const auto& type : core::split(attribute(*label, "predicted_values"), ','))
          project.labels[core::ascii_lower(core::trimmed(type))] = own;
      }
      return project;
    }
  }
  throw runner::InputError("'label_config' has no <Labels> whose toName is a <Text>");
}

core::Names span_layers(const runner::Model& model) {
  core::Names names;
  for (const runner::Layer& layer : model.layers()) {
    if (layer.kind == runner::Layer::Kind::spans) names.push_back(layer.name);
  }
  std::erase_if(
      names, [all = names.size()](const auto& name) { return !core::names_entities(name, all); });
  if (names.empty()) throw runner::InputError("the model finds no spans to predict");
  return names;
}

json predict(const Served& served, const Project& project, const std::string& text) {
  const runner::Document document = served.model.label(text);
  json results = json::array();
  double score = 1;
  for (const auto& layer : span_layers(served.model)) {
    for (const float sentence : document.sentence_scores(layer)) score *= sentence;
    for (const runner::Span& span : document.spans(layer)) {
      const std::string type(span.type);
      const auto label = project.labels.find(core::ascii_lower(type));
      results.push_back(
          {{"id", fmt::format("r{}", results.size() + 1)},
           {"from_name", project.from_name},
           {"to_name", project.to_name},
           {"type", "labels"},
           {"score", span.score},
           {"value",
            {{"start", span.code_points.begin},
             {"end", span.code_points.end},
             {"text", span.text},
             {"labels", json::array({label != project.labels.end() ? label->second : type})}}}});
    }
  }
  return {{"result", std::move(results)}, {"score", score}, {"model_version", served.version}};
}

const json* find_member(const json* object, const std::string& name) {
  return object != nullptr && object->contains(name) ? &(*object)[name] : nullptr;
}

}  // namespace

Reply predict_tasks(const Served& served, std::string_view body) {
  const json request = parse_body(body);
  const json* tasks = find_member(&request, "tasks");
  if (tasks == nullptr || !tasks->is_array()) throw runner::InputError("'tasks' must be an array");
  require_raw_text(served);
  const json* configuration = find_member(&request, "label_config");
  const Project project = configuration != nullptr && configuration->is_string() &&
                                  !configuration->get_ref<const std::string&>().empty()
                              ? read_project(configuration->get<std::string>())
                              : Project{};
  json results = json::array();
  for (const json& task : *tasks) {
    const json* data = find_member(&task, "data");
    const json* text = find_member(data, project.text_key);
    if (text == nullptr) text = find_member(data, "$undefined$");  // from a file of plain text
    if (text == nullptr || !text->is_string()) {
      throw runner::InputError(fmt::format("task {} has no string '{}' in its 'data'",
                                           results.size() + 1, project.text_key));
    }
    results.push_back(predict(served, project, text->get_ref<const std::string&>()));
  }
  return json_reply({{"results", std::move(results)}, {"model_version", served.version}});
}

}  // namespace tagline::server
