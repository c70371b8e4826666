// Reads and writes strings, so that a test is an input and the result it should give.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "core/formats/offset_spans.hpp"
#include "core/formats/read/reader.hpp"
#include "core/formats/write/writer.hpp"
#include "tests/support/files.hpp"

namespace tagline::tests {

using core::Documents;
using core::Format;
using core::Names;
using core::ReadOptions;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

inline core::Warn into(Names& warnings) {
  return [&warnings](const std::string& message) { warnings.push_back(message); };
}

// A stand-in for a tokenizer: white space ends a token, and a document is one sentence.
inline core::Tokenization split_at_spaces(const Documents& documents) {
  core::Tokenization tokenization;
  auto& starts = tokenization.sentences.sequence_starts;
  for (const std::string_view text : documents.texts()) {
    for (std::size_t end = 0, at = 0; (at = text.find_first_not_of(" \t\n", end)) != text.npos;) {
      end = std::min(text.find_first_of(" \t\n", at), text.size());
      tokenization.tokens.push_back(
          {static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end)});
    }
    if (tokenization.tokens.size() > starts.back()) starts.push_back(tokenization.tokens.size());
    tokenization.sentences.document_starts.push_back(starts.size() - 1);
  }
  return tokenization;
}

struct Read {
  std::vector<Documents> batches;
  Names warnings;

  Read(std::string_view bytes, const ReadOptions& options, std::string_view name = "in.txt") {
    const Folder folder;
    const auto reader = core::open_reader(folder.write(name, bytes), options, into(warnings));
    while (auto documents = reader->next()) batches.push_back(std::move(*documents));
  }

  Read& tokenized() {
    for (Documents& batch : batches) {
      if (batch.is_raw) core::set_tokens(batch, split_at_spaces(batch));
      core::MisfitSpans misfits;
      misfits.add(batch);
      misfits.report(into(warnings));
    }
    return *this;
  }

  Names texts() const {
    Names all;
    for (const Documents& batch : batches) {
      for (const auto text : batch.texts()) all.emplace_back(text);
    }
    return all;
  }

  // Each sentence as "word/label word/label", with every column.
  Names sentences() {
    Names all;
    for (const Documents& batch : tokenized().batches) {
      for (const auto sentence : core::sentences_of_batch(batch)) {
        Names tokens;
        for (const auto token : core::sentence_tokens(batch, sentence)) {
          Names cells;
          for (const auto& [name, data] : batch.columns) {
            cells.emplace_back(data.dictionary[data.symbols[token]]);
          }
          tokens.push_back(core::join(cells, "/"));
        }
        all.push_back(core::join(tokens, " "));
      }
    }
    return all;
  }

  // With every column shown.
  std::string written(Format format) {
    std::string out;
    for (const Documents& batch : tokenized().batches) {
      const core::ViewPtr root = core::seal(batch.sentences);
      core::WriteOptions options{format};
      std::vector<core::LayerPtr> sealed;
      std::vector<Layer> layers;
      for (const auto& [name, data] : batch.columns) {
        options.layers.push_back({name, data.kind});
        layers.push_back(sealed.emplace_back(core::seal(data, root))->get());
      }
      core::make_writer(options, into(warnings))->write(batch, layers, out);
    }
    return out;
  }
};

template <class Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const core::Failure& failure) {
    return failure.what();
  }
  return "no failure";
}

inline std::string refusal(std::string_view bytes, const ReadOptions& options,
                           std::string_view name = "in.txt") {
  return failure_of([&] { Read(bytes, options, name); });
}

inline std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

inline const ReadOptions word_ner{Format::conll, {"word", "ner"}};

}  // namespace tagline::tests
