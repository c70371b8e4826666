#include "core/api/packed_document.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

namespace tagline::runner {
namespace {

// Lays arrays end to end, and points fields at them once it is known where they will stay.
class ArrayBlock {
 public:
  // `make` gives the element for each index.
  template <class T, class Make>
  void add(const T*& field, Indices indices, const Make& make) {
    std::byte* out = extend(field, indices.size());
    for (const auto index : indices) {
      const T element = make(index);
      std::memcpy(out, &element, sizeof element);
      out += sizeof element;
    }
  }

  template <class T>
  void add(const T*& field, const T* first, std::size_t count) {
    std::copy_n(reinterpret_cast<const std::byte*>(first), count * sizeof(T), extend(field, count));
  }

  std::vector<std::byte> take() {
    std::vector<std::byte> block(bytes_.data(), bytes_.data() + std::exchange(used_, 0));
    for (const auto& [field, offset] : fields_) {
      const std::byte* const array = block.data() + offset;
      std::memcpy(field, static_cast<const void*>(&array), sizeof array);
    }
    fields_.clear();
    return block;
  }

  // Room for the caller to fill at once.
  template <class T>
  std::byte* extend(const T*& field, std::size_t count) {
    const std::size_t offset = (used_ + alignof(T) - 1) / alignof(T) * alignof(T);
    used_ = offset + count * sizeof(T);
    if (used_ > bytes_.size()) bytes_.resize(std::max(used_, 2 * bytes_.size()));
    fields_.emplace_back(static_cast<void*>(&field), offset);
    return bytes_.data() + offset;
  }

 private:
  std::vector<std::byte> bytes_;
  std::size_t used_ = 0;
  std::vector<std::pair<void*, std::size_t>> fields_;
};

// Numbers anew the symbols that one document uses, in a time that is not that of the whole batch.
class UsedSymbols {
 public:
  void start(Dictionary dictionary) {
    for (const Symbol old : used_) numbers_[old] = unused;
    used_.clear();
    if (numbers_.size() < dictionary.size()) numbers_.resize(dictionary.size(), unused);
  }

  Symbol operator()(Symbol old) {
    if (numbers_[old] == unused) {
      numbers_[old] = static_cast<Symbol>(used_.size());
      used_.push_back(old);
    }
    return numbers_[old];
  }

  void pack(Dictionary from, tagline_dictionary& to, ArrayBlock& block) const {
    to.count = static_cast<std::uint32_t>(used_.size());
    std::uint32_t size = 0;
    block.add(to.offsets, {0, to.count + 1}, [&](Symbol symbol) {
      return size += symbol > 0 ? static_cast<std::uint32_t>(from[used_[symbol - 1]].size()) : 0;
    });
    std::byte* out = block.extend(to.bytes, size);
    for (const Symbol old : used_) {
      for (const char letter : from[old]) *out++ = static_cast<std::byte>(letter);
    }
    block.add(to.hashes, {0, to.count}, [&](Symbol symbol) { return from.hash(used_[symbol]); });
  }

 private:
  static constexpr Symbol unused = std::numeric_limits<Symbol>::max();

  std::vector<Symbol> numbers_;  // by old symbol
  std::vector<Symbol> used_;
};

// What a document has of one view of its batch.
struct ViewPart {
  View view;
  std::size_t parent = 0;  // its place among the parts
  Indices sequences{0, 0};
  Indices units{0, 0};
};

tagline::Range counted_from(std::uint32_t zero, tagline::Range range) {
  return {range.begin - zero, range.end - zero};
}

// The starts of some rows, and the end of the last.
Indices bounds_of(Indices rows) { return {rows.first(), rows.past() + 1}; }

}  // namespace

class Document::Packed::Packer {
 public:
  Packer(const core::Documents& documents, const core::LayerSet& set, ShownLayers shown)
      : documents_(&documents), shown_(std::move(shown)) {
    place_of(set.root->get());
    for (const core::ShownLayer& each : std::span(*shown_).subspan(1)) {
      const tagline::Layer layer = held_.emplace_back(core::with_items(set.find(each.name)))->get();
      widths_.push_back(set.find(each.name)->data().width);
      layers_.emplace_back(layer, place_of(layer.view()));
    }
  }

  std::shared_ptr<const Packed> pack(std::uint32_t document) {
    auto packed = std::make_shared<Packed>();
    packed->shown = shown_;
    packed->format = documents_->format;
    packed->views.resize(parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      ViewPart& part = parts_[i];
      const std::uint32_t* const starts = part.view.raw().sequence_starts;
      part.sequences = core::sequences_under(part.view, sentences_of(*documents_, document));
      part.units = {starts[part.sequences.first()], starts[part.sequences.past()]};
      if (i > 0) packed->views[i].parent = &packed->views[part.parent];
      pack_view(part, packed->views[i]);
    }
    packed->layers.resize(layers_.size());
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      const auto& [layer, view] = layers_[i];
      packed->layers[i].view = &packed->views[view];
      packed->layers[i].width = widths_[i];
      pack_layer(layer, parts_[view], packed->layers[i]);
    }

