// A report as one web page, with no script and nothing to fetch.
#pragma once

#include <string>

#include "loadtest/report/report.hpp"

namespace redoubt::loadtest {

[[nodiscard]] std::string to_html(const Report& report);

}  // namespace redoubt::loadtest
