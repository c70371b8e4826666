#pragma once

#include "bigrams.hpp"

namespace tagline::word_clusters {

// The exchange algorithm (Kneser and Ney 1993): each word in turn moves to the cluster where the
// text is likeliest. It is sequential, and so has one result.
class Exchange {
 public:
  // Words are numbered from the commonest, and there are no fewer of them than clusters.
  Exchange(std::span<const Word> text, Word word_count, Cluster cluster_count);

  // Visits every word, and returns how many moved.
  Word pass();

  std::span<const Cluster> clusters() const { return clusters_; }
  const ClusterPairs& pairs() const { return pairs_; }

 private:
  // One word's neighbours on one side, by cluster.
  struct Side {
    std::vector<Count> counts;
    std::vector<Cluster> seen;
  };

  void gather(Word word, const Neighbours& neighbours, Side& side);
  void add_word(Cluster cluster, std::int64_t sign);
  void find_gains();

  NLogN f_;
  Neighbours previous_;
  Neighbours next_;
  std::vector<Cluster> clusters_;
  ClusterPairs pairs_;

  // Of the word in hand. Where it follows itself, that is on neither side.
  Side left_;
  Side right_;
  Count repeats_ = 0;
  Count tokens_ = 0;
  std::vector<double> gains_;
};

}  // namespace tagline::word_clusters
