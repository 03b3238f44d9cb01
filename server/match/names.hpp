// Sanitizes and compares player names. All names are valid UTF-8.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace redoubt::match {

// Removes invisible and text-direction characters, except the joiners and selectors that scripts
// and emoji need. Collapses whitespace. Returns empty if nothing visible remains.
[[nodiscard]] std::string clean_name(std::string_view name);

// Equal for names that differ only in case, width, composition or invisible characters.
[[nodiscard]] std::string name_key(std::string_view name);

// The name itself, or else the first of "Ada 2", "Ada 3" and so on that is not taken.
[[nodiscard]] std::string unique_name(std::string_view name,
                                      const std::function<bool(const std::string& key)>& is_taken);

}  // namespace redoubt::match
