// Recognises those who were kicked from a match, by their identifiers: name, token, client key,
// account and address.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "server/store/roster_state.hpp"

namespace redoubt::match {

// Beyond this, the oldest bans are dropped.
inline constexpr std::size_t kMaxBans = 64;

// Most specific first. The name is omitted, since anyone can type it.
[[nodiscard]] std::vector<std::string> identifiers_of(const store::Identity& identity);
[[nodiscard]] std::string name_identifier(const std::string& name);

[[nodiscard]] bool has_any_identifier(const store::MatchBan& ban,
                                      const std::vector<std::string>& identifiers);
// Returns the newest ban with any of the identifiers, or null.
[[nodiscard]] const store::MatchBan* find_ban(const std::vector<store::MatchBan>& bans,
                                              const std::vector<std::string>& identifiers);
void add_ban(std::vector<store::MatchBan>& bans, store::MatchBan ban);

}  // namespace redoubt::match
