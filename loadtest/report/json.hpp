// A report as JSON. It has the figures for scripts to read, and all that they were worked out from,
// so that it can be merged, compared and drawn later.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "loadtest/report/report.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

[[nodiscard]] std::string to_json(const Report& report);

// The source names it in errors.
[[nodiscard]] Result<Report> parse_report(std::string_view bytes, const std::string& source);
[[nodiscard]] Result<Report> read_report(const std::filesystem::path& path);

}  // namespace redoubt::loadtest
