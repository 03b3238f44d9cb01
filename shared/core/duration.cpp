#include "shared/core/duration.hpp"

#include <map>

#include "shared/core/text.hpp"

namespace redoubt {
namespace {

// Removes, and returns, all that comes before `end`.
std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(head.size());
  return head;
}

}  // namespace

Result<std::chrono::duration<double>> parse_time_span(std::string_view text, BareNumber bare) {
  constexpr std::string_view kDigits = "0123456789.";
  const std::map<std::string_view, double> units_s{{"ms", 1e-3}, {"", 1},     {"s", 1},
                                                   {"m", 60},    {"h", 3600}, {"d", 86'400}};

  double total_s = 0;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::optional<double> count =
        parse_number(take_until(rest, rest.find_first_not_of(kDigits)));
    const auto unit = units_s.find(lower_case(trim(take_until(rest, rest.find_first_of(kDigits)))));
    if (!count || unit == units_s.end()) {
      return fail("", quote(text) + " is not a duration", "write it as in 30s, 5m or 1h30m");
    }
    if (unit->first.empty() && bare == BareNumber::refused) {
      return fail("", quote(text) + " has a number with no unit", "write it as in 30m, 12h or 7d");
    }
    total_s += *count * unit->second;
  }
  return std::chrono::duration<double>(total_s);
}

}  // namespace redoubt
