#include "server/net/user_text.hpp"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>

#include "shared/core/text.hpp"

namespace redoubt::net {

std::optional<std::string> validate_text(std::string_view typed, std::string_view what,
                                         std::size_t max_characters) {
  namespace utf = boost::locale::utf;
  const std::string_view text = trim(typed);
  std::size_t characters = 0;
  for (auto next = text.cbegin(); next != text.cend(); ++characters) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.cend());
    if (!utf::is_valid_codepoint(point)) return fmt::format("The {} is not valid UTF-8.", what);
    if (point < 0x20 || (point >= 0x7F && point < 0xA0)) {
      return fmt::format("The {} holds a control character.", what);
    }
  }
  if (characters <= max_characters) return std::nullopt;
  return fmt::format("The {} is longer than {} characters.", what, max_characters);
}

}  // namespace redoubt::net
