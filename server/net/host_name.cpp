#include "server/net/host_name.hpp"

#include <algorithm>
#include <optional>

#include "server/net/http.hpp"
#include "server/net/ip_address.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

constexpr auto kNone = std::string_view::npos;

// RFC 6761 keeps the names below localhost for loopback too.
bool is_localhost(std::string_view name) {
  return name == "localhost" || name.ends_with(".localhost");
}

bool matches(std::string_view name, std::string_view pattern) {
  return pattern.starts_with('*') ? name.ends_with(pattern.substr(1)) : name == pattern;
}

}  // namespace

std::string host_name_of(std::string_view header) {
  if (!is_plain_host(header)) return {};
  if (const std::size_t colon = header.rfind(':'); colon != kNone && !header.ends_with(']')) {
    if (header.find_first_not_of("0123456789", colon + 1) != kNone) return {};
    header = header.substr(0, colon);
  }
  if (header.starts_with('[') && header.ends_with(']')) {
    header = header.substr(1, header.size() - 2);
    return parse_ip_address(header) ? lower_case(header) : "";
  }
  if (header.ends_with('.')) header.remove_suffix(1);
  return header.find_first_of(":[]") == kNone ? lower_case(header) : "";
}

bool is_loopback_host(std::string_view header) {
  const std::string name = host_name_of(header);
  const std::optional<IpAddress> address = parse_ip_address(name);
  return address ? address->is_loopback() : is_localhost(name);
}

bool is_allowed_host(std::string_view header, std::span<const std::string> patterns) {
  const std::string name = host_name_of(header);
  return parse_ip_address(name) || is_localhost(name) ||
         std::ranges::any_of(patterns, [&](const std::string& one) { return matches(name, one); });
}

Result<std::string> parse_host_pattern(std::string_view text) {
  if (text == "*" || parse_ip_address(text)) return lower_case(text);
  const std::string_view wildcard = text.starts_with("*.") ? "*." : "";
  const std::string name = host_name_of(text.substr(wildcard.size()));
  if (name.empty() || name.starts_with('.') || name.ends_with('.')) {
    return fail("", quote(text) + " is not a host name",
                "write it in ASCII, as in play.example.org or *.example.org");
  }
  return std::string(wildcard) + name;
}

std::vector<std::string> own_host_patterns(std::span<const std::string> names) {
  std::vector<std::string> patterns;
  for (const std::string& given : names) {
    const std::string name = host_name_of(given);
    if (name.empty()) continue;
    patterns.push_back(name);
    for (const char* domain : {"", ".local", ".lan", ".home.arpa", ".internal", ".localdomain"}) {
      patterns.push_back(name.substr(0, name.find('.')) + domain);
    }
  }
  return patterns;
}

}  // namespace redoubt::net
