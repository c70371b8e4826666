#include "core/server/routes.hpp"

#include <fmt/core.h>

#include <atomic>

#include "core/base/hash.hpp"
#include "core/server/label_studio.hpp"

namespace tagline::server {
namespace {

#include "openapi_json.inc"
#include "page_html.inc"

// Naming every feature of every token is hundreds of times slower than labelling.
constexpr std::size_t max_explained_bytes = 20'000;

Reply label(const Served& served, std::string_view body) {
  Reply reply{.body = served.model.label_records(body)};
  if (reply.body.empty())
    throw runner::InputError(R"(the body is empty; send a record such as {"text": "Ann left."})");
  if (reply.body.starts_with('{') && reply.body.find('\n') + 1 < reply.body.size())
    reply.type = "application/x-ndjson";
  return reply;
}

Reply explain(const Served& served, std::string_view body) {
  const nlohmann::json request = parse_body(body);
  const auto text = request.find("text");
  if (text == request.end() || !text->is_string())
    throw runner::InputError("'text' must be a string");
  if (text->get_ref<const std::string&>().size() > max_explained_bytes)
    return error_reply(
        413, fmt::format("at most {} bytes of text can be explained", max_explained_bytes));
  require_raw_text(served);
  nlohmann::json layers = nlohmann::json::object();
  for (const auto& [layer, all] : served.model.explain(text->get_ref<const std::string&>())) {
    nlohmann::json& list = layers[layer] = nlohmann::json::array();
    for (const auto& [token, tag, feature, weight] : all)
      list.push_back({{"token", token}, {"label", tag}, {"feature", feature}, {"weight", weight}});
  }
  return json_reply({{"evidence", std::move(layers)}});
}

Reply version(const Served& served) {
  return json_reply({{"status", "UP"}, {"model_version", served.version}});
}

constexpr auto routes = std::to_array<Route>({
    {.path = "/v1/label", .post = label, .takes_jsonl = true},
    {.path = "/v1/explain", .post = explain},
    {"/health", [](const Served& served, const Metrics&) { return version(served); }, nullptr,
     true},
    {"/metrics",
     [](const Served& served, const Metrics& metrics) {
       return Reply{200, metrics.text(served.version), "text/plain; version=0.0.4; charset=utf-8"};
     }},
    {"/openapi.json",
     [](const Served&, const Metrics&) { return Reply{200, std::string(openapi_json)}; }},
    {"/",
     [](const Served&, const Metrics&) {
       return Reply{200, std::string(page_html), "text/html; charset=utf-8"};
     }},
    // Label Studio's. It tells of each new annotation, from which this server learns nothing.
    {.path = "/predict", .post = predict_tasks},
    {.path = "/setup",
     .post = [](const Served& served, std::string_view) { return version(served); }},
    {.path = "/webhook",
     .post = [](const Served& served, std::string_view) { return version(served); }},
});

}  // namespace

std::shared_ptr<const Served> Served::open(const Settings& settings, const Log& log) {
  // Later warnings could quote a request.
  const auto is_opening = std::make_shared<std::atomic<bool>>(true);
  runner::Options options = settings.options;
  options.threads = 1;
  options.warn = [log, is_opening](const std::string& message) {
    if (*is_opening) log("warning: " + message);
  };
  const runner::Model model = runner::Model::open(settings.model, options);
  if (model.inputs().empty()) model.label_records(R"({"tokens": ["A", "test"]})");
  *is_opening = false;
  return std::make_shared<const Served>(model, core::fingerprint(model.bytes()).substr(0, 12));
}

void require_raw_text(const Served& served) {
  if (served.model.inputs().empty()) return;
  throw runner::InputError(fmt::format(
      "the model needs '{}' with each token; send tokens to /v1/label", served.model.inputs()[0]));
}

const Route* find_route(std::string_view path) {
  const auto* const found = std::ranges::find(routes, path, &Route::path);
  return found != routes.end() ? found : nullptr;
}

Reply answer_post(const Route& route, const Served& served, std::string_view body) try {
  return route.post(served, body);
} catch (const runner::InputError& error) {
  return error_reply(400, error.what());
} catch (const std::bad_alloc&) {
  return error_reply(503, "out of memory");
} catch (const std::exception& error) {
  return error_reply(500, error.what());
}

}  // namespace tagline::server
