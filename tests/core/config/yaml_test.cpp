#include "core/config/yaml.hpp"

#include <gmock/gmock.h>

#include "core/config/overrides.hpp"
#include "tests/support/files.hpp"

namespace tagline::core {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Node parse(const std::string& text) { return parse_yaml(text, {.name = "p.yaml"}); }

auto fails_with(const std::string& text) { return ThrowsMessage<Failure>(HasSubstr(text)); }

TEST(Yaml, GivesEachValueItsPlace) {
  const Node root = parse("a:\n  b: [x, y]\n");
  EXPECT_EQ(root.at("a").at("b").key_place.prefix(), "p.yaml:2:3: ");
  EXPECT_EQ(root.at("a").at("b").items[1].place.prefix(), "p.yaml:2:10: ");
}

TEST(Yaml, RefusesAKeyGivenTwice) {
  EXPECT_THAT([] { parse("a: 1\nb: 2\na: 3\n"); },
              fails_with("p.yaml:3:1: the key 'a' is given twice"));
}

TEST(Yaml, LeavesTypesToTheReader) {
  const Node root = parse("language: no\nseed: 010\nrate: 1e-3\n");
  EXPECT_EQ(root.at("language").as_text(), "no");
  EXPECT_EQ(root.at("seed").as_integer(0, 99), 10);
  EXPECT_DOUBLE_EQ(root.at("rate").as_real(), 0.001);
  EXPECT_THAT([&] { root.at("rate").as_integer(0, 9); },
              fails_with("'rate' must be a whole number"));
  EXPECT_THAT([] { parse("x: 0,5").at("x").as_real(); }, fails_with("such as 0.5, but is '0,5'"));
}

TEST(Yaml, ExpandsAliases) {
  EXPECT_EQ(parse("a: &list [x, y]\nb: *list\n").at("b").as_names(), (Names{"x", "y"}));
}

TEST(Yaml, RefusesRunawayAliasesAndDepth) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  }
  EXPECT_THAT([&] { parse(bomb); }, fails_with("with aliases expanded"));
  EXPECT_THAT([] { parse("a: &a [*a]"); }, fails_with("its own container"));
  EXPECT_THAT([] { parse(std::string(300, '[') + std::string(300, ']')); },
              fails_with("nested more than"));
}

TEST(Yaml, NamesTheUsualSlips) {
  const tests::Folder folder;
  EXPECT_THAT([&] { read_yaml(folder.write("p.yaml", "a:\n\tb: 1\n")); },
              fails_with("p.yaml:2:1: indent with spaces"));
  EXPECT_THAT([&] { read_yaml(folder.write("p.yaml", "a:\n\u00A0\u00A0b: 1\n")); },
              fails_with("no-break space"));
  EXPECT_THAT([] { parse("features: [word[0], pos[0]]\n"); },
              fails_with("a template needs quotes"));
  EXPECT_THAT([] { parse("a: 1\n---\nb: 2\n"); }, fails_with("a second YAML document"));
  EXPECT_THAT([] { parse(", a"); }, fails_with("not valid YAML"));
}

TEST(Yaml, ReadsAFileAsWindowsSavesIt) {
  const tests::Folder folder;
  const Node root = read_yaml(folder.write("p.yaml",
                                           "\xEF\xBB\xBF"
                                           "a: x\r\nb: lists/y.txt\r\n"));
  EXPECT_EQ(root.keys(), (Names{"a", "b"}));
  EXPECT_EQ(root.at("b").as_path(), folder.path("lists/y.txt"));
}

TEST(Yaml, ReadsBackWhatItWrites) {
  for (const std::string text :
       {"", "null", "~", "-", "a: b", "word[0]|x={a,b}", " lead", "#x", "?", "two\nlines\n", "\tx",
        "दिल्ली", "'\"\\", "x?y", "---", "\u00A0"}) {
    Node root = Node::map();
    root.set("one", Node::scalar(text));
    root.set("many", Node::list({text, text}));
    root.set("keyed", Node::map()).set(text, Node::scalar("v"));
    const Node back = parse(to_yaml(root));
    EXPECT_EQ(back.at("one").as_text(), text);
    EXPECT_EQ(back.at("many").as_names(), (Names{text, text}));
    EXPECT_EQ(back.at("keyed").keys(), Names{text});
  }
}

TEST(Overrides, ReplaceAddAndRemoveWholeValues) {
  Node root = parse("a: {b: {c: 1, d: 2}, e: 3}");
  apply(parse_override("a.b={x: y=z}"), root);
  apply(parse_override("f.g=[1, 2]"), root);
  apply(parse_override("a.e=null"), root);
  EXPECT_EQ(to_yaml(root), "a:\n  b:\n    x: y=z\nf:\n  g: [1, 2]\n");
  EXPECT_THAT([&] { apply(parse_override("f.g.h=1"), root); },
              fails_with("--set f.g.h: 'g' has no keys"));
  EXPECT_THAT([] { parse_override("a.b"); }, fails_with("expected KEY=VALUE"));
}

}  // namespace
}  // namespace tagline::core
