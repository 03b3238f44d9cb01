// Helpers for the tests of file readers.
#pragma once

#include <string>
#include <string_view>

#include "shared/core/check.hpp"
#include "shared/core/random.hpp"
#include "shared/core/result.hpp"

namespace redoubt {

// The message of a result's error, so that one comparison checks place, cause and remedy.
template <class T>
std::string problem_of(const Result<T>& result) {
  return result ? "no problem" : result.error().message();
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  REDOUBT_CHECK(at != std::string_view::npos);
  return std::string(text).replace(at, from.size(), to);
}

// The text with a byte order mark, CRLF endings and a blank line at the end.
inline std::string as_saved_on_windows(std::string_view text) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : text) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  return saved + "\r\n";
}

// The text with a few bytes overwritten by others of its own, or removed.
inline std::string damaged(std::string_view text, Random& random) {
  std::string copy(text);
  for (std::uint32_t edits = 1 + random.below(3); edits > 0; --edits) {
    const std::uint32_t at = random.below(static_cast<std::uint32_t>(copy.size()));
    if (random.below(3) == 0) {
      copy.erase(at, 1 + random.below(4));
    } else {
      copy[at] = text[random.below(static_cast<std::uint32_t>(text.size()))];
    }
  }
  return copy;
}

}  // namespace redoubt
