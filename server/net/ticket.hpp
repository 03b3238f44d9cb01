// Join tickets: JSON Web Tokens, signed with HS256 by a studio that has accounts of its own.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::net {

inline constexpr std::size_t kMaxTicketBytes = 2048;
inline constexpr std::size_t kMinTicketSecretBytes = 32;  // as long as the hash, says RFC 7518
inline constexpr std::size_t kMaxAccountCharacters = 128;
// A ticket may be this early, since it is often used at once and the issuer's clock is not ours.
inline constexpr std::chrono::seconds kClockSkew{30};

using Date = std::chrono::sys_seconds;

struct Ticket {
  std::string account;  // "sub"
  std::string name;     // the holder's in every match; empty if they may choose
  std::string match;    // the one that it is good for; empty for any
};

// The errors of these two are sentences for a player, with no place.
[[nodiscard]] Result<std::string> sign_ticket(const Ticket& ticket, Date expiry,
                                              std::string_view secret);
[[nodiscard]] Result<Ticket> read_ticket(std::string_view text, std::string_view secret, Date now);

// Three parts in base64url, of which the last is as long as a signature.
[[nodiscard]] bool looks_like_ticket(std::string_view text);

}  // namespace redoubt::net
