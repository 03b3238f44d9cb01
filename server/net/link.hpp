// What one server of a cluster shows at another's link listener: that server's secret, and whom it
// speaks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/net/http.hpp"

namespace redoubt::net {

inline constexpr const char* kLinkSecretHeader = "X-Link-Secret";
inline constexpr const char* kLinkPeerHeader = "X-Link-Peer";

struct LinkAddress {
  std::string host;
  std::uint16_t port = 0;
  std::string secret;
};

[[nodiscard]] std::vector<std::pair<std::string, std::string>> link_headers(const LinkAddress& to,
                                                                            Peer peer);
// Nullopt unless the secret is ours and the peer can be read. The peer is marked as relayed.
[[nodiscard]] std::optional<Peer> read_link_headers(std::string_view secret, std::string_view peer,
                                                    std::string_view own_secret);

}  // namespace redoubt::net
