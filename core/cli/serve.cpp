#include <cstdlib>

#include "core/cli/flags.hpp"
#include "core/server/server.hpp"

namespace tagline::cli {
namespace {

void serve(const Arguments& arguments) {
  overrides_of(arguments);  // a bad one is a fault of the command line
  server::Settings settings{.model = arguments.operands()[0],
                            .options = {.plugin_paths = arguments.all("plugin-path"),
                                        .overrides = arguments.all("set"),
                                        .layers = arguments.list("layers").value_or(Names{}),
                                        .provider = arguments.provider()}};
  settings.host = arguments.find("host").value_or(settings.host);
  const std::uint32_t port = arguments.number("port", 0).value_or(settings.port);
  if (port > UINT16_MAX) throw UsageError("--port takes a number up to {}", UINT16_MAX);
  settings.port = static_cast<std::uint16_t>(port);
  if (const char* token = std::getenv(server::token_variable)) settings.token = token;
  settings.threads = arguments.number("threads", 1).value_or(0);

  server::Limits& limits = settings.limits;
  limits.body_bytes = arguments.number("max-body", 1).value_or(limits.body_bytes);
  limits.connections = arguments.number("max-connections", 1).value_or(limits.connections);
  limits.seconds = arguments.number("timeout", 1).value_or(limits.seconds);
  server::serve(settings, [](const std::string& line) { complain(line, 0); });
}

}  // namespace

Command serve_command() {
  const server::Settings usual;
  const auto with_default = [](std::string_view help, const auto& value) {
    return fmt::format("{} (default: {})", help, value);
  };
  return {
      "serve",
      {"MODEL"},
      "Label text over HTTP, and on a page in the browser",
      with_common_flags(
          {{{"host", "ADDRESS",
             with_default(
                 fmt::format("Where to listen; past loopback, set {}", server::token_variable),
                 usual.host)},
            {"port", "N", with_default("The port; 0 takes a free one", usual.port)},
            {"layers", "NAMES", "The layers to give, as in pos,ner"},
            {"max-body", "BYTES", with_default("The largest request", usual.limits.body_bytes)},
            {"max-connections", "N",
             with_default("The most that are open at once", usual.limits.connections)},
            {"timeout", "SECONDS",
             with_default("For each of receiving, labelling and sending", usual.limits.seconds)},
            set_flag()}}),
      {"tagline serve starter.tagline",
       "TAGLINE_TOKEN=$(cat token) tagline serve my.tagline --host 0.0.0.0"},
      serve};
}

}  // namespace tagline::cli
