#include "loadtest/report/percentile.hpp"

#include <fmt/format.h>

#include <cmath>

#include "shared/core/text.hpp"

namespace redoubt::loadtest {

bool Percentile::is_valid() const {
  return percent > 0 && percent <= 100 && std::round(percent * 1e4) / 1e4 == percent;
}

std::string Percentile::name() const { return fmt::format("p{}", percent); }

std::optional<Percentile> parse_percentile(std::string_view key) {
  const std::size_t dot = key.rfind(".p");
  if (dot == std::string_view::npos) return std::nullopt;
  const std::optional<double> percent = parse_number(key.substr(dot + 2));
  if (!percent) return std::nullopt;
  return Percentile{std::string(key.substr(0, dot)), *percent};
}

}  // namespace redoubt::loadtest
