// Joins the reports of load testers that ran side by side.
#pragma once

#include <vector>

#include "loadtest/report/report.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

// Counts and histograms add up exactly. Timelines are aligned by the machines' clocks: their rates
// add up, and a percentile is the highest that any had. A server that several scraped is kept once.
// There must be a report; it fails if one is there twice.
[[nodiscard]] Result<Report> merge(const std::vector<Report>& reports);

}  // namespace redoubt::loadtest
