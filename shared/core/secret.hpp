// Tokens that cannot be guessed, and ways to keep and compare them that give nothing away.
#pragma once

#include <string>
#include <string_view>

namespace redoubt {

// 128 bits from the system's generator, in hex.
[[nodiscard]] std::string make_token();
// SHA-256, in hex. Store this in place of the token.
[[nodiscard]] std::string digest_of(std::string_view secret);
// The time that it takes says nothing of where the two differ.
[[nodiscard]] bool same_secret(std::string_view a, std::string_view b);

}  // namespace redoubt
