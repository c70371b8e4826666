#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

// One document and some layers on it; the first is `word`.
class Page {
 public:
  explicit Page(const std::vector<std::vector<std::string_view>>& sentences)
      : documents_(core::documents_from_words(sentences)), root(core::seal(documents_.sentences)) {
    add("word", documents_.columns[0].data);
  }

  void add(const std::string& name, const core::LayerData& data, const core::ViewPtr& view = {}) {
    options.layers.push_back({name, data.kind});
    layers_.push_back(sealed_.emplace_back(core::seal(data, view ? view : root))->get());
  }

  std::string as(Format format) {
    options.format = format;
    std::string out;
    core::make_writer(options, into(warnings))->write(documents_, layers_, out);
    return out;
  }

 private:
  Documents documents_;
  std::vector<core::LayerPtr> sealed_;
  std::vector<Layer> layers_;

 public:
  core::ViewPtr root;
  core::WriteOptions options;
  Names warnings;
};

// For other kinds than labels, all the items are one row.
core::LayerData layer_of(Kind kind, const Names& items, const std::vector<Range>& ranges = {},
                         const std::vector<float>& values = {}) {
  core::LayerData data{.kind = kind, .values = values, .ranges = ranges};
  for (const std::string& item : items) data.symbols.push_back(data.dictionary.intern(item));
  data.end_row();
  return data;
}

Page ann_lee_left() {
  Page page({{"Ann", "Lee", "left"}});
  page.add("pos", layer_of(Kind::labels, {"N", "N", "V"}, {}, {0.5, 1, 0.25}));
  page.add("ner", layer_of(Kind::spans, {"PER"}, {{0, 2}}, {0.75}));
  return page;
}

TEST(Writers, ShowLabelsAndSpans) {
  Page page = ann_lee_left();
  EXPECT_EQ(page.as(Format::conll), "Ann\tN\tB-PER\nLee\tN\tI-PER\nleft\tV\tO\n\n");
  EXPECT_EQ(page.as(Format::inline_spans), "[PER Ann/N Lee/N] left/V\n");
  EXPECT_EQ(page.as(Format::jsonl),
            R"({"text":"Ann Lee left","tokens":[)"
            R"({"word":"Ann","start":0,"end":3,"pos":"N","scores":{"pos":0.5}},)"
            R"({"word":"Lee","start":4,"end":7,"pos":"N","scores":{"pos":1}},)"
            R"({"word":"left","start":8,"end":12,"pos":"V","scores":{"pos":0.25}}],)"
            R"("sentences":[[0,3]],"spans":{"ner":[)"
            R"({"type":"PER","start":0,"end":7,"text":"Ann Lee","score":0.75}]}})"
            "\n");
  EXPECT_THAT(page.as(Format::html), HasSubstr("PER <i>75%</i></b></mark>"));
  page.options.scheme = labels::Scheme::bilou;
  EXPECT_EQ(page.as(Format::slash), "Ann/N/B-PER Lee/N/L-PER left/V/O\n");
  page.options.colour = true;
  EXPECT_THAT(page.as(Format::inline_spans), HasSubstr("m[PER\x1b[0m Ann"));
  EXPECT_THAT(page.warnings, IsEmpty());
}

TEST(Writers, NestOrStackSpansOrSayThatTheyCannot) {
  Page page({{"a", "b", "c"}});
  page.add("s", layer_of(Kind::spans, {"Z", "X", "Y"}, {{1, 3}, {0, 1}, {0, 2}}));
  EXPECT_EQ(page.as(Format::inline_spans), "[Y [X a] b] c\n  a [Z b c]\n");
  EXPECT_EQ(page.as(Format::conll), "a\tB-Y\tB-X\nb\tI-Y\tB-Z\nc\tO\tI-Z\n\n");
  EXPECT_THROW(page.as(Format::lines), core::Failure);
}

