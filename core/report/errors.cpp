#include "core/report/errors.hpp"

#include <algorithm>
#include <filesystem>

#include "core/report/frame.hpp"
#include "core/report/table.hpp"

namespace tagline::core::report {
namespace {

// A browser is slow with more.
constexpr std::size_t max_items_on_page = 10'000;

std::string title_of(ErrorKind kind) {
  std::string title(name_of(kind));
  std::ranges::replace(title, '_', ' ');
  return title;
}

std::string place_text(const FilePlace& place) {
  std::error_code gone;
  const std::string here = std::filesystem::current_path(gone) / "";
  return fmt::format("{}:{}", place.file.substr(place.file.starts_with(here) ? here.size() : 0),
                     place.line);
}

std::string one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string error_as_text(const LabelError& error) {
  const auto side = [&](const std::string& label, const std::string& text) {
    return error.kind == ErrorKind::wrong_boundary ? fmt::format("{} [{}]", label, text) : label;
  };
  return one_line(fmt::format("  {}: gold {}, predicted {}{}", place_text(error.place),
                              side(error.gold, error.gold_text),
                              side(error.predicted, error.predicted_text),
                              error.score ? fmt::format(" ({:.2f})", *error.score) : "")) +
         one_line(fmt::format("      {}[{}]{}", error.before, error.text, error.after))
             .insert(0, "\n") +
         "\n";
}

// "ORG 212; LOC 1 (train.txt:90)": only the rarer labels need looking up.
std::string uses_as_text(const Inconsistency& phrase) {
  Names parts;
  for (const auto& use : phrase.uses) {
    parts.push_back(fmt::format("{} {}", use.label, use.count));
    if (use.count == phrase.uses[0].count && use.count > use.places.size()) continue;
    parts.back() += fmt::format(" ({}{})", join(transformed(use.places, place_text)),
                                use.count > use.places.size() ? ", …" : "");
  }
  return join(parts, "; ");
}

template <class Item>
std::string text_list(const std::string& title, std::span<const Item> items, std::size_t top,
                      const auto& describe) {
  std::string text = fmt::format("\n{}: {}\n", title, items.size());
  for (const Item& item : items.first(std::min(top, items.size()))) text += describe(item);
  if (items.size() > top)
    text += fmt::format("  and {} more; --top N shows N\n", items.size() - top);
  return text;
}

std::string marked_line(const LabelError& error, const std::string& label, const std::string& own) {
  if (own.empty()) return html(error.before) + html(error.text) + html(error.after);
  // It is at one end of the text, unless the other span holds it.
  const std::size_t at =
      error.text.ends_with(own) ? error.text.size() - own.size() : error.text.find(own);
  return fmt::format(R"({}{}<mark class="wrong">{}<b dir="auto">{}</b></mark>{}{})",
                     html(error.before), html(error.text.substr(0, at)), html(own), html(label),
                     html(error.text.substr(at + own.size())), html(error.after));
}

std::string error_list(std::span<const LabelError> errors, const std::string& language) {
  std::vector<const LabelError*> shown =
      transformed(errors, [](const auto& error) { return &error; });
  std::ranges::stable_sort(shown, std::greater(),
                           [](const auto* error) { return error->score.value_or(0); });
  shown.resize(std::min(shown.size(), max_items_on_page));
  std::string items;
  for (const LabelError* error : shown) {
    items += fmt::format(
        R"(<li data-kind="{0}" data-layer="{1}"><small>{0}{2} · <bdi>{1}</bdi> · <bdi>{3}</bdi></small>)"
        R"(<span>gold</span><p class="gold" dir="auto" lang="{4}">{5}</p>)"
        R"(<span>predicted</span><p dir="auto" lang="{4}">{6}</p></li>)"
        "\n",
        title_of(error->kind), html(error->layer),
        error->score ? fmt::format(" · score {:.2f}", *error->score) : "",
        html(place_text(error->place)), html(language),
        marked_line(*error, error->gold, error->gold_text),
        marked_line(*error, error->predicted, error->predicted_text));
  }
  const std::string note =
      shown.size() < errors.size()
          ? fmt::format(R"(<p class="note">Only the first {} are here.</p>)", shown.size())
          : "";
  return fmt::format(R"(<div class="card"><ol class="mistakes long">{}</ol>{}</div>)", items, note);
}

}  // namespace

std::string errors_as_text(std::span<const LabelError> errors, std::size_t top) {
  std::string text = errors.empty() ? "\nNo errors.\n" : "";
  for (auto first = errors.begin(); first != errors.end();) {
    const auto past = std::ranges::upper_bound(errors, first->kind, {}, &LabelError::kind);
    text += text_list(title_of(first->kind), std::span(first, past), top, error_as_text);
    first = past;
  }
  return text;
}

std::string errors_as_page(std::span<const LabelError> errors, const std::string& data,
                           const std::string& language) {
  return framed("Errors",
                fmt::format("{} on {}, the most confident first", errors.size(), html(data)), "",
                error_list(errors, language));
}

std::string label_check_as_text(const LabelCheck& check, std::size_t top) {
  return text_list("Labels that a model trained on the other sentences disputes",
                   std::span(check.suspects), top, error_as_text) +
         text_list("Phrases with different labels in different places",
                   std::span(check.inconsistencies), top, [](const Inconsistency& phrase) {
                     return one_line(fmt::format("  {}: {}", phrase.text, uses_as_text(phrase))) +
                            "\n";
                   });
}

std::string label_check_as_page(const LabelCheck& check, const std::string& language) {
  std::string rows;
  for (const Inconsistency& phrase :
       std::span(check.inconsistencies)
           .first(std::min(check.inconsistencies.size(), max_items_on_page))) {
    rows += fmt::format(R"(<tr><td class="text"><bdi>{}</bdi></td><td class="text">{}</td></tr>)",
                        html(phrase.text), html(uses_as_text(phrase)));
  }
  return framed(
      "Suspect labels",
      "A model trained on the other sentences disputes these, the likeliest first",
      R"(<a href="#phrases">Inconsistent phrases</a>)",
      fmt::format(R"({}<h2 id="phrases">Phrases with different labels in different places</h2>)"
                  R"(<div class="card"><div class="scroll"><table>{}</table></div></div>)",
                  error_list(check.suspects, language), rows));
}

}  // namespace tagline::core::report
