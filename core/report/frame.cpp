#include "core/report/frame.hpp"

#include <fmt/core.h>

namespace tagline::core::report {
namespace {

#include "report_css.inc"
#include "report_js.inc"

}  // namespace

std::string framed(std::string_view title, std::string_view subtitle, std::string_view links,
                   std::string_view body) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><h1 dir="auto">{0}</h1><p>{2}</p><nav>{3}</nav></header>
<main>{4}</main>
<script>{5}</script>
</body>
</html>
)",
                     title, report_css, subtitle, links, body, report_js);
}

bool is_own_page(std::string_view text) {
  return text.find("</style>\n</head>\n<body>\n<header><h1 dir=\"auto\">") != text.npos;
}

}  // namespace tagline::core::report