TEST(Writers, KeepHostileTokensHarmless) {
  Page page({{"<b>&", "\x1b[2J\u009B\u202E", "a\tb\nc", "# d"}});
  EXPECT_THAT(page.as(Format::html), AllOf(HasSubstr("&lt;b&gt;&amp;"), Not(HasSubstr("<b>"))));
  EXPECT_EQ(page.as(Format::inline_spans), "<b>& \uFFFD[2J\uFFFD\uFFFD a b c # d\n");
  EXPECT_THAT(Read(page.as(Format::conll), {Format::conll}).written(Format::slash),
              ::testing::EndsWith(" a_b_c #_d\n"));
  EXPECT_THAT(page.as(Format::jsonl), AllOf(HasSubstr(R"("a\tb\nc")"), HasSubstr(R"(\u001b)")));
}

TEST(Writers, ShowAnNBestList) {
  Page page({{"a", "b"}, {"c"}});
  const auto nbest = core::seal({.sequence_starts = {0, 2, 4, 5},
                                 .parents = {0, 0, 1},
                                 .ranks = {0, 1, 0},
                                 .scores = {-1, -2, 0},
                                 .extents = {{0, 1}, {1, 2}, {0, 1}, {1, 2}, {2, 3}}},
                                page.root);
  page.add("n", layer_of(Kind::labels, {"A", "B", "C", "D", "E"}), nbest);
  EXPECT_EQ(page.as(Format::conll), "# n = -1 -2\na\tA\tC\nb\tB\tD\n\n# n = 0\nc\tE\n\n");
  EXPECT_THAT(
      page.as(Format::jsonl),
      HasSubstr(R"("sequences":{"n":[{"sentence":0,"rank":0,"score":-1,"labels":["A","B"]},)"
                R"({"sentence":0,"rank":1,"score":-2,"labels":["C","D"]},{"sentence":1,)"));
  EXPECT_THAT(page.warnings, IsEmpty());
  EXPECT_EQ(page.as(Format::lines), "a/A b/B c/E\n");
  EXPECT_THAT(page.warnings, ElementsAre(HasSubstr("only the best")));
}

TEST(Writers, MapDerivedUnitsToTheWords) {
  Page page({{"a", "b", "c"}});
  const auto phrases = core::seal(
      {.sequence_starts = {0, 2}, .parents = {0}, .extents = {{0, 1}, {1, 3}}}, page.root);
  core::LayerData spans = layer_of(Kind::spans, {"R", "A"}, {{1, 2}, {0, 1}});
  spans.links = {{0, 1, spans.dictionary.intern("arg")}};
  page.add("rel", spans, phrases);
  page.add("tag", layer_of(Kind::labels, {"P", "Q"}), phrases);
  EXPECT_THAT(page.as(Format::jsonl),
              AllOf(HasSubstr(R"({"type":"R","start":2,"end":5,"text":"b c","links":{"arg":[0]}})"),
                    HasSubstr(R"("tokens":[[0,1],[1,3]],"labels":["P","Q"])")));
  EXPECT_EQ(page.as(Format::conll), "a\tB-A\t_\nb\tB-R\t_\nc\tI-R\t_\n\n");
  EXPECT_THAT(page.warnings, ElementsAre(HasSubstr("cannot show 'tag'")));
}

TEST(Writers, ShowValuesAndAttributes) {
  Page page({{"ram"}});
  page.add("hi", layer_of(Kind::values, {"राम", "रम"}));
  EXPECT_EQ(page.as(Format::lines), "ram\tराम\tरम\n");
  EXPECT_EQ(page.as(Format::inline_spans), "ram\n  hi: राम, रम\n");
  EXPECT_THAT(failure_of([&] { page.as(Format::crfsuite); }), HasSubstr("attributes"));
  page.add("f", layer_of(Kind::attributes, {"a", "b"}, {}, {1, 0.5}));
  EXPECT_EQ(page.as(Format::conll), "ram\tराम\ta|b:0.5\n\n");
  EXPECT_THAT(page.as(Format::jsonl),
              AllOf(HasSubstr(R"("f":{"a":1,"b":0.5})"),
                    HasSubstr(R"("values":{"hi":[{"sentence":0,"values":["राम","रम"]}]})")));
}

}  // namespace
}  // namespace tagline::tests
