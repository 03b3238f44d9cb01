#include "server/net/ticket.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <jwt/jwt.hpp>
#include <utility>

#include "server/net/limits.hpp"
#include "server/net/user_text.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kSignatureLetters = 43;
constexpr std::size_t kMaxMatchCharacters = 64;
constexpr std::string_view kAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";

// The library's own check parses a token first, reads the system's clock, and stops comparing at
// the first difference. So it is shown only what has passed this one.
bool is_signed(std::string_view text, std::string_view secret) {
  const std::size_t dot = text.rfind('.');
  const std::string_view claims = text.substr(0, dot);
  const auto [mac, error] = jwt::HMACSign<jwt::algo::HS256>::sign({secret.data(), secret.size()},
                                                                  {claims.data(), claims.size()});
  std::string signature = jwt::base64_encode(mac.data(), mac.size());
  signature.resize(jwt::base64_uri_encode(signature.data(), signature.size()));
  return !error && same_secret(signature, text.substr(dot + 1));
}

Result<Json> claims_of(std::string_view text) {
  try {
    const jwt::jwt_object token = jwt::decode(
        {text.data(), text.size()}, jwt::params::algorithms({"HS256"}), jwt::params::verify(false));
    if (token.header().algo() != jwt::algorithm::HS256) {
      return fail("", "The ticket's alg is not HS256.");
    }
    return Result<Json>(tl::in_place, token.payload().create_json_obj());
  } catch (const std::exception&) {
    return fail("", "The ticket's header or claims are malformed.");
  }
}

// Null counts as absent, as many issuers write it for a field that is not set.
const Json* find_claim(const Json& claims, const char* key) {
  const auto claim = claims.find(key);
  return claim == claims.end() || claim->is_null() ? nullptr : &*claim;
}

Result<> check_dates(const Json& claims, Date now) {
  const Json* expiry = find_claim(claims, "exp");
  const Json* start = find_claim(claims, "nbf");
  if (expiry == nullptr) return fail("", "The ticket has no expiry (exp).");
  if (!expiry->is_number() || (start != nullptr && !start->is_number())) {
    return fail("", "The ticket's exp and nbf must be numbers of seconds since 1970.");
  }
  const auto seconds = [](Date date) {
    return static_cast<double>(date.time_since_epoch().count());
  };
  if (seconds(now) >= expiry->get<double>()) return fail("", "The ticket has expired.");
  if (start != nullptr && seconds(now + kClockSkew) < start->get<double>()) {
    return fail("", "The ticket is not valid yet.");
  }
  return {};
}

Result<Ticket> ticket_of(const Json& claims) {
  struct Field {
    const char* key;
    std::string Ticket::* value;
    std::size_t max_characters;
  };
  Ticket ticket;
  for (const auto& [key, value, max_characters] :
       {Field{"sub", &Ticket::account, kMaxAccountCharacters},
        Field{"name", &Ticket::name, kMaxNameCharacters},
        Field{"match", &Ticket::match, kMaxMatchCharacters}}) {
    const Json* claim = find_claim(claims, key);
    if (claim == nullptr) continue;
    const std::string what = fmt::format("ticket's {}", key);
    if (!claim->is_string()) return fail("", fmt::format("The {} is not a string.", what));
    ticket.*value = trim(claim->get_ref<const std::string&>());
    if (auto fault = fault_in_text(ticket.*value, what, max_characters)) {
      return fail("", std::move(*fault));
    }
  }
  if (ticket.account.empty()) return fail("", "The ticket names no account (sub).");
  ticket.match = lower_case(ticket.match);
  return ticket;
}

}  // namespace

Result<std::string> sign_ticket(const Ticket& ticket, Date expiry, std::string_view secret) {
  Json claims{{"sub", ticket.account}, {"exp", expiry.time_since_epoch().count()}};
  if (!ticket.name.empty()) claims["name"] = ticket.name;
  if (!ticket.match.empty()) claims["match"] = ticket.match;
  return ticket_of(claims).map([&](const Ticket&) {
    jwt::jwt_object token{jwt::params::algorithm("HS256"),
                          jwt::params::secret(jwt::string_view(secret.data(), secret.size()))};
    for (const auto& [key, value] : claims.items()) token.add_claim(key, value);
    return token.signature();
  });
}

Result<Ticket> read_ticket(std::string_view text, std::string_view secret, Date now) {
  if (text.size() > kMaxTicketBytes) {
    return fail("", fmt::format("The ticket is longer than {} bytes.", kMaxTicketBytes));
  }
  if (!looks_like_ticket(text)) return fail("", "The ticket is not a JWT signed with HS256.");
  if (!is_signed(text, secret)) return fail("", "The ticket was not signed for this server.");
  return claims_of(text).and_then([&](const Json& claims) {
    return check_dates(claims, now).and_then([&] { return ticket_of(claims); });
  });
}

bool looks_like_ticket(std::string_view text) {
  return text.find_first_not_of(kAlphabet) == std::string_view::npos &&
         std::ranges::count(text, '.') == 2 &&
         text.size() - text.rfind('.') - 1 == kSignatureLetters;
}

}  // namespace redoubt::net
