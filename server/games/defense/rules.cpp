#include "server/games/defense/rules.hpp"

#include <charconv>

namespace redoubt::defense {

std::optional<std::int32_t> parse_colour(std::string_view text) {
  if (text.size() != 7 || text.front() != '#') return std::nullopt;
  std::uint32_t colour = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, colour, 16).ptr != end) return std::nullopt;
  return static_cast<std::int32_t>(colour);
}

}  // namespace redoubt::defense
