#include "shared/core/html.hpp"

#include <fmt/format.h>

#include "shared/core/chart.hpp"

namespace redoubt::html {

std::string head() {
  return R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root{color-scheme:light dark;--page:#f6f8fa;--card:#fff;--text:#1f2328;--faint:#59636e;--line:#d8dee4;--passed:#1a7f37;--failed:#cf222e;--invalid:#9a6700}
@media(prefers-color-scheme:dark){:root{--page:#010409;--card:#0d1117;--text:#e6edf3;--faint:#9198a1;--line:#30363d;--passed:#3fb950;--failed:#f85149;--invalid:#d29922}}
body{max-width:1400px;margin:0 auto;padding:24px;background:var(--page);color:var(--text);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
h1{margin:0}h2{margin:32px 0 8px}p,small{color:var(--faint)}small{display:block}
.passed{color:var(--passed)}.failed{color:var(--failed)}.invalid{color:var(--invalid)}
.tiles,.cards{display:grid;gap:12px;margin:12px 0;align-items:start}
.tiles{grid-template-columns:repeat(auto-fit,minmax(170px,1fr))}.cards{grid-template-columns:repeat(auto-fill,minmax(min(100%,520px),1fr))}
.tiles div,.cards>*{box-sizing:border-box;width:100%;background:var(--card);border:1px solid var(--line);border-radius:6px}
.tiles div{padding:12px 16px;font-size:26px;font-weight:600}.tiles small{font-size:13px;font-weight:400}
svg{height:auto}table{border-spacing:0;padding:8px 16px;font-variant-numeric:tabular-nums}
td,th{padding:3px 0 3px 12px;text-align:right}th{overflow-wrap:normal}td:first-child,th:first-child{padding-left:0;text-align:left}td{border-top:1px solid var(--line)}
</style>
)";
}

std::string element(std::string_view tag, std::string_view text, std::string_view style) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag,
                     style.empty() ? "" : fmt::format(" class='{}'", style), escaped_markup(text));
}

std::string row(std::string_view cell_tag, std::initializer_list<std::string_view> cells) {
  std::string markup = "<tr>";
  for (const std::string_view cell : cells) markup += element(cell_tag, cell);
  return markup + "</tr>\n";
}

std::string cards(const std::string& markup) {
  return "<div class='cards'>\n" + markup + "</div>\n";
}

}  // namespace redoubt::html
