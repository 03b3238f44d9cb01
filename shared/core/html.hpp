// The parts of a self-contained report page, in the reader's light or dark colours. Text reaches a
// page only through element(), row() or a chart, which escape it.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace redoubt::html {

// All that comes before the title.
[[nodiscard]] std::string head();

[[nodiscard]] std::string element(std::string_view tag, std::string_view text,
                                  std::string_view style = "");
[[nodiscard]] std::string row(std::string_view cell_tag,
                              std::initializer_list<std::string_view> cells);

// Lays tables and charts side by side where they fit.
[[nodiscard]] std::string cards(const std::string& markup);

}  // namespace redoubt::html
