#include "server/net/caller.hpp"

#include <algorithm>

#include "server/net/endpoint.hpp"
#include "server/net/host_name.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

// Some proxies write the client's port too.
std::optional<IpAddress> parse_hop(std::string_view hop) {
  if (hop.starts_with('[')) return parse_ip_address(hop.substr(1, hop.find(']') - 1));
  return parse_ip_address(std::ranges::count(hop, ':') == 1 ? hop.substr(0, hop.find(':')) : hop);
}

// Each proxy appends the address that it heard from. So the list is true from its right end up to
// the first stranger, who wrote all the rest.
IpAddress client_of(const Caller& caller, const Trust& trust) {
  IpAddress client = caller.address;
  std::string_view hops = caller.forwarded_for;
  while (!hops.empty() && trust.is_proxy(client)) {
    const std::size_t comma = hops.rfind(',');
    const bool is_first = comma == std::string_view::npos;
    const std::optional<IpAddress> hop = parse_hop(trim(is_first ? hops : hops.substr(comma + 1)));
    if (!hop) break;
    client = *hop;
    hops = hops.substr(0, is_first ? 0 : comma);
  }
  return client;
}

bool says_https(std::string_view protocols) {
  return lower_case(trim(protocols.substr(0, protocols.find(',')))) == "https";
}

// A browser may share a trusted proxy's address, above all on loopback. Its Host then ends in the
// port of this listener. A page can add a proxy's headers, so they count for that port only while
// no public URL says what the proxy is called.
bool is_via_proxy(const Caller& caller, const Trust& trust) {
  const bool names_this_port = caller.host.ends_with(':' + std::to_string(caller.local_port));
  return trust.is_proxy(caller.address) &&
         (!names_this_port || (caller.is_relayed && !trust.has_public_url));
}

// A proxy on this machine that adds no header makes everyone look local. So loopback is believed
// only if neither the settings nor the request give a sign of one.
bool is_local_program(const Caller& caller, const Trust& trust) {
  return caller.address.is_loopback() && !caller.is_relayed && !trust.has_public_url &&
         trust.proxies.empty() && !caller.has_malformed_host && is_loopback_host(caller.host);
}

}  // namespace

bool Trust::is_proxy(const IpAddress& address) const {
  return std::ranges::any_of(proxies, [&](const Subnet& range) { return range.contains(address); });
}

Peer identify(const Caller& caller, const Trust& trust) {
  const IpAddress client = client_of(caller, trust);
  const bool holds_token =
      !caller.load_test_token.empty() && same_secret(caller.load_test_token, trust.load_test_token);
  return {
      .address =
          client == caller.address ? Endpoint{client.text(), caller.port}.text() : client.text(),
      .host = caller.host,
      .direct_loopback = caller.address.is_loopback() && !caller.is_relayed,
      .network = client.network(),
      .tests_load = trust.allow_load_test && (holds_token || is_local_program(caller, trust)),
      .scheme =
          trust.is_proxy(caller.address) && says_https(caller.forwarded_proto) ? "https" : "http",
      .via_proxy = is_via_proxy(caller, trust),
  };
}

}  // namespace redoubt::net
