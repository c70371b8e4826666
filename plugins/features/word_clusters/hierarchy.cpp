#include "hierarchy.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace tagline::word_clusters {
namespace {

// Keeps what merging each two clusters would gain, which is never above 0. A merge changes just
// three terms in the gain of any other pair, so the whole tree takes cubic time.
class Merger {
 public:
  explicit Merger(ClusterPairs pairs)
      : pairs_(std::move(pairs)),
        live_(pairs_.cluster_count()),
        gains_(live_.size(), std::vector<double>(live_.size())) {
    std::iota(live_.begin(), live_.end(), 0);
    for_each_pair([&](Cluster a, Cluster b) { gains_[a][b] = gain(a, b); });
  }

  // The first of the two stands for both from now on.
  std::pair<Cluster, Cluster> merge_best() {
    Cluster kept = live_[0];
    Cluster gone = live_[1];
    for_each_pair([&](Cluster a, Cluster b) {
      if (gains_[a][b] > gains_[kept][gone]) std::tie(kept, gone) = std::pair(a, b);
    });
    for_each_pair([&](Cluster a, Cluster b) {
      gains_[a][b] -= gain_beside(kept, a, b) + gain_beside(gone, a, b);
    });
    move_counts(gone, kept);
    std::erase(live_, gone);
    for_each_pair([&](Cluster a, Cluster b) {
      gains_[a][b] = a == kept || b == kept ? gain(a, b) : gains_[a][b] + gain_beside(kept, a, b);
    });
    return {kept, gone};
  }

 private:
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (std::size_t i = 0; i < live_.size(); ++i) {
      for (std::size_t j = i + 1; j < live_.size(); ++j) visit(live_[i], live_[j]);
    }
  }

  double pooling(Count n, Count m) const { return f_(n + m) - f_(n) - f_(m); }

  // From the pairs that a and b make with a third cluster.
  double gain_beside(Cluster third, Cluster a, Cluster b) const {
    return pooling(pairs_.after(third)[a], pairs_.after(third)[b]) +
           pooling(pairs_.before(third)[a], pairs_.before(third)[b]);
  }

  double gain(Cluster a, Cluster b) const {
    const auto after_a = pairs_.after(a);
    const auto after_b = pairs_.after(b);
    double sum = pooling(after_a[a], after_a[b]) + pooling(after_b[a], after_b[b]) +
                 pooling(after_a[a] + after_a[b], after_b[a] + after_b[b]) -
                 2 * pooling(pairs_.size(a), pairs_.size(b));
    for (const Cluster c : live_) {
      if (c == a || c == b) continue;
      sum += pooling(after_a[c], after_b[c]) + pooling(pairs_.before(a)[c], pairs_.before(b)[c]);
    }
    return sum;
  }

  // What `from` had is left behind, and never read.
  void move_counts(Cluster from, Cluster to) {
    for (const Cluster c : live_) pairs_.add(to, c, pairs_.after(from)[c]);
    for (const Cluster c : live_) pairs_.add(c, to, pairs_.before(from)[c]);
    pairs_.grow(to, pairs_.size(from));
  }

  NLogN f_;
  ClusterPairs pairs_;
  std::vector<Cluster> live_;  // in order
  std::vector<std::vector<double>> gains_;
};

}  // namespace

std::vector<std::string> paths_of(ClusterPairs pairs) {
  std::vector<std::string> paths(pairs.cluster_count());
  Merger merger(std::move(pairs));
  std::vector<std::pair<Cluster, Cluster>> merges;
  while (merges.size() + 1 < paths.size()) merges.push_back(merger.merge_best());
  std::ranges::reverse(merges);
  for (const auto& [kept, gone] : merges) {
    paths[gone] = paths[kept] + '1';
    paths[kept] += '0';
  }
  return paths;
}

}  // namespace tagline::word_clusters
