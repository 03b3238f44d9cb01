#include "server/net/access_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/net/caller.hpp"
#include "server/net/host_name.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::net {
namespace {

using Reason = AuthError::Reason;

// A page must read the catalog to learn what to ask for, and an <img> can send no header.
bool needs_credentials(std::string_view path) {
  return path.starts_with("/api/") && path != "/api/catalog" && !path.starts_with("/api/maps/");
}

bool takes_service_token(std::string_view path) {
  return path == "/api/matches" || path.starts_with("/api/matches/") || path == "/api/results" ||
         path.starts_with("/api/results/");
}

std::string bearer_of(std::string_view authorization) {
  // A password with a stray percent sign cannot have been encoded, so it is taken as written.
  const std::string_view secret = bearer_token(authorization);
  return percent_decode(secret).value_or(std::string(secret));
}

bool has_name_of_host(const WebUrl& page, const Request& request) {
  const Result<Authority> host = parse_authority(request.host);
  return host && host->host == page.authority.host;
}

// Either scheme will do, since a proxy that is not trusted cannot say which the client used.
bool is_same_site(const WebUrl& page, const Request& request) {
  const auto has_port_of = [&](std::string_view host) {
    return WebUrl{page.secure, parse_authority(host).value_or(Authority{})}.origin() ==
           page.origin();
  };
  // A plain page on some other port is not the site that was reached through TLS.
  const bool any_port_will_do =
      request.peer.port_is_unknown && (page.secure || !request.peer.is_said_to_use_tls);
  return has_name_of_host(page, request) &&
         (any_port_will_do || has_port_of(request.host) || has_port_of(request.peer.host));
}

std::string explain_origin(const Request& request) {
  const Result<WebUrl> page = parse_web_url(request.origin);
  const bool only_port_differs = page && has_name_of_host(*page, request);
  return fmt::format(
      "Pages from {} may not use this server, which was asked for as {}{}. If that page is this "
      "server's own, its host must set public_url (--public-url) to the page's address, or have "
      "the proxy pass Host on unchanged (in nginx: proxy_set_header Host $http_host). Another "
      "site goes in allowed_origins.",
      quote(request.origin), quote(request.host), only_port_differs ? ": the ports differ" : "");
}

Problem to_problem(AuthError auth_error) {
  const auto unauthorized = [&](const char* code) {
    return Problem{Status::unauthorized, code, std::move(auth_error.message)};
  };
  switch (auth_error.reason) {
    case Reason::password_required:
      return unauthorized("password_required");
    case Reason::wrong_password:
      return unauthorized("wrong_password");
    case Reason::ticket_required:
      return unauthorized("ticket_required");
    case Reason::bad_ticket:
      return unauthorized("bad_ticket");
    case Reason::too_many_guesses:
      break;
  }
  return {Status::too_many_requests, "too_many_guesses", std::move(auth_error.message)};
}

tl::unexpected<AuthError> auth_error(Reason reason, std::string message) {
  return tl::unexpected<AuthError>({reason, std::move(message)});
}

}  // namespace

std::string_view Access::kind() const {
  if (password.empty()) return ticket_secret.empty() ? "open" : "ticket";
  return ticket_secret.empty() ? "password" : "either";
}

std::optional<Problem> AccessControl::screen(Request& request) {
  if (request.peer.is_service && takes_service_token(request.path)) {
    request.peer.network.clear();  // the site acts for others, so its address says nothing of them
    return check_site(request);
  }
  const bool shows_service_token = std::exchange(request.peer.is_service, false);
  if (!quotas_.take_request(request.peer, request.received)) {
    return Problem{Status::too_many_requests, "too_many_requests",
                   "Too many requests have come from your network. Wait a moment."};
  }
  if (std::optional<Problem> foreign = check_site(request)) return foreign;
  // A browser cannot read why a handshake failed, so a ban is reported in reply to Hello.
  if (request.path == "/ws") return std::nullopt;
  std::optional<Problem> problem;
  std::optional<std::string> ban = ban_on(request.peer, "");  // first, to stop password guessing
  if (!ban) {
    if (!needs_credentials(request.path)) {
      request.account = account_shown(request);
    } else if (shows_service_token && access_.kind() != "open") {
      problem = Problem{Status::forbidden, "service_token_forbidden",
                        "The service token is only for /api/matches and /api/results."};
    } else {
      problem = authorize(request);
    }
    if (!request.account.empty()) ban = ban_on(request.peer, request.account);
  }
  return ban ? Problem{Status::forbidden, "banned", std::move(*ban)} : problem;
}

