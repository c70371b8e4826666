// The HMM's equations, written out plainly over strings, for ASCII words without digits or hyphens.
#pragma once

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tagline::tests {

using Strings = std::vector<std::string>;

struct Sentence {
  Strings words;
  Strings labels;
};

class ReferenceHmm {
 public:
  ReferenceHmm(const std::vector<Sentence>& corpus, std::set<std::string> labels, std::size_t order)
      : labels_(std::move(labels)), order_(order), votes_(order + 1, 1) {
    std::map<std::string, double> frequencies;
    for (const Sentence& sentence : corpus) {
      for (const auto& word : sentence.words) ++frequencies[word];
    }
    for (const Sentence& sentence : corpus) {
      for (const Strings& gram : grams_of(sentence)) {
        for (std::size_t n = 0; n <= order; ++n) counts_[context(gram, n)].add(gram[2], 1);
      }
      for (std::size_t t = 0; t < sentence.words.size(); ++t) {
        count_word(sentence.words[t], sentence.labels[t], frequencies[sentence.words[t]]);
      }
    }
    for (const Sentence& sentence : corpus) {
      for (const Strings& gram : grams_of(sentence)) vote(gram);
    }
  }

  double weight(std::size_t length) const {
    double all = 0;
    for (const double count : votes_) all += count;
    return votes_[length] / all;
  }

  // Proportional to P(labels | words).
  double joint(const Sentence& sentence) {
    double product = 1;
    for (const Strings& gram : grams_of(sentence)) product *= transition(gram);
    for (std::size_t t = 0; t < sentence.words.size(); ++t) {
      product *= emission(sentence.words[t], sentence.labels[t]);
    }
    return product;
  }

 private:
  struct Row {
    void add(const std::string& outcome, double count) {
      of[outcome] += count;
      total += count;
    }
    std::map<std::string, double> of;
    double total = 0;
  };

  static std::string case_of(const std::string& word) { return std::isupper(word[0]) ? "^" : "_"; }
  static std::string lower(std::string word) {
    for (char& c : word) c = static_cast<char>(std::tolower(c));
    return word;
  }
  static std::string suffix(const std::string& word, std::size_t length) {
    return "suffix " + case_of(word) + word.substr(word.size() - length);
  }
  static std::string context(const Strings& gram, std::size_t length) {
    return "after " + (length > 1 ? gram[0] + " " : "") + (length > 0 ? gram[1] : "");
  }
  static std::vector<Strings> grams_of(const Sentence& sentence) {
    Strings states{"#", "#"};
    for (std::size_t t = 0; t < sentence.words.size(); ++t) {
      states.push_back(case_of(sentence.words[t]) + sentence.labels[t]);
    }
    states.emplace_back("#");
    std::vector<Strings> grams;
    for (auto at = states.begin(); at + 2 != states.end(); ++at) grams.emplace_back(at, at + 3);
    return grams;
  }

  void count_word(const std::string& word, const std::string& label, double frequency) {
    for (const auto& group : {case_of(word), "word " + word, "folded " + lower(word)}) {
      counts_[group].add(label, 1);
    }
    for (std::size_t n = 0; n <= word.size() && frequency <= 10; ++n) {
      counts_[suffix(word, n)].add(label, 1 / frequency);
    }
  }

  void vote(const Strings& gram) {
    std::vector<double> shares;
    for (std::size_t n = 0; n <= order_; ++n) {
      Row& row = counts_[context(gram, n)];
      shares.push_back(row.total == 1 ? 0 : (row.of[gram[2]] - 1) / (row.total - 1));
    }
    ++votes_[static_cast<std::size_t>(std::ranges::max_element(shares) - shares.begin())];
  }

  double transition(const Strings& gram) {
    Row& all = counts_[context(gram, 0)];
    double share = (all.of[gram[2]] + 1) / (all.total + 2 * label_count() + 1);
    double sum = weight(0) * share;
    for (std::size_t n = 1; n <= order_; ++n) {
      Row& row = counts_[context(gram, n)];
      if (row.total > 0) share = row.of[gram[2]] / row.total;
      sum += weight(n) * share;
    }
    return sum;
  }

  double emission(const std::string& word, const std::string& label) {
    const auto refined = [&](const std::string& group, double k, double wider) {
      return (counts_[group].of[label] + k * wider) / (counts_[group].total + k);
    };
    const double prior = refined(case_of(word), label_count(), 1 / label_count());
    double p = prior;
    for (std::size_t n = 0; n <= word.size(); ++n) p = refined(suffix(word, n), 5, p);
    if (counts_["word " + word].total > 0) return refined("word " + word, 0.5, p) / prior;
    Row& folded = counts_["folded " + lower(word)];
    return (folded.total > 0 ? (p + folded.of[label] / folded.total) / 2 : p) / prior;
  }

  double label_count() const { return static_cast<double>(labels_.size()); }

  std::set<std::string> labels_;
  std::size_t order_;
  std::vector<double> votes_;
  std::map<std::string, Row> counts_;
};

}  // namespace tagline::tests
