#include "server/admin/token.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "server/net/ip_address.hpp"
#include "shared/core/file.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"
#include "shared/platform/disk.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/os_differences.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;
using net::Problem;
using net::Status;

constexpr std::size_t kMinTokenBytes = 16;
constexpr std::size_t kMaxTokenBytes = 256;
constexpr std::size_t kMaxFileBytes = 4096;

bool names_an_address(const std::string& host) {
  const std::string name = parse_authority(host).value_or(Authority{}).host;
  return name == "localhost" || net::parse_ip_address(name);
}

// Either scheme will do, since a proxy may add TLS.
bool is_own_page(const net::Request& request) {
  const Result<WebUrl> page = parse_web_url(request.origin);
  const Result<Authority> host = parse_authority(request.host);
  return page && host && WebUrl{page->secure, *host}.origin() == page->origin();
}

}  // namespace

// The error never quotes the text, which may be a mistyped secret.
Result<std::string> parse_token(std::string place, std::string_view text) {
  LineReader lines(text);
  std::string token(lines.next().value_or(Line{}).text);
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (lines.next() || token.size() < kMinTokenBytes || token.size() > kMaxTokenBytes ||
      !std::ranges::all_of(token, is_visible)) {
    return fail(std::move(place),
                fmt::format("an admin token is one word of {} to {} ASCII characters",
                            kMinTokenBytes, kMaxTokenBytes));
  }
  return token;
}

Result<std::string> read_token(const fs::path& file) {
  return read_file(file, kMaxFileBytes).and_then([&](const std::string& bytes) {
    return parse_token(file.string(), bytes);
  });
}

Result<std::optional<std::string>> token_of_folder(const fs::path& data_dir) {
  const fs::path file = data_dir / kTokenFile;
  if (std::error_code ignored; fs::exists(file, ignored)) {
    platform::drop_inherited_access(file);
    if (platform::others_can_read(file))
      log::warn("{}: other users can read the admin token; give it mode 0600", file.string());
    return read_token(file).map_error([](Error refusal) {
      refusal.remedy = "delete the file, and the server makes a new token";
      return refusal;
    });
  }

  std::string token = make_token();
  std::vector<std::uint8_t> line(token.begin(), token.end());
  line.push_back('\n');
  const Result<> written = platform::replace_file(file, line);
  if (written) return token;
  log::error("{}; there is no admin token", written.error().message());
  return std::nullopt;
}

std::optional<Problem> check_site(const net::Request& request) {
  if (!names_an_address(request.host)) {
    return Problem{Status::forbidden, "bad_host",
                   fmt::format("administration does not answer under the name {}; use an IP "
                               "address or localhost",
                               quote(request.host))};
  }
  if (!request.origin.empty() && !is_own_page(request)) {
    return Problem{Status::forbidden, "bad_origin",
                   fmt::format("a page at {} may not use administration", quote(request.origin))};
  }
  return std::nullopt;
}

std::optional<Problem> check_token(const net::Request& request,
                                   const std::optional<std::string>& token) {
  if (!token) {
    return Problem{Status::unauthorized, "no_token",
                   fmt::format("this server has no admin token; start it with --data-dir or {}",
                               kTokenVariable)};
  }
  std::string_view offered = request.authorization;
  const bool is_bearer = lower_case(take_word(offered)) == "bearer";
  if (is_bearer && same_secret(trim(offered), *token)) return std::nullopt;
  return Problem{Status::unauthorized, "bad_token", "the admin token is missing or wrong"};
}

}  // namespace redoubt::admin
