// Join tickets: JSON Web Tokens, signed with HS256 by a studio that has accounts of its own.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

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
  std::string name;     // the holder's fixed name; empty if they may choose
  std::string match;    // the match it is valid for; empty for any
  std::string id;       // "jti"; makes the ticket single-use
  Date expiry;
};

// What a server asks of a ticket, besides its signature and its dates.
struct TicketRules {
  // A ticket that has an "aud" must name one of these.
  std::vector<std::string> audiences;
  bool needs_audience = false;
  // What "iss" and the header's "typ" must be. Each is empty if any will do.
  std::string issuer;
  std::string type;
};

// Errors from these two are messages for the player, with no place. sign_ticket() produces a ticket
// that meets the rules, using `expiry` instead of the ticket's own.
[[nodiscard]] Result<std::string> sign_ticket(const Ticket& ticket, Date expiry,
                                              std::string_view secret,
                                              const TicketRules& rules = {});
[[nodiscard]] Result<Ticket> read_ticket(std::string_view text, std::string_view secret, Date now,
                                         const TicketRules& rules = {});

// Three parts in base64url, of which the last is as long as a signature.
[[nodiscard]] bool looks_like_ticket(std::string_view text);

}  // namespace redoubt::net
