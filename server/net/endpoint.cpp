#include "server/net/endpoint.hpp"

#include <fmt/format.h>

#include <boost/asio/ip/address.hpp>
#include <charconv>

namespace redoubt::net {

std::string Endpoint::text() const {
  const bool is_v6 = host.find(':') != std::string::npos;
  return is_v6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string Endpoint::url() const {
  const Endpoint loopback{host == "::" ? "::1" : "127.0.0.1", port};
  return fmt::format("http://{}/", is_wildcard() ? loopback.text() : text());
}

Result<Endpoint> parse_endpoint(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) {
    return fail("", fmt::format("{:?} has no port", text), "write HOST:PORT, as in 0.0.0.0:7777");
  }

  Endpoint endpoint;
  const std::string_view port = text.substr(colon + 1);
  const auto [stop, problem] =
      std::from_chars(port.data(), port.data() + port.size(), endpoint.port);
  if (problem != std::errc{} || stop != port.data() + port.size()) {
    return fail("", fmt::format("{:?} is not a port", port), "use 1 to 65535, or 0 for a free one");
  }

  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  boost::system::error_code error;
  const auto address =
      boost::asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  if (error) {
    return fail("", fmt::format("{:?} is not an IP address", host),
                "use 127.0.0.1 for this machine alone, or 0.0.0.0 for every network");
  }
  endpoint.host = address.to_string();
  return endpoint;
}

}  // namespace redoubt::net
