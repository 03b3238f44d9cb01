// The names that the play listener answers to. A site can point its own name at any address, so
// without this check its pages could use a server on their visitors' loopback or LAN.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::net {

// The name in a Host header: in lower case, and without its port, brackets or final dot. Empty if
// the header is not HOST or HOST:PORT.
[[nodiscard]] std::string host_name_of(std::string_view header);

// Whether the header is a loopback address or localhost.
[[nodiscard]] bool is_loopback_host(std::string_view header);

// Whether the header is an IP address, localhost, or a match for one of the patterns.
[[nodiscard]] bool is_allowed_host(std::string_view header, std::span<const std::string> patterns);

// Reads "play.example.org", "*.example.org" for every name below that, or "*" for all. A port is
// dropped, since it is never compared. The error has no place.
[[nodiscard]] Result<std::string> parse_host_pattern(std::string_view text);

// Patterns for a machine with these names: each of them, and its first label alone and under the
// domains of home networks, which nobody on the internet can own.
[[nodiscard]] std::vector<std::string> own_host_patterns(std::span<const std::string> names);

}  // namespace redoubt::net