    const std::string_view whole = documents_->text[document];
    const Indices own = parts_[0].units;
    const char* bytes = nullptr;
    const tagline::Range* ranges = nullptr;
    block_.add(bytes, whole.data(), whole.size());
    block_.add(ranges, documents_->tokens.data() + own.first(), own.size());
    packed->arrays = block_.take();
    packed->text = {bytes, whole.size()};
    packed->tokens = {ranges, own.size()};
    const auto& runs = documents_->multiword_tokens;
    for (auto run = std::ranges::lower_bound(runs, own.first(), {}, &tagline::Range::begin);
         run != runs.end() && run->end <= own.past(); ++run) {
      packed->multiword_tokens.push_back(counted_from(own.first(), *run));
    }
    const auto& words = documents_->respelt_words;
    for (auto word = words.lower_bound(own.first()); word != words.lower_bound(own.past()); ++word)
      packed->respelt_words.emplace(word->first - own.first(), word->second);
    return packed;
  }

 private:
  std::size_t place_of(View view) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (&parts_[i].view.raw() == &view.raw()) return i;
    }
    if (view.is_root() && !parts_.empty()) return 0;
    const std::size_t parent = view.is_root() ? 0 : place_of(view.parent());
    parts_.push_back({view, parent});
    return parts_.size() - 1;
  }

  void pack_view(const ViewPart& part, tagline_view& to) {
    const tagline_view& from = part.view.raw();
    to.size = sizeof to;
    to.sequence_count = part.sequences.size();
    block_.add(to.sequence_starts, bounds_of(part.sequences),
               [&](auto i) { return from.sequence_starts[i] - part.units.first(); });
    to.document_count = 1;
    block_.add(to.document_starts, {0, 2}, [&](auto i) { return i * to.sequence_count; });
    if (part.view.is_root()) return;

    const ViewPart& parent = parts_[part.parent];
    block_.add(to.parents, part.sequences,
               [&](auto i) { return from.parents[i] - parent.sequences.first(); });
    block_.add(to.ranks, part.sequences, [&](auto i) { return part.view.rank(i); });
    block_.add(to.scores, part.sequences, [&](auto i) { return part.view.score(i); });
    block_.add(to.extents, part.units,
               [&](auto i) { return counted_from(parent.units.first(), from.extents[i]); });
  }

  void pack_layer(tagline::Layer from, const ViewPart& part, tagline_layer& to) {
    const Indices rows = core::has_unit_rows(from.kind()) ? part.units : part.sequences;
    to.size = sizeof to;
    to.kind = from.raw().kind;
    to.row_count = rows.size();
    list_items(from, rows);
    if (from.kind() != Kind::labels) {
      std::uint32_t start = 0;
      block_.add(to.row_starts, bounds_of(rows), [&](auto row) {
        return start += row > rows.first() ? from.items(row - 1).size() : 0;
      });
    }

    const Indices all(0, static_cast<std::uint32_t>(items_.size()));
    symbols_.start(from.dictionary());
    block_.add(to.symbols, all, [&](auto i) { return symbols_(from.symbol(items_[i])); });
    if (from.has_values())
      block_.add(to.values, all, [&](auto i) { return from.value(items_[i]); });
    if (from.has_sequence_scores()) {
      to.sequence_score_count = part.sequences.size();
      block_.add(to.sequence_scores, part.sequences,
                 [&](auto i) { return from.sequence_score(i); });
    }
    if (from.kind() == Kind::spans && !items_.empty()) {
      block_.add(to.ranges, all,
                 [&](auto i) { return counted_from(part.units.first(), from.range(items_[i])); });
      pack_links(from, {items_.front(), items_.back() + 1}, to);
    }
    symbols_.pack(from.dictionary(), to.dictionary, block_);
  }

  void list_items(tagline::Layer from, Indices rows) {
    if (from.kind() == Kind::labels) {
      items_.resize(rows.size());
      std::iota(items_.begin(), items_.end(), rows.first());
      return;
    }
    items_.clear();
    for (const auto row : rows) {
      for (const auto item : from.items(row)) items_.push_back(item);
    }
  }

  void pack_links(tagline::Layer from, Indices items, tagline_layer& to) {
    links_.clear();
    for (const Link link : from.links()) {
      if (!items.contains(link.from)) continue;
      links_.push_back({link.from - items.first(), link.to - items.first(), symbols_(link.role)});
    }
    to.link_count = static_cast<std::uint32_t>(links_.size());
    block_.add(to.links, links_.data(), links_.size());
  }

  const core::Documents* documents_;
  ShownLayers shown_;
  std::vector<core::LayerPtr> held_;
  // A dense layer is packed as its attributes, which writers take, along with its width.
  std::vector<std::uint32_t> widths_;
  std::vector<ViewPart> parts_;
  std::vector<std::pair<tagline::Layer, std::size_t>> layers_;  // each with its view's place
  ArrayBlock block_;
  UsedSymbols symbols_;
  std::vector<std::uint32_t> items_;
  std::vector<Link> links_;
};

std::vector<std::shared_ptr<const Document::Packed>> Document::Packed::pack(
    const core::Documents& documents, const core::LayerSet& set, const ShownLayers& shown) {
  Packer packer(documents, set, shown);
  std::vector<std::shared_ptr<const Packed>> all;
  all.reserve(documents.document_count());
  for (const auto i : Indices(0, documents.document_count())) all.push_back(packer.pack(i));
  return all;
}

}  // namespace tagline::runner
