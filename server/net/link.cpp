#include "server/net/link.hpp"

#include <nlohmann/json.hpp>

#include "shared/core/secret.hpp"

namespace redoubt::net {

// A field that the other server lacks keeps its default, so releases can mix during an upgrade.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Peer, address, host, direct_loopback, network,
                                                is_load_test, scheme, prefix, page, is_service,
                                                relayed)

std::vector<std::pair<std::string, std::string>> link_headers(const LinkAddress& to, Peer peer) {
  constexpr std::size_t kMaxSiteBytes = 1024;  // so that the headers stay within their limit
  for (std::string* text : {&peer.host, &peer.prefix, &peer.page}) {
    if (text->size() > kMaxSiteBytes) text->clear();
  }
  const std::string text = nlohmann::json(peer).dump(-1, ' ', /*ensure_ascii=*/true,
                                                     nlohmann::json::error_handler_t::replace);
  return {{kLinkSecretHeader, to.secret}, {kLinkPeerHeader, text}};
}

std::optional<Peer> read_link_headers(std::string_view secret, std::string_view peer,
                                      std::string_view own_secret) {
  if (!same_secret(secret, own_secret)) return std::nullopt;
  try {
    Peer read = nlohmann::json::parse(peer).get<Peer>();
    if (read.relayed == Peer::Relayed::no) read.relayed = Peer::Relayed::to_join;
    return read;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace redoubt::net
