// Recognises those who were kicked from a match, by their marks: name, token, client key, account
// and address.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "server/store/roster_state.hpp"

namespace redoubt::match {

// Beyond this the oldest are forgotten.
inline constexpr std::size_t kMaxBars = 64;

// The most particular comes first. A name is left out, since anyone can type it.
[[nodiscard]] std::vector<std::string> marks_of(const store::Identity& identity);
[[nodiscard]] std::string mark_of_name(const std::string& name);

[[nodiscard]] bool has_any_mark(const store::Bar& bar, const std::vector<std::string>& marks);
// The newest that has one of the marks, or null.
[[nodiscard]] const store::Bar* find_bar(const std::vector<store::Bar>& bars,
                                         const std::vector<std::string>& marks);
void add_bar(std::vector<store::Bar>& bars, store::Bar bar);

}  // namespace redoubt::match
