#include "server/net/ip_address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/ip/address.hpp>

#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

namespace ip = boost::asio::ip;

constexpr int kAddressBits = 128;
constexpr int kV4PrefixBits = 96;

IpAddress masked(IpAddress address, int prefix_bits) {
  for (unsigned char& byte : address.bytes) {
    byte &= 0xFF00U >> std::clamp(prefix_bits, 0, 8);
    prefix_bits -= 8;
  }
  return address;
}

ip::address unmapped(const IpAddress& address) {
  const ip::address_v6 wide(address.bytes);
  if (!wide.is_v4_mapped()) return wide;
  return ip::make_address_v4(ip::v4_mapped, wide);
}

}  // namespace

bool IpAddress::is_v4() const {
  constexpr std::array<unsigned char, kV4PrefixBits / 8> kPrefix{0, 0, 0, 0, 0,   0,
                                                                 0, 0, 0, 0, 255, 255};
  return std::equal(kPrefix.begin(), kPrefix.end(), bytes.begin());
}

bool IpAddress::is_loopback() const { return unmapped(*this).is_loopback(); }

std::string IpAddress::text() const { return unmapped(*this).to_string(); }

std::string IpAddress::network() const {
  return is_v4() ? text() : Subnet{masked(*this, 64), 64}.text();
}

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  boost::system::error_code error;
  const ip::address address = ip::make_address(text, error);
  if (error) return std::nullopt;
  // Windows also takes short forms such as 10.1, and a port.
  if (address.is_v4() ? address.to_string() != text : text.starts_with('[')) return std::nullopt;
  return IpAddress{
      (address.is_v4() ? ip::make_address_v6(ip::v4_mapped, address.to_v4()) : address.to_v6())
          .to_bytes()};
}

// Every request is checked against every ban, so most misses end at the first comparison.
bool Subnet::contains(const IpAddress& address) const {
  const auto start = first.bytes.begin();
  return std::equal(start, start + (prefix_bits / 8), address.bytes.begin()) &&
         masked(address, prefix_bits) == first;
}

std::string Subnet::text() const {
  return fmt::format("{}/{}", first.text(), prefix_bits - (first.is_v4() ? kV4PrefixBits : 0));
}

Result<Subnet> parse_subnet(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<IpAddress> address = parse_ip_address(text.substr(0, slash));
  if (!address) {
    return fail("", quote(text) + " is not an IP address or a range of them",
                "write it as in 127.0.0.1, 10.0.0.0/8 or fd00::/8");
  }
  if (slash == std::string_view::npos) return Subnet{*address};

  const int implied = address->is_v4() ? kV4PrefixBits : 0;
  const std::optional<std::int64_t> written = parse_integer(text.substr(slash + 1));
  if (!written || *written < 0 || *written > kAddressBits - implied) {
    return fail("", fmt::format("the prefix of {} is not a whole number from 0 to {}", quote(text),
                                kAddressBits - implied));
  }
  const int prefix_bits = implied + static_cast<int>(*written);
  return Subnet{masked(*address, prefix_bits), prefix_bits};
}

}  // namespace redoubt::net
