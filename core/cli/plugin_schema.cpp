// A JSON Schema of pipeline files, from the plugins' declarations.
#include <cmath>

#include "core/cli/flags.hpp"
#include "core/cli/json.hpp"
#include "core/data/catalog.hpp"
#include "core/host/options.hpp"

namespace tagline::cli {
namespace {

using Schema = JsonValue;

// All that does not depend on what is installed.
constexpr std::string_view frame = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "A tagline pipeline",
  "type": "object", "additionalProperties": false,
  "patternProperties": {"^inputs\\+$": {"$ref": "#/definitions/names"}},
  "if": {"required": ["extends"]},
  "else": {
    "required": ["stages"],
    "properties": {
      "data": {"additionalProperties": {"$ref": "#/definitions/data"}},
      "stages": {"minProperties": 1, "additionalProperties": {"$ref": "#/definitions/stage"}}}},
  "properties": {
    "tagline": {"description": "The version of this file's format", "const": 1},
    "extends": {"description": "The ready recipe, or the file, that this one changes",
                "type": "string"},
    "language": {"description": "The language of the text, such as en", "type": "string"},
    "seed": {"description": "Seeds all training", "type": "integer", "minimum": 0, "default": 1},
    "jackknife": {
      "description": "Folds in which a stage labels its own training data; 0 turns it off",
      "type": "integer", "minimum": 0, "maximum": 100, "not": {"const": 1}, "default": 5},
    "inputs": {"description": "The layers that the input brings", "$ref": "#/definitions/names"},
    "data": {"description": "The corpora, by name", "type": "object"},
    "stages": {"description": "The stages, by the name of the layer that each writes",
               "type": "object"}},
  "definitions": {
    "names": {"type": ["string", "array"], "items": {"type": "string"}},
    "data": {
      "type": "object", "additionalProperties": false,
      "properties": {
        "corpus": {"description": "A corpus of the catalogue"},
        "train": {"description": "The files to learn from", "$ref": "#/definitions/names"},
        "dev": {"description": "The files to tune on", "$ref": "#/definitions/names"},
        "test": {"description": "The files to score on", "$ref": "#/definitions/names"},
        "columns": {"description": "The name of each column; _ skips one",
                    "$ref": "#/definitions/names"},
        "format": {"description": "By default, the files' ending tells"},
        "header": {"description": "Whether a table begins with a header row", "type": "boolean"},
        "encoding": {"description": "The files' encoding", "type": "string", "default": "UTF-8"},
        "offsets": {"description": "What offsets in JSON count",
                    "enum": ["code_points", "utf16", "bytes"]},
        "label_names": {"description": "The names of labels that JSON gives as numbers",
                        "type": ["array", "object"]},
        "relabel": {"description": "Labels to replace", "type": "object"},
        "malformed": {"description": "What a row that cannot be read leads to",
                      "enum": ["error", "skip"]},
        "provides": {"description": "Layers, and the columns that stand for them", "type": "object"}}},
    "stage": {"type": "object", "anyOf": [{"required": ["use"]}, {"required": ["source"]}],
              "properties": {"use": {"description": "The plugin"},
                             "source": {"description": "A model to take this stage from, frozen"}}}}
})";

Schema item_schema(const tagline_option& option) {
  if (option.choices != nullptr) return {{"enum", core::split(option.choices, '|')}};
  if (option.type == TAGLINE_TYPE_BOOL) return {{"type", "boolean"}};
  // tagline reads any scalar as text, but an editor sees a number in `column: 2`.
  if (option.type >= TAGLINE_TYPE_STRING) return {{"type", {"string", "number", "boolean"}}};
  Schema number{{"type", option.type == TAGLINE_TYPE_INTEGER ? "integer" : "number"}};
  if (option.minimum == option.maximum) return number;
  if (std::isfinite(option.minimum)) number["minimum"] = option.minimum;
  if (std::isfinite(option.maximum)) number["maximum"] = option.maximum;
  return number;
}

Schema option_schema(const core::Plugin& plugin, const tagline_option& option) {
  const Schema item = item_schema(option);
  Schema schema = item;
  if (option.shape == TAGLINE_SHAPE_LIST) {
    schema = {{"anyOf", {{{"type", "array"}, {"items", item}}, item}}};
  } else if (option.shape == TAGLINE_SHAPE_MAP) {
    schema = {{"type", "object"}, {"additionalProperties", item}};
  }
  schema["description"] = option.help;
  if (option.default_value != nullptr) {
    schema["default"] = to_json_value(core::default_of(plugin, option));
  }
  return schema;
}

Schema stage_schema(const core::Plugin& plugin) {
  Schema schema{{"required", {"use"}}, {"additionalProperties", false}};
  schema["properties"]["use"]["description"] = plugin.raw().summary;
  for (const tagline_option* option : core::stage_keys(plugin)) {
    schema["properties"][option->name] = option_schema(plugin, *option);
    if ((option->flags & TAGLINE_OPTION_REQUIRED) != 0 && option->default_value == nullptr) {
      schema["required"].push_back(option->name);
    }
  }
  return schema;
}

void print_schema(const Arguments& arguments) {
  const Session session(arguments);
  Schema schema = Schema::parse(frame);
  Schema& data = schema["definitions"]["data"]["properties"];
  data["corpus"]["enum"] = core::catalog().keys();
  data["format"]["enum"] = core::readable_formats();
  Schema& stage = schema["definitions"]["stage"];
  const auto plugins = session.plugins.all();
  stage["properties"]["use"]["enum"] = core::transformed(plugins, &core::Plugin::name);
  for (const core::Plugin* plugin : plugins) {
    Schema& rule = stage["allOf"].emplace_back();
    rule["if"]["properties"]["use"]["const"] = plugin->name();
    rule["if"]["required"] = {"use"};
    rule["then"] = stage_schema(*plugin);
  }
  print(schema.dump(2, ' ', false, Schema::error_handler_t::replace) + "\n");
}

}  // namespace

Command plugin_schema_command() {
  return {"plugin schema",
          {},
          "Print a JSON Schema of pipeline files, for completion in editors",
          with_common_flags({}),
          {"tagline plugin schema --plugin-path build/plugins > pipeline.schema.json"},
          print_schema};
}

}  // namespace tagline::cli
