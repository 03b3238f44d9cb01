#include "loadtest/options.hpp"

#include "shared/core/duration.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {

Result<Clock::duration> parse_duration(std::string_view text) {
  const auto span = parse_time_span(text);
  if (!span) return fail(span.error());
  if (*span < std::chrono::milliseconds(1) || *span > std::chrono::weeks(1))
    return fail("", quote(text) + " is not between 1ms and 168h");
  return std::chrono::round<Clock::duration>(*span);
}

}  // namespace redoubt::loadtest
