// The form of a match's id.
#pragma once

#include <cstddef>
#include <string_view>

namespace redoubt::wire {

inline constexpr std::size_t kMaxMatchIdLetters = 32;

// Lower-case letters and digits, so that it is safe as a file's name and in a URL.
[[nodiscard]] inline bool is_match_id(std::string_view text) {
  return !text.empty() && text.size() <= kMaxMatchIdLetters &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string_view::npos;
}

}  // namespace redoubt::wire
