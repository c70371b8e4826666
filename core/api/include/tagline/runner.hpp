// Trains, opens and runs models from C++. Link tagline::runner.
//
//   const auto model = tagline::runner::Model::open("starter.tagline");
//   const auto document = model.label("Maria Okafor flew to Lisbon.");
//   for (const auto& span : document.spans("ner")) std::cout << span.type << span.text;
//
// Text is UTF-8. Models and documents are immutable and cheap to copy, and any number of threads
// may use one at once.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tagline::core {
class PluginProvider;
}

#pragma GCC visibility push(default)
namespace tagline::runner {

// Every failure but std::bad_alloc, with the message that the command line would print.
class Error : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// The fault is in the records that were given, rather than in the model.
class InputError : public Error {
 public:
  using Error::Error;
};

struct Progress {
  std::string_view task;
  std::uint64_t done = 0;
  std::uint64_t total = 0;   // 0 if unknown
  std::string_view measure;  // names `value`, as "loss" does, or is empty
  double value = 0;
};

struct Options {
  std::vector<std::string> plugin_paths{};  // as --plugin-path: folders, or single libraries
  std::vector<std::string> overrides{};     // as --set: "stages.ner.threshold=0.5"
  std::vector<std::string> layers{};        // to label with; by default, the pipeline's results
  bool scores = true;                       // without them labelling is faster, and all are 1
  std::uint32_t threads = 0;                // at most; 0 means one for each core

  // Each may be empty. They are called one at a time, from any thread. What one throws stops the
  // work, and reaches the caller as it was thrown.
  std::function<void(const std::string&)> warn{};
  std::function<void(const Progress&)> progress{};

  // How the Python package hands over its plugins. It is not a stable name.
  std::shared_ptr<core::PluginProvider> provider{};
};

// From `begin` up to, but not including, `end`.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool operator==(const Range&) const = default;
};

struct Token {
  std::string_view text;
  Range bytes;        // in the document's text
  Range code_points;  // the same, as Python and JSON output count
};

struct Label {
  std::string_view name;
  float score = 1;
};

struct Span {
  std::string_view type;
  std::string_view text;
  Range tokens;
  Range bytes;
  Range code_points;
  float score = 1;
};

// A row of `width` numbers for each token.
struct Vectors {
  std::uint32_t width = 0;
  std::vector<float> numbers;
};

struct Layer {
  enum class Kind : std::uint8_t { labels, attributes, spans, values, dense };
  std::string name;
  Kind kind = Kind::labels;
  bool is_on_tokens = true;  // not on units that a stage derives, as an n-best list is
};

// One labelled text, which holds nothing of the others labelled with it. The string_views that it
// gives live as long as it, or a copy of it, does.
class Document {
 public:
  // As it was given; for tokenized input, the words with spaces between.
  std::string_view text() const;
  std::vector<Token> tokens() const;
  // The tokens of each sentence.
  std::vector<Range> sentences() const;

  // One for each token.
  std::vector<Label> labels(std::string_view layer) const;
  // From left to right.
  std::vector<Span> spans(std::string_view layer) const;
  // For each sentence, the best first.
  std::vector<std::vector<Label>> values(std::string_view layer) const;
  Vectors vectors(std::string_view layer) const;
  // For each sentence, the probability that the layer is right in all of it; or none, if its stage
  // does not say.
  std::vector<float> sentence_scores(std::string_view layer) const;
  // The text with each span replaced by "[TYPE]", and by default the other mentions of each too.
  std::string redacted(bool hides_mentions = true) const;

  // With every layer, as `--to` writes it: "jsonl", "html", "inline", "conll" and so on.
  std::string format(std::string_view name) const;

 private:
  friend class Model;
  friend class Selection;
  struct Packed;
  explicit Document(std::shared_ptr<const Packed> packed);

  std::shared_ptr<const Packed> packed_;
};

using Sentences = std::vector<std::vector<std::string>>;

struct Attribute {
  std::string name;
  float value = 1;
};

// A document that is already tokenized. Sentences with no words are left out of the result.
struct Tokenized {
  Sentences words;
  std::map<std::string, Sentences> inputs{};  // the pipeline's other `inputs`, shaped as `words`
  std::vector<std::vector<Attribute>>
      attributes{};  // the input of that name, for each word in turn
};

// A split of the pipeline's own data, or else a file that is read as that data is.
struct TestData {
  std::string split = "test";
  std::string file{};
  std::vector<std::string> columns{};  // of the file, if they differ from the data's
};

