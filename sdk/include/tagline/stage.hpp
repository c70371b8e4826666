// The classes that a plugin derives from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tagline/builders.hpp>
#include <tagline/config.hpp>
#include <tagline/host.hpp>
#include <tagline/layer.hpp>

namespace tagline {

struct About {
  const char* name;  // what `use:` says
  const char* version;
  const char* summary;  // one line
};

namespace detail {

// A base for classes that are used through references.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

}  // namespace detail

// One thread's working memory for one stage, kept from batch to batch.
class Scratch {
 public:
  explicit Scratch(void** slot) : slot_(slot) {}

  // Made from `arguments` on first use. A stage asks for the same T every time.
  template <class T, class... Arguments>
  T& get(const Arguments&... arguments) const {
    if (*slot_ == nullptr) *slot_ = static_cast<detail::Interface*>(new Holder<T>(arguments...));
    return static_cast<Holder<T>*>(static_cast<detail::Interface*>(*slot_))->value;
  }

 private:
  template <class T>
  struct Holder final : detail::Interface {
    template <class... Arguments>
    explicit Holder(const Arguments&... from) : value(from...) {}
    T value;
  };

  void** slot_;
};

// Some whole documents: the layers that the stage declared, and their view.
class Batch {
 public:
  explicit Batch(const tagline_batch& raw) : raw_(&raw) {}

  View view() const { return View(*raw_->view); }
  // False only for an input that is optional, held out, or read for scores alone.
  bool has(Reads input) const { return raw_->inputs[input.index] != nullptr; }
  Layer operator[](Reads input) const { return Layer(*raw_->inputs[input.index]); }

 private:
  const tagline_batch* raw_;
};

class Output {
 public:
  Output(const tagline_output& raw, Host host, Scratch scratch)
      : raw_(&raw), host_(host), scratch_(scratch) {}

  // A stage may skip a layer, or its scores, if nobody wants them.
  bool wants(Writes output) const { return raw_->wanted[output.index] >= TAGLINE_WANT_SYMBOLS; }
  bool wants_scores(Writes output) const {
    return raw_->wanted[output.index] >= TAGLINE_WANT_SCORES;
  }

  void write(Writes output, const LayerBuilder& layer) { write_raw(output, layer.raw()); }
  void write(Writes output, const Dense& layer) { write_raw(output, layer.raw()); }
  // Comes before the layers declared with Rows::of_new_view.
  void write(const ViewBuilder& view) {
    const tagline_view raw = view.raw();
    detail::check(raw_->write_view(raw_->context, &raw));
  }

  const Host& host() const { return host_; }
  Scratch scratch() const { return scratch_; }

 private:
  void write_raw(Writes output, const tagline_layer& raw) {
    detail::check(raw_->write_layer(raw_->context, output.index, &raw));
  }

  const tagline_output* raw_;
  Host host_;
  Scratch scratch_;
};

// Reads layers and writes layers, as its constructor declared through Config.
class Stage : public detail::Interface {
 public:
  // Called from many threads at once. A document's result must not depend on the rest of the batch.
  virtual void run(const Batch& batch, Output& out) const = 0;
};

// A feature of the word alone. It is called once for each distinct word of a batch, and taggers
// sum its weights once for each word, so even a costly one slows labelling very little.
class WordFeature : public Stage {
 public:
  // Every word feature has this option.
  static constexpr Option<std::string> from{"from", "The labels layer to describe", "word"};

  virtual void describe(std::string_view word, Attributes& out) const = 0;

  void run(const Batch& batch, Output& out) const final {
    const Dictionary words = batch[words_].dictionary();
    Attributes attributes;
    for (const Symbol word : words.symbols()) {
      describe(words[word], attributes);
      attributes.end_unit();
    }
    out.write(attributes_, attributes);
  }

  // TAGLINE_PLUGIN calls this after the constructor.
  void connect(const Config& config) {
    words_ = config.reads(from);
    attributes_ = config.writes(Kind::attributes, Rows::of_symbols);
  }

 protected:
  Reads words() const { return words_; }

 private:
  Reads words_;
  Writes attributes_;
};

}  // namespace tagline
