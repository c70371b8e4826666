#include "tests/support/properties.hpp"

#include "core/io/cells.hpp"
#include "core/io/strings.hpp"
#include "reading.hpp"

namespace tagline::tests {
namespace {

std::string drawn_from(const Names& pieces) {
  return core::join(*rc::gen::container<Names>(rc::gen::elementOf(pieces)), "");
}

// Tab-separated sentences of awkward words.
std::string drawn_columns(bool with_spaces) {
  Names words{"a", "#", "#b", "=", "दि", "😀", "a/b", "/", "_", "\"", "\\", "1", "1-2", "|", ":"};
  if (with_spaces) words.emplace_back("New Delhi");
  std::string bytes;
  for (int sentences = *rc::gen::inRange(0, 70); sentences > 0; --sentences) {
    for (int tokens = *rc::gen::inRange(1, 4); tokens > 0; --tokens) {
      bytes += *rc::gen::elementOf(words) + (tokens == 2 ? "\tB-X\n" : "\t#\n");
    }
    bytes += '\n';
  }
  return bytes;
}

TEST(FormatProperties, SplittingMatchesAPlainSearch) {
  EXPECT_TRUE(holds([] {
    const std::string line = "a" + drawn_from({"\t", "\b", "b", "\x89", "दि"});
    core::Cells cells;
    core::split_at_tabs(line, cells);
    RC_ASSERT(Names(cells.begin(), cells.end()) == core::split(line, '\t'));
  }));
}

TEST(FormatProperties, WhatIsWrittenIsReadBack) {
  for (const Format format :
       {Format::conll, Format::conllu, Format::conllup, Format::jsonl, Format::slash}) {
    EXPECT_TRUE(holds([format] {
      const std::string bytes = drawn_columns(format != Format::slash);
      Read first(bytes, word_ner);
      RC_ASSERT(first.written(Format::conll) == bytes);
      RC_ASSERT(Read(first.written(format), {format, word_ner.columns}).sentences() ==
                first.sentences());
    }));
  }
}

// Mostly malformed input, read with skipping, reaches the corners of every reader.
TEST(FormatProperties, TokensAreSlicesAndBatchesChangeNothing) {
  const Names pieces{"\n",
                     "\n",
                     "\n\n",
                     "\r",
                     " ",
                     "\t",
                     "#",
                     "é",
                     "a/B ",
                     "a\tO\n",
                     "b O\n",
                     "-DOCSTART-\n",
                     "# newdoc\n",
                     "# sent_id = 1\n",
                     "# text = ab\n",
                     "\n1\tb\t_\tX\t_\t_\t_\t_\t_\tSpaceAfter=No\n",
                     "\n{\"text\":\"é b\",\"k\":1}\n",
                     "\n{\"tokens\":[\"a\",\"é\"]}\n",
                     "\n{\"text\":\"\"}\n"};
  for (const std::string& name : core::readable_formats()) {
    EXPECT_TRUE(holds([&] {
      ReadOptions options{.format = *core::parse_format(name), .skip_malformed = true};
      std::string bytes = drawn_from(pieces);
      if (options.format == Format::conllup) bytes.insert(0, "# global.columns = FORM NER\n");
      if (options.format == Format::csv) {
        bytes = "sep=\t\nsentence_key\ttoken_no\tword\n" +
                drawn_from({"d1s1\t1\ta\n", "d2s1\t2\t'é\n", "\t", "\n", "b"});
      }
      Read whole(bytes, options);
      options.batch_tokens = *rc::gen::inRange(0, 4);
      Read cut(bytes, options);
      for (const Format to : {Format::conll, Format::conllu, Format::conllup, Format::csv,
                              Format::jsonl, Format::lines}) {
        RC_ASSERT(cut.written(to) == whole.written(to));
      }
      for (const Documents& batch : cut.batches) {
        const core::LayerData& words = batch.columns[0].data;
        for (const auto document : Indices(0, batch.document_count())) {
          for (const auto token : core::document_tokens(batch, document)) {
            RC_ASSERT(core::slice(batch.text[document], batch.token_bytes(token)) ==
                      words.dictionary[words.symbols[token]]);
          }
        }
      }
    })) << name;
  }
}

}  // namespace
}  // namespace tagline::tests
