// Identifies the peer from the socket and from the headers of trusted proxies.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/http.hpp"
#include "server/net/ip_address.hpp"

namespace redoubt::net {

// The proxies, load testers and site that the operator trusts.
struct Trust {
  std::vector<Subnet> proxies;
  bool allow_load_test = false;
  std::string load_test_token;  // empty for none
  bool has_public_url = false;
  std::string service_token;  // empty for none

  [[nodiscard]] bool is_proxy(const IpAddress& address) const;
};

// The unverified details of a socket and its request.
struct Caller {
  IpAddress address;
  std::uint16_t port = 0;
  std::string host;             // Host if that is safe within a URL, or else the local address
  bool is_relayed = false;      // it has any of the headers that proxies add
  std::string forwarded_for;    // every X-Forwarded-For, joined by commas
  std::string forwarded_proto;  // X-Forwarded-Proto
  std::string load_test_token;  // X-Load-Test-Token
  std::uint16_t local_port = 0;
  bool has_malformed_host = false;
  std::string forwarded_host;    // X-Forwarded-Host
  std::string forwarded_port;    // X-Forwarded-Port
  std::string forwarded_prefix;  // X-Forwarded-Prefix
  std::string authorization;
};

// The secret in an Authorization header, as it was sent. Empty unless the scheme is Bearer.
[[nodiscard]] std::string_view bearer_token(std::string_view authorization);

[[nodiscard]] Peer identify(const Caller& caller, const Trust& trust);

}  // namespace redoubt::net
