// Signs the join tickets of simulated clients, as a studio's account service would.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace redoubt::loadtest {

// These are the server's limits.
inline constexpr std::size_t kMinTicketSecretBytes = 32;
inline constexpr std::size_t kMaxTicketSecretBytes = 1024;
inline constexpr std::size_t kMaxTicketClaimBytes = 256;

struct TicketIssuer {
  std::string secret;
  // "aud", "iss" and the header's "typ". Each may be empty.
  std::string audience;
  std::string issuer;
  std::string type;
  bool single_use = false;

  // A JSON Web Token that is valid for ten minutes. Empty if there is no secret.
  [[nodiscard]] std::string sign(const std::string& account,
                                 std::chrono::system_clock::time_point now) const;
};

}  // namespace redoubt::loadtest
