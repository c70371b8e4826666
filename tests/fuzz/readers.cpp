// Every reader, and the tokenizer and every writer behind them. The first byte picks the format and
// the second the options.
#include <sys/syscall.h>
#include <unistd.h>

#include "core/data/dataset.hpp"
#include "core/data/label_columns.hpp"
#include "core/formats/write/writer.hpp"
#include "core/host/plugins.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace {

using namespace tagline;
using namespace tagline::core;

struct Fixture {
  Context context;
  Plugin plugin = *Plugins({}, context.warner()).find("icu-tokenizer");
  HostedStage tokenizer{plugin, {"word", {}, resolve_options(plugin, Node::map()), "en"}, context};
  StageScratch scratch;
  int descriptor = static_cast<int>(syscall(SYS_memfd_create, "input", 0));
  std::string path = fmt::format("/proc/self/fd/{}", descriptor);
};

Fixture& fixture() {
  static Fixture instance;
  return instance;
}

// One on the first two tokens of each sentence.
LayerPtr some_spans(const ViewPtr& view) {
  LayerData spans{.kind = Kind::spans};
  for (const auto sentence : view->get().sequences()) {
    if (const Indices tokens = view->get().sequence(sentence); !tokens.empty()) {
      spans.symbols.push_back(spans.dictionary.intern("A"));
      spans.ranges.push_back({tokens.first(), std::min(tokens.first() + 2, tokens.past())});
    }
    spans.end_row();
  }
  return seal(std::move(spans), view);
}

void write_in_every_format(const Documents& documents, const LayerSet& columns) {
  WriteOptions options;
  std::vector<Layer> layers;
  for (const auto& [name, column] : columns.layers) {
    options.layers.push_back({name, column->get().kind()});
    layers.push_back(column->get());
  }
  for (const auto& name : writable_formats()) {
    options.format = *parse_format(name);
    options.extends_table = name == "csv" && !documents.verbatim.header.empty();
    try {
      std::string out;
      make_writer(options, fixture().context.warner())->write(documents, layers, out);
    } catch (const Failure&) {
      continue;  // not every format can show every layer
    }
  }
}

void read(std::uint8_t format, std::uint8_t flags) {
  Fixture& with = fixture();
  const Names formats = readable_formats();
  ReadOptions options{.format = *parse_format(formats[format % formats.size()]),
                      .encoding = (flags & 12U) == 12 ? "UTF-16LE" : "UTF-8",
                      .skip_malformed = (flags & 1U) != 0,
                      .batch_tokens = (flags & 2U) != 0 ? 1U : 1000U};
  options.keeps_verbatim = (flags & 64U) != 0;
  if (options.format == Format::csv && (flags & 128U) != 0) {
    options.text_column = "text";
  } else if (has_positional_columns(options.format)) {
    options.columns = (flags & 16U) != 0 ? Names{"_", "word", "ner"} : Names{"word", "ner"};
  } else if (options.format == Format::csv && (flags & 16U) != 0) {
    options.layout = {"_", "word", "ner"};
    options.columns = {"ner"};
    options.has_header = (flags & 32U) != 0;
  } else {
    options.gold = (flags & 32U) != 0 ? Names{"ner"} : Names{};
    options.columns = own_columns(with.path, options);
    std::erase(options.columns, "word");
  }
  const auto reader = open_reader(with.path, options, with.context.warner());
  while (auto documents = reader->next()) {
    LayerSet columns = take_columns(*documents, &with.tokenizer, with.scratch, with.context);
    if (is_raw_text(options)) columns.layers["found"] = some_spans(columns.root);
    write_in_every_format(*documents, columns);
    for (const auto& [name, column] : columns.layers) respell_tags(column, name == "ner");
    check_words(columns, *documents);
  }
}

}  // namespace

int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  fixture();  // loaded now, so that the fuzzer counts the plugin's coverage too
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const int file = fixture().descriptor;
  if (size < 2 || ftruncate(file, 0) != 0 || pwrite(file, data + 2, size - 2, 0) < 0) return -1;
  read(data[0], data[1]);
  return 0;
} catch (const Failure&) {
  return 0;
}
