// What is generated from the plugins' declarations.
#include <nlohmann/json.hpp>

#include "tests/core/plugin_tools/commands.hpp"

namespace tagline::tests {
namespace {

using Declarations = PluginCommands;

TEST_F(Declarations, StageReferenceIsCurrent) {
  EXPECT_EQ(output("tagline plugin list --markdown"),
            contents(source_path("docs/reference/stages.md")))
      << "Regenerate it: build/bin/tagline plugin list --markdown > docs/reference/stages.md";
}

TEST_F(Declarations, SchemaHasAThirdPartysOptions) {
  const auto schema =
      nlohmann::json::parse(output("tagline plugin schema --plugin-path " + faulty("extended")));
  const auto& rule = schema.at("definitions").at("stage").at("allOf").back();
  EXPECT_EQ(rule.at("if").at("properties").at("use").at("const"), "faulty");
  EXPECT_EQ(rule.at("then").at("properties").at("number"),
            R"({"type": "integer", "description": "Unused", "default": 1})"_json);
}

// The runner lists the keys that it takes when it meets one that is like none of them.
TEST_F(Declarations, SchemaHasTheKeysThatTheRunnerTakes) {
  const auto schema = nlohmann::ordered_json::parse(output("tagline plugin schema"));
  const auto expect_keys = [&](const nlohmann::ordered_json& part, const std::string& parent) {
    std::string keys;
    for (const auto& item : part.at("properties").items()) keys += ", " + item.key();
    EXPECT_THAT(complaint("tagline check $SOURCE/pipelines/pos.yaml --set " + parent + "zzzzzz=1"),
                HasSubstr("one of:" + keys.substr(1) + "\n"));
  };
  expect_keys(schema, "");
  expect_keys(schema.at("definitions").at("data"), "data.main.");
}

}  // namespace
}  // namespace tagline::tests
