// Symmetric signatures, as the Standard Webhooks specification defines them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::webhook {

// The key that a secret stands for: the base64 after "whsec_", or else the secret's own bytes. The
// error has no place, and never quotes the secret.
[[nodiscard]] Result<std::string> parse_secret(std::string_view secret);

// The value of the header webhook-signature.
[[nodiscard]] std::string sign(std::string_view key, std::string_view id, std::int64_t unix_s,
                               std::string_view body);

}  // namespace redoubt::webhook
