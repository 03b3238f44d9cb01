#include "loadtest/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

// Removes, and returns, all that comes before `end`.
std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(head.size());
  return head;
}

}  // namespace

std::string Url::authority() const {
  const bool is_v6 = host.find(':') != std::string::npos;
  return is_v6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Result<Url> parse_url(std::string_view text) {
  const auto refuse = [&](std::string_view why) {
    return fail("", fmt::format("{} {}", quote(text), why), "write it as in http://127.0.0.1:7777");
  };
  constexpr std::string_view kScheme = "http://";
  const std::string lowered = lower_case(trim(text));
  if (!lowered.starts_with(kScheme)) return refuse("does not start with http://");
  std::string_view rest = std::string_view(lowered).substr(kScheme.size());
  if (rest.ends_with('/')) rest.remove_suffix(1);
  if (rest.find_first_of("/?#@ ") != std::string_view::npos)
    return refuse("has more than a host and a port");

  Url url;
  if (rest.starts_with('[') && rest.find(']') != std::string_view::npos) {
    url.host = take_until(rest, rest.find(']')).substr(1);
    rest.remove_prefix(1);
  } else {
    url.host = take_until(rest, rest.find(':'));
  }
  if (url.host.empty()) return refuse("has no host");
  if (rest.empty()) return url;
  const std::optional<std::int64_t> port = parse_integer(rest.substr(1));
  if (!rest.starts_with(':') || !port || *port < 1 || *port > UINT16_MAX) {
    return refuse("has no port from 1 to 65535");
  }
  url.port = static_cast<std::uint16_t>(*port);
  return url;
}

Result<Clock::duration> parse_duration(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789.";
  constexpr double kWeekS = 7 * 24 * 3600;
  const std::map<std::string_view, double> units_s{
      {"ms", 1e-3}, {"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}};

  double total_s = 0;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::optional<double> count =
        parse_number(take_until(rest, rest.find_first_not_of(kDigits)));
    const auto unit = units_s.find(lower_case(trim(take_until(rest, rest.find_first_of(kDigits)))));
    if (!count || unit == units_s.end()) {
      return fail("", quote(text) + " is not a duration", "write it as in 30s, 5m or 1h30m");
    }
    total_s += *count * unit->second;
  }
  if (total_s < 1e-3 || total_s > kWeekS)
    return fail("", quote(text) + " is not between 1ms and 168h");
  return std::chrono::round<Clock::duration>(std::chrono::duration<double>(total_s));
}

}  // namespace redoubt::loadtest
