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

bool has_token_file(const fs::path& data_dir) {
  std::error_code ignored;
  return !data_dir.empty() && fs::exists(data_dir / kTokenFile, ignored);
}

Result<std::string> read_token_of(const fs::path& data_dir) {
  const fs::path file = data_dir / kTokenFile;
  platform::drop_inherited_access(file);
  if (platform::others_can_read(file))
    log::warn("{}: other users can read the admin token; give it mode 0600", file.string());
  return read_token(file).map_error([](Error refusal) {
    refusal.remedy = "delete the file, and the server makes a new token";
    return refusal;
  });
}

Result<> write_token(const fs::path& file, const std::string& token) {
  std::vector<std::uint8_t> line(token.begin(), token.end());
  line.push_back('\n');
  return platform::replace_file(file, line);
}

// Under a name of its own at first, since servers that share the folder may write at once.
Result<> share_token(const fs::path& data_dir, const std::string& token) {
  const fs::path draft = data_dir / fmt::format("{}.{}.part", kTokenFile, make_token());
  return write_token(draft, token).and_then([&]() -> Result<> {
    std::error_code error;
    fs::rename(draft, data_dir / kTokenFile, error);
    if (!error) return {};
    return fail(draft.string(), "cannot rename the file: " + error.message());
  });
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
  if (has_token_file(data_dir)) return read_token_of(data_dir);
  std::string token = make_token();
  const Result<> written = write_token(data_dir / kTokenFile, token);
  if (written) return token;
  log::error("{}; there is no admin token", written.error().message());
  return std::nullopt;
}

Result<std::string> read_cluster_token(sql::Database& cluster) {
  const Result<sql::Rows> rows = cluster.run({"SELECT token FROM admin_token"});
  if (!rows) return fail(rows.error());
  if (!rows->empty()) return parse_token(cluster.place(), rows->front().text(0));
  return fail(cluster.place(), "the cluster has stored no admin token",
              fmt::format("set {} as its servers have it", kTokenVariable));
}

Result<std::vector<std::string>> tokens_in_cluster(sql::Database& cluster,
                                                   const fs::path& data_dir) {
  const bool has_file = has_token_file(data_dir);
  const Result<std::string> own = has_file ? read_token_of(data_dir) : make_token();
  if (!own) return fail(own.error());
  const Result<std::string> shared =
      cluster.run({"INSERT INTO admin_token (token) VALUES ($1) ON CONFLICT DO NOTHING", {*own}})
          .and_then([&](const sql::Rows&) { return read_cluster_token(cluster); });
  if (!shared) return fail(shared.error());
  if (has_file && *own != *shared) {
    log::warn("{} is not the cluster's admin token, so only this folder's servers accept it",
              (data_dir / kTokenFile).string());
    return std::vector{*shared, *own};
  }
  if (!has_file && !data_dir.empty()) {
    const Result<> written = share_token(data_dir, *shared);
    if (!written) log::warn("{}; the folder has no admin token", written.error().message());
  }
  return std::vector{*shared};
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
                                   std::span<const std::string> tokens) {
  if (tokens.empty()) {
    return Problem{Status::unauthorized, "no_token",
                   fmt::format("this server has no admin token; start it with --data-dir or {}",
                               kTokenVariable)};
  }
  std::string_view offered = request.authorization;
  const bool is_bearer = lower_case(take_word(offered)) == "bearer";
  const auto is_offered = [&](const std::string& token) {
    return same_secret(trim(offered), token);
  };
  if (is_bearer && std::ranges::any_of(tokens, is_offered)) return std::nullopt;
  return Problem{Status::unauthorized, "bad_token", "the admin token is missing or wrong"};
}

}  // namespace redoubt::admin
