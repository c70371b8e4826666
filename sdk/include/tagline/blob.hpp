// A stage's part of the model file. Read it back in the order in which it was written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <tagline/error.hpp>
#include <type_traits>
#include <vector>

namespace tagline {

// Arrays begin on a cache line, so that vector loads from a model are aligned.
inline constexpr std::size_t blob_alignment = 64;

inline constexpr char erased_name = '?';

// Its bytes are saved as they are, so give a struct no padding: models must be reproducible.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

class BlobWriter {
 public:
  explicit BlobWriter(const tagline_training& training) : training_(&training) {}

  template <Plain T>
  void value(const T& value) {
    append(&value, sizeof value);
  }
  // Takes a vector, span or array of plain items.
  template <class Items>
  void array(const Items& items) {
    const std::span all(items);
    static_assert(Plain<typename decltype(all)::value_type>);
    value<std::uint64_t>(all.size());
    const std::string padding(-size_ % blob_alignment, '\0');
    append(padding.data(), padding.size());
    append(all.data(), all.size_bytes());
  }
  void text(std::string_view text) {
    value<std::uint64_t>(text.size());
    append(text.data(), text.size());
  }
  template <class Texts>
  void texts(const Texts& texts) {
    value<std::uint64_t>(texts.size());
    for (const auto& each : texts) text(each);
  }

 private:
  void append(const void* data, std::size_t size) {
    detail::check(training_->save(training_->context, data, size));
    size_ += size;
  }

  const tagline_training* training_;
  std::size_t size_ = 0;
};

// Never reads past the end. Spans and views point into the model, which outlives the stage.
class BlobReader {
 public:
  explicit BlobReader(const tagline_blob& blob) : blob_(blob) {}

  // The plugin's `layout` when the blob was written.
  std::uint32_t layout() const { return blob_.layout; }

  bool is_at_end() const { return at_ == blob_.size; }

  template <Plain T>
  T value() {
    T result;
    std::memcpy(&result, take(1, sizeof result), sizeof result);
    return result;
  }
  template <Plain T>
  std::span<const T> array() {
    const auto count = value<std::uint64_t>();
    take(-at_ % blob_alignment, 1);
    return {static_cast<const T*>(take(count, sizeof(T))), count};
  }
  std::string_view text() {
    const auto count = value<std::uint64_t>();
    return {static_cast<const char*>(take(count, 1)), count};
  }
  std::vector<std::string_view> texts() {
    std::vector<std::string_view> all;
    for (auto count = value<std::uint64_t>(); count > 0; --count) all.push_back(text());
    return all;
  }

  // In `load`: says that a text of this blob is training text, which only `inspect` shows. When the
  // stage goes into another model without `feature_names`, each of its bytes becomes `erased_name`.
  void mark_name(std::string_view part) { names_.push_back(part); }
  const std::vector<std::string_view>& marked_names() const { return names_; }

  // For whatever `run` will rely on, such as sizes that agree and indices in range.
  static void require(bool holds) {
    if (!holds) fail();
  }

 private:
  [[noreturn]] static void fail() { throw Error("its data in the model file is damaged"); }
  const void* take(std::uint64_t count, std::size_t item_size) {
    require(count <= (blob_.size - at_) / item_size);
    const void* start = static_cast<const std::byte*>(blob_.data) + at_;
    at_ += count * item_size;
    return start;
  }

  tagline_blob blob_;
  std::size_t at_ = 0;
  std::vector<std::string_view> names_;
};

}  // namespace tagline