tl::expected<Ticket, AuthError> AccessControl::admit(std::string_view password,
                                                     std::string_view ticket, const Peer& peer,
                                                     Clock::time_point now) {
  if (!access_.ticket_secret.empty() && !ticket.empty()) {
    Result<Ticket> read =
        read_ticket(trim(ticket), access_.ticket_secret, access_.today(), access_.tickets);
    if (read) return std::move(*read);
    ++denials_.ticket;
    return auth_error(Reason::bad_ticket, read.error().cause);
  }
  if (access_.password.empty()) {
    if (access_.ticket_secret.empty()) return Ticket{};
    return auth_error(Reason::ticket_required, "This server admits only those who have a ticket.");
  }
  if (password.empty()) return auth_error(Reason::password_required, "This server has a password.");
  if (!quotas_.may_try_password(peer, now)) {
    return auth_error(Reason::too_many_guesses,
                      "Too many wrong passwords have come from your network. Wait a minute.");
  }
  if (same_secret(trim(password), access_.password)) return Ticket{};
  quotas_.note_wrong_password(peer, now);
  ++denials_.password;
  return auth_error(Reason::wrong_password, "That is not this server's password.");
}

std::optional<std::string> AccessControl::ban_on(const Peer& peer, const std::string& account) {
  if (!access_.banned) return std::nullopt;
  std::optional<std::string> reason = access_.banned(peer.network, account);
  if (reason) ++denials_.ban;
  return reason;
}

std::optional<Problem> AccessControl::check_site(const Request& request) {
  // Every browser sends a Host.
  if (!request.host.empty() && !request.peer.via_proxy &&
      !is_allowed_host(request.host, access_.hosts)) {
    ++denials_.host;
    return Problem{Status::forbidden, "bad_host",
                   fmt::format("This server does not answer to the name {}. Its host can add it "
                               "to allowed_hosts (--allowed-hosts), or set public_url, or name its "
                               "proxy in trusted_proxies.",
                               quote(request.host))};
  }
  // A browser hides the answer to a GET from other sites, but lets them post and open WebSockets.
  if ((request.method != "GET" || request.path == "/ws") && !is_from_our_page(request)) {
    ++denials_.origin;
    return Problem{Status::forbidden, "bad_origin", explain_origin(request)};
  }
  return std::nullopt;
}

std::string AccessControl::account_shown(const Request& request) const {
  if (access_.ticket_secret.empty()) return {};
  const Result<Ticket> ticket = read_ticket(bearer_of(request.authorization), access_.ticket_secret,
                                            access_.today(), access_.tickets);
  return ticket ? ticket->account : "";
}

bool AccessControl::is_from_our_page(const Request& request) const {
  if (request.origin.empty()) return true;  // not a browser, so not a cross-site request
  if (std::ranges::count(access_.origins, "*") > 0) return true;
  const Result<WebUrl> page = parse_web_url(request.origin);
  return page &&
         (is_same_site(*page, request) || std::ranges::count(access_.origins, page->origin()) > 0);
}

std::optional<Problem> AccessControl::authorize(Request& request) {
  const std::string secret = bearer_of(request.authorization);
  const bool is_ticket = access_.password.empty() || looks_like_ticket(secret);
  const tl::expected<Ticket, AuthError> ticket =
      admit(secret, is_ticket ? secret : "", request.peer, request.received);
  if (!ticket) return to_problem(ticket.error());
  request.account = ticket->account;
  if (request.method == "GET" || ticket->match.empty()) return std::nullopt;
  ++denials_.ticket;
  return Problem{Status::forbidden, "ticket_for_one_match",
                 "Your ticket is for one match, and cannot open another."};
}

}  // namespace redoubt::net
