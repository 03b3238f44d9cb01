#include "server/net/caller.hpp"

#include <algorithm>

#include "server/net/endpoint.hpp"
#include "server/net/host_name.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::net {
namespace {

// Some proxies write the client's port too.
std::optional<IpAddress> parse_hop(std::string_view hop) {
  const Result<Authority> authority = parse_authority(hop);
  return parse_ip_address(authority ? std::string_view(authority->host) : hop);
}

// Each proxy appends the address it received the request from. So the list is reliable from the
// right up to the first untrusted address, which could have forged the rest.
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

// Returns the first value of a list header, which the proxy nearest the client wrote.
std::string first_of(std::string_view list) {
  return lower_case(trim(list.substr(0, list.find(','))));
}

// nginx's usual `Host $host` drops the port, and another header may have it. Any proxy is trusted
// here, because a page cannot add these headers to a WebSocket or to a request for another site.
Authority public_authority(const Caller& caller) {
  Authority host = parse_authority(caller.host).value_or(Authority{});
  if (host.port) return host;
  const Result<Authority> forwarded = parse_authority(first_of(caller.forwarded_host));
  if (forwarded && forwarded->host == host.host) host.port = forwarded->port;
  if (!host.port) {
    host = parse_authority(host.text() + ':' + first_of(caller.forwarded_port)).value_or(host);
  }
  if (host.port == 80 || host.port == 443) host.port.reset();  // a link leaves these out
  return host;
}

// With public_url the site's port is known, whatever the proxy says.
bool is_port_unknown(const Caller& caller, const Trust& trust, const Authority& host) {
  return (caller.is_relayed || trust.is_proxy(caller.address)) && !trust.has_public_url &&
         !host.port && caller.forwarded_host.empty() && caller.forwarded_port.empty();
}

// It goes only into links for this same client, so any proxy is trusted.
std::string prefix_of(const Caller& caller) {
  if (!caller.forwarded_prefix.starts_with('/')) return {};
  return parse_web_url("http://host" + caller.forwarded_prefix).value_or(WebUrl{}).path;
}

// A browser may share a trusted proxy's address, above all on loopback. Its Host then ends in the
// port of this listener. A page can add a proxy's headers, so they count for that port only while
// no public URL says what the proxy is called.
bool is_via_proxy(const Caller& caller, const Trust& trust) {
  const bool names_this_port =
      parse_authority(caller.host).value_or(Authority{}).port == caller.local_port;
  return trust.is_proxy(caller.address) &&
         (!names_this_port || (caller.is_relayed && !trust.has_public_url));
}

// A proxy on this machine that adds no header makes everyone look local. So loopback is trusted
// only if neither the settings nor the request give a sign of one.
bool is_local_program(const Caller& caller, const Trust& trust) {
  return caller.address.is_loopback() && !caller.is_relayed && !trust.has_public_url &&
         trust.proxies.empty() && !caller.has_malformed_host && is_loopback_host(caller.host);
}

// A password is sent percent-encoded, so a site may do the same with its token.
bool shows_service_token(const Caller& caller, const Trust& trust) {
  const std::string_view shown = bearer_token(caller.authorization);
  return !trust.service_token.empty() && !shown.empty() &&
         (same_secret(shown, trust.service_token) ||
          same_secret(percent_decode(shown).value_or(""), trust.service_token));
}

}  // namespace

std::string_view bearer_token(std::string_view authorization) {
  if (lower_case(take_word(authorization)) != "bearer") return {};
  return trim(authorization);
}

bool Trust::is_proxy(const IpAddress& address) const {
  return std::ranges::any_of(proxies, [&](const Subnet& range) { return range.contains(address); });
}

Peer identify(const Caller& caller, const Trust& trust) {
  const IpAddress client = client_of(caller, trust);
  const Authority host = public_authority(caller);
  const bool is_https =
      trust.is_proxy(caller.address) && first_of(caller.forwarded_proto) == "https";
  const bool holds_token =
      !caller.load_test_token.empty() && same_secret(caller.load_test_token, trust.load_test_token);
  return {
      .address =
          client == caller.address ? Endpoint{client.text(), caller.port}.text() : client.text(),
      .host = host.text(),
      .direct_loopback = caller.address.is_loopback() && !caller.is_relayed,
      .network = client.network(),
      .is_load_test = trust.allow_load_test && (holds_token || is_local_program(caller, trust)),
      .scheme = is_https ? "https" : "http",
      .via_proxy = is_via_proxy(caller, trust),
      .port_is_unknown = is_port_unknown(caller, trust, host),
      .is_said_to_use_tls = first_of(caller.forwarded_proto) == "https",
      .prefix = prefix_of(caller),
      .is_service = shows_service_token(caller, trust),
  };
}

}  // namespace redoubt::net
