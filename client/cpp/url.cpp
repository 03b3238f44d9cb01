#include <fmt/format.h>

#include "client/cpp/http.hpp"
#include "shared/core/text.hpp"

namespace redoubt::client {

std::string Url::authority() const {
  const bool is_v6 = host.find(':') != std::string::npos;
  return is_v6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Result<Url> parse_url(std::string_view text) {
  const auto refuse = [&](std::string_view why) {
    return fail("", fmt::format("{} {}", quote(text), why), "write it as in http://127.0.0.1:7777");
  };
  const std::string lowered = lower_case(trim(text));
  const bool secure = lowered.starts_with("https://");
  if (!secure && !lowered.starts_with("http://"))
    return refuse("does not start with http:// or https://");
  std::string_view rest = std::string_view(lowered).substr(lowered.find("//") + 2);
  if (rest.ends_with('/')) rest.remove_suffix(1);
  if (rest.find_first_of("/?#@ ") != std::string_view::npos)
    return refuse("has more than a host and a port");

  Url url{.secure = secure};
  if (secure) url.port = 443;
  if (rest.starts_with('[') && rest.find(']') != std::string_view::npos) {
    url.host = rest.substr(1, rest.find(']') - 1);
    rest.remove_prefix(url.host.size() + 2);
  } else {
    url.host = rest.substr(0, rest.find(':'));
    rest.remove_prefix(url.host.size());
  }
  if (url.host.empty() || printable(url.host) != url.host) return refuse("has no host");
  if (rest.empty()) return url;
  const std::optional<std::int64_t> port = parse_integer(rest.substr(1));
  if (!rest.starts_with(':') || !port || *port < 1 || *port > UINT16_MAX) {
    return refuse("has no port from 1 to 65535");
  }
  url.port = static_cast<std::uint16_t>(*port);
  return url;
}

}  // namespace redoubt::client