struct Score {
  std::string text;  // the table that `tagline eval` prints
  // By their paths in `tagline eval --json`, such as {"f1"} and {"types", "PER", "recall"}.
  std::map<std::vector<std::string>, double> numbers;
};

struct Place {
  std::string file;
  std::uint64_t line = 0;
};

// A disagreement between a model and the gold, as in `tagline eval --errors --json`.
struct Mistake {
  std::string kind;  // "missed", "spurious", "wrong_type" or "wrong_boundary"
  std::string layer;
  Place place;
  std::string before;  // these three run on from one another
  std::string text;
  std::string after;
  std::string gold;  // a label or a type; "O" for no span
  std::string predicted;
  std::string gold_text;
  std::string predicted_text;
  std::optional<float> score;  // the model's probability of what it predicted
};

// A phrase that has different labels in different places.
struct Inconsistency {
  struct Use {
    std::string label;
    std::uint32_t count = 0;
    std::vector<Place> places;  // the first few
  };

  std::string layer;
  std::string text;
  std::vector<Use> uses;  // the commonest first
};

// As in `tagline check --labels --json`.
struct LabelCheck {
  std::vector<Mistake> suspects;
  std::vector<Inconsistency> inconsistencies;
};

// What a feature adds to the score of a token's label, less what it adds to the runner-up's.
struct Evidence {
  std::uint32_t token = 0;
  std::string label;
  std::string feature;
  float weight = 0;
};

class Model {
 public:
  // Also takes a CRFsuite model, or a pipeline file that has nothing to learn.
  static Model open(const std::string& path, const Options& options = {});
  // Copies the bytes.
  static Model from_bytes(std::string_view bytes, const Options& options = {});

  // The model file, which the options do not alter.
  std::string bytes() const;
  // Those that its documents have, besides the words.
  const std::vector<Layer>& layers() const;
  // Those of the pipeline's `inputs` that it needs, besides the words.
  const std::vector<std::string>& inputs() const;
  // The libraries that it needs and that are not built in.
  std::vector<std::string> plugin_libraries() const;

  // On the calling thread.
  Document label(std::string_view text) const;
  Document label(const Tokenized& document) const;
  // The same results, in order, but in batches and in parallel. For a stream labelled in parts,
  // `before` counts the documents of earlier parts, so that a message gives the right number.
  std::vector<Document> label_all(const std::vector<std::string>& texts,
                                  std::uint64_t before = 0) const;
  std::vector<Document> label_all(const std::vector<Tokenized>& documents,
                                  std::uint64_t before = 0) const;

  // Takes records of the jsonl format, or one array of them, and gives output records in the same
  // form. On the calling thread.
  std::string label_records(std::string_view json) const;

  // By layer.
  std::map<std::string, Score> evaluate(const TestData& data = {}) const;
  // By layer, then by kind, and the most confident first.
  std::vector<Mistake> mistakes(const TestData& data = {}) const;
  // By layer, the `top` strongest features at each token, where its stage can tell them.
  std::map<std::string, std::vector<Evidence>> explain(std::string_view text,
                                                       std::uint32_t top = 5) const;

 private:
  friend class Selection;
  struct State;
  explicit Model(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

// As `tagline select`: keeps the `count` sentences that are most worth annotating, of any number of
// documents. Only one thread may use it at a time.
class Selection {
 public:
  struct Sentence {
    Document document;
    std::uint64_t source = 0;  // the document that it is from, counted from 0
  };

  Selection(const Model& model, std::uint32_t count);

  void add(const std::vector<std::string>& texts);
  void add(const std::vector<Tokenized>& documents);
  // The best first.
  std::vector<Sentence> take();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// As `tagline check PIPELINE --labels`.
LabelCheck check_labels(const std::string& pipeline, const Options& options = {});

// The setting of a grid that did best on development data.
struct Winner {
  std::string variant;
  std::string corpus;
  std::string setting;
  std::string layer;
  std::string metric;
  double score = 0;
  std::string pipeline;  // the path of its file, which is ready to train
};

// As `tagline experiment FILE -o FOLDER`. Returns a winner for each variant and corpus with a grid.
std::vector<Winner> experiment(const std::string& file, const std::string& folder,
                               const Options& options = {});

// As `tagline train PIPELINE -o MODEL`, so `pipeline` may be a ready recipe's name. A failure
// leaves an earlier file of that name as it was.
void train(const std::string& pipeline, const std::string& model, const Options& options = {});

// Where the ready pipelines are, such as starter.yaml.
std::string pipeline_folder();
std::string version();

}  // namespace tagline::runner
#pragma GCC visibility pop
