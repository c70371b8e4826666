#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <tagline/error.hpp>
#include <tagline/learn/features/templates.hpp>
#include <utility>

namespace tagline::learn {
namespace {

constexpr int farthest_offset = 100;
constexpr std::size_t max_terms_in_conjunction = 8;
constexpr std::size_t max_expansions = 1000;
constexpr std::string_view blanks = " \t\r";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

class Scanner {
 public:
  Scanner(std::string_view text, std::string context) : rest_(text), context_(std::move(context)) {}

  bool at_end() const { return trimmed(rest_).empty(); }
  bool accept(std::string_view word) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  void expect(std::string_view word) {
    if (!accept(word)) expected(fmt::format("'{}'", word));
  }
  bool skip_past(std::string_view word) {
    const std::size_t at = rest_.find(word);
    if (at != std::string_view::npos) rest_.remove_prefix(at + word.size());
    return at != std::string_view::npos;
  }
  // Up to the first of `stops` that has no backslash before it.
  std::string text_before(std::string_view stops, std::string_view what) {
    std::string text;
    for (rest_ = trimmed(rest_); !rest_.empty() && stops.find(rest_[0]) == std::string_view::npos;
         rest_.remove_prefix(1)) {
      if (rest_[0] == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      text += rest_[0];
    }
    if (trimmed(text).empty()) expected(what);
    return std::string(trimmed(text));
  }
  int number() {
    accept("+");  // which also passes over blanks
    int value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::invalid_argument) expected("a whole number");
    if (error != std::errc() || value < -farthest_offset || value > farthest_offset) {
      fail(fmt::format("numbers must be between -{0} and {0}", farthest_offset));
    }
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(fmt::format("{}: {}", context_, problem));
  }
  [[noreturn]] void expected(std::string_view what) const {
    fail(at_end() ? fmt::format("expected {} at its end", what)
                  : fmt::format("expected {} before '{}'", what, trimmed(rest_)));
  }

 private:
  std::string_view rest_;
  std::string context_;
};

// term = layer [ "[" ["any"] offset [".." offset] "]" ] [ "={" word {"," word} "}" ]
// Returns the terms that it stands for: one for each offset of a range, unless that is a bag.
std::vector<Term> parse_term(Scanner& in) {
  Term term{in.text_before("[]|={}, ", "a layer's name")};
  bool is_bag = false;
  if (in.accept("[")) {
    is_bag = in.accept("any");
    term.first = in.number();
    term.last = in.accept("..") ? in.number() : term.first;
    in.expect("]");
    if (term.last < term.first) {
      in.fail(fmt::format("a range runs upwards; write {}..{}", term.last, term.first));
    }
  }
  if (in.accept("=")) {
    in.expect("{");
    do {
      term.among.push_back(in.text_before(",}", "a word"));
    } while (in.accept(","));
    in.expect("}");
    std::ranges::sort(term.among);
  }
  if (is_bag) return {term};
  std::vector<Term> terms;
  for (int offset = term.first; offset <= term.last; ++offset) {
    terms.push_back({term.layer, offset, offset, term.among});
  }
  return terms;
}

void conjoin(Template& conjunction, Term term, const Scanner& in) {
  if (conjunction.terms.size() == max_terms_in_conjunction) {
    in.fail(fmt::format("a conjunction may have at most {} terms", max_terms_in_conjunction));
  }
  conjunction.terms.push_back(std::move(term));
}

// The rest of a line of a template file.
Template parse_macros(Scanner& in, std::span<const std::string_view> columns) {
  Template conjunction;
  while (in.skip_past("%")) {
    for (const char* macro : {"X[", "t[", "T[", "m[", "M["}) {
      if (!in.accept(macro)) continue;
      in.fail(
          "of Wapiti's macros only %x is read; for lower case, affixes or patterns, name the "
          "layers "
          "of a word-form or patterns stage in 'features'");
    }
    in.expect("x[");
    const int offset = in.number();
    in.expect(",");
    const auto column = static_cast<std::size_t>(in.number());
    in.expect("]");
    if (column >= columns.size()) {
      in.fail(fmt::format("columns count the pipeline's 'inputs' from 0, and it has {}",
                          columns.size()));
    }
    conjoin(conjunction, {std::string(columns[column]), offset, offset}, in);
  }
  return conjunction;
}

}  // namespace

std::string Template::text() const {
  std::string text = sees_previous_label ? "label[-1]" : "";
  for (const Term& term : terms) {
    if (!text.empty()) text += '|';
    text += term.first == term.last
                ? fmt::format("{}[{}]", term.layer, term.first)
                : fmt::format("{}[any {}..{}]", term.layer, term.first, term.last);
    if (term.among.empty()) continue;
    text += "={";
    for (const std::string& word : term.among) {
      for (const char c : word) text.append(c == ',' || c == '}' || c == '\\' ? 1 : 0, '\\') += c;
      text += ',';
    }
    text.back() = '}';
  }
  return text.empty() ? "bias" : text;
}

std::vector<Template> parse_templates(std::string_view text) {
  Scanner in(text, fmt::format("in the template '{}'", text));
  std::vector<Template> templates(1);
  do {
    const std::vector<Term> terms = parse_term(in);
    if (terms[0].layer == "label") {
      if (terms[0].first != -1 || terms.back().last != -1 || !terms[0].among.empty()) {
        in.fail("of the tagger's own labels a template sees just the previous one, as label[-1]");
      }
      for (Template& each : templates) each.sees_previous_label = true;
      continue;
    }
    if (templates.size() * terms.size() > max_expansions) {
      in.fail(fmt::format("its ranges have over {} combinations; narrow them", max_expansions));
    }
    for (const Template& start : std::exchange(templates, {})) {
      for (const Term& term : terms) conjoin(templates.emplace_back(start), term, in);
    }
  } while (in.accept("|"));
  if (!in.at_end()) in.expected("'|'");
  return templates;
}

std::vector<Template> parse_crfpp(std::string_view text,
                                  std::span<const std::string_view> columns) {
  std::vector<Template> templates;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1);
    const std::string_view line = trimmed(text.substr(0, text.find('\n')));
    text.remove_prefix(end + 1);
    if (line.empty() || line[0] == '#') continue;

    const std::size_t comment = std::min(line.find(" #"), line.find("\t#"));
    Scanner in(line.substr(0, comment),
               fmt::format("in line {} of the template file, '{}'", number, line));
    // Wapiti also has lower case, and '*' for both kinds.
    const bool is_both = in.accept("*");
    const bool is_bigram = is_both || in.accept("B") || in.accept("b");
    if (!is_bigram && !in.accept("U") && !in.accept("u")) in.expected("'U', 'B' or '*'");
    Template conjunction = parse_macros(in, columns);
    if (is_both) templates.push_back(conjunction);
    conjunction.sees_previous_label = is_bigram;
    templates.push_back(std::move(conjunction));
  }
  return templates;
}

}  // namespace tagline::learn
