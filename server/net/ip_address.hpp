// IP addresses of either family, and ranges of them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shared/core/result.hpp"

namespace redoubt::net {

// IPv4 is held as ::ffff:a.b.c.d, which is also how a listener on "::" sees it.
struct IpAddress {
  std::array<unsigned char, 16> bytes{};

  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] std::string text() const;
  // The key for limits and bans: the IPv4 address, or the IPv6 /64, which one subscriber owns.
  [[nodiscard]] std::string network() const;

  friend bool operator==(const IpAddress&, const IpAddress&) = default;
};

[[nodiscard]] std::optional<IpAddress> parse_ip_address(std::string_view text);

struct Subnet {
  IpAddress first;
  int prefix_bits = 128;  // of all 128, for IPv4 too

  [[nodiscard]] bool contains(const IpAddress& address) const;
  [[nodiscard]] std::string text() const;
};

// Reads "10.0.0.0/8", "fd00::/8" or a single address. The error has no place.
[[nodiscard]] Result<Subnet> parse_subnet(std::string_view text);

}  // namespace redoubt::net
