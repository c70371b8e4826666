#pragma once

#include <functional>
#include <iterator>
#include <map>

namespace tagline::learn {

// The items with the k highest scores, the highest first; of equals, the earliest.
template <class Item>
class TopK {
 public:
  explicit TopK(std::size_t k) : k_(k) {}

  // Calls make() for the item only if it gets in.
  template <class Make>
  void offer(double score, const Make& make) {
    if (items_.size() == k_ && (k_ == 0 || score <= items_.rbegin()->first)) return;
    items_.emplace(score, make());
    if (items_.size() > k_) items_.erase(std::prev(items_.end()));
  }
  const auto& items() const { return items_; }
  std::pair<double, Item> pop() {
    const auto best = items_.extract(items_.begin());
    return {best.key(), best.mapped()};
  }

 private:
  std::size_t k_;
  std::multimap<double, Item, std::greater<>> items_;
};

}  // namespace tagline::learn
