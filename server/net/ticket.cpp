#include "server/net/ticket.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <jwt/jwt.hpp>
#include <nlohmann/json.hpp>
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
constexpr double kLatestExpiryS = 1e15;  // so that any exp fits an integer
constexpr std::string_view kAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";

// Only the library's HMAC and base64 are used. Its decoder parses a token before it checks the
// signature, reads the system's clock, and throws at any typ but JWT.
std::string base64url(std::string_view bytes) {
  std::string text = jwt::base64_encode(bytes.data(), bytes.size());
  text.resize(jwt::base64_uri_encode(text.data(), text.size()));
  return text;
}

// Returns empty on failure, which matches no ticket's signature.
std::string signature_of(std::string_view text, std::string_view secret) {
  const auto [mac, error] = jwt::HMACSign<jwt::algo::HS256>::sign({secret.data(), secret.size()},
                                                                  {text.data(), text.size()});
  return error ? "" : base64url(mac);
}

Json json_of(std::string_view part) {
  return Json::parse(jwt::base64_uri_decode(part.data(), part.size()), nullptr,
                     /*allow_exceptions=*/false);
}

// Null counts as absent, as many issuers write it for a field that is not set.
const Json* find_claim(const Json& claims, const char* key) {
  const auto claim = claims.find(key);
  return claim == claims.end() || claim->is_null() ? nullptr : &*claim;
}

// RFC 7515, 4.1.9: a media type, in any case, whose "application/" may be left out.
std::string media_type_of(std::string_view type) {
  return (type.find('/') == std::string_view::npos ? "application/" : "") + lower_case(type);
}

Result<> check_header(const Json& header, const TicketRules& rules) {
  const Json* algorithm = find_claim(header, "alg");
  const Json* type = find_claim(header, "typ");
  if (algorithm == nullptr || !algorithm->is_string() || (type != nullptr && !type->is_string())) {
    return fail("", "The ticket's header is malformed.");
  }
  if (*algorithm != "HS256") return fail("", "The ticket's alg is not HS256.");
  // RFC 7515, 4.1.11. This server knows no extension.
  if (header.contains("crit")) {
    return fail("", "The ticket needs an extension (crit) that this server does not support.");
  }
  if (!rules.type.empty() &&
      (type == nullptr || media_type_of(type->get<std::string>()) != media_type_of(rules.type))) {
    return fail("", fmt::format("The ticket's type (typ) is not {}.", quote(rules.type)));
  }
  return {};
}

// RFC 7519, 4.1.3: a string or a list of them, compared exactly.
Result<> check_audience(const Json& claims, const TicketRules& rules) {
  const Json* claim = find_claim(claims, "aud");
  if (claim == nullptr) {
    if (rules.needs_audience) return fail("", "The ticket names no audience (aud).");
    return {};
  }
  const Json names = claim->is_array() ? *claim : Json::array({*claim});
  bool is_ours = false;
  for (const Json& name : names) {
    if (!name.is_string()) return fail("", "The ticket's aud is not a string or a list of them.");
    is_ours = is_ours || std::ranges::count(rules.audiences, name.get<std::string>()) > 0;
  }
  if (is_ours) return {};
  return fail("",
              "The ticket's audience (aud) is not this server's, which its host sets with "
              "ticket_audience.");
}

Result<> check_issuer(const Json& claims, const TicketRules& rules) {
  const Json* issuer = find_claim(claims, "iss");
  if (rules.issuer.empty() || (issuer != nullptr && *issuer == rules.issuer)) return {};
  return fail("", "The ticket's issuer (iss) is not the one that this server takes.");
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
    if (auto fault = validate_text(ticket.*value, what, max_characters)) {
      return fail("", std::move(*fault));
    }
  }
  if (ticket.account.empty()) return fail("", "The ticket names no account (sub).");
  ticket.match = lower_case(ticket.match);
  if (const Json* id = find_claim(claims, "jti")) {
    if (id->is_string()) ticket.id = id->get<std::string>();
    if (ticket.id.empty()) return fail("", "The ticket's jti is empty, or is not a string.");
  }
  const double expiry_s = std::clamp(claims.at("exp").get<double>(), 0.0, kLatestExpiryS);
  ticket.expiry = Date(std::chrono::seconds(static_cast<std::int64_t>(std::ceil(expiry_s))));
  return ticket;
}

tl::unexpected<Error> too_long() {
  return fail("", fmt::format("The ticket is longer than {} bytes.", kMaxTicketBytes));
}

}  // namespace

Result<std::string> sign_ticket(const Ticket& ticket, Date expiry, std::string_view secret,
                                const TicketRules& rules) {
  Json claims{{"sub", ticket.account}, {"exp", expiry.time_since_epoch().count()}};
  if (!ticket.name.empty()) claims["name"] = ticket.name;
  if (!ticket.match.empty()) claims["match"] = ticket.match;
  if (!ticket.id.empty()) claims["jti"] = ticket.id;
  if (!rules.issuer.empty()) claims["iss"] = rules.issuer;
  if (rules.needs_audience) claims["aud"] = rules.audiences.at(0);
  if (const Result<Ticket> sound = ticket_of(claims); !sound) return fail(sound.error());
  const Json header{{"alg", "HS256"}, {"typ", rules.type.empty() ? "JWT" : rules.type}};
  std::string text = base64url(header.dump()) + '.' + base64url(claims.dump());
  text += '.' + signature_of(text, secret);
  if (text.size() > kMaxTicketBytes) return too_long();
  return text;
}

Result<Ticket> read_ticket(std::string_view text, std::string_view secret, Date now,
                           const TicketRules& rules) {
  if (text.size() > kMaxTicketBytes) return too_long();
  if (!looks_like_ticket(text)) return fail("", "The ticket is not a JWT signed with HS256.");
  const std::string_view content = text.substr(0, text.rfind('.'));
  if (!same_secret(signature_of(content, secret), text.substr(content.size() + 1))) {
    return fail("", "The ticket was not signed for this server.");
  }
  const Json header = json_of(content.substr(0, content.find('.')));
  const Json claims = json_of(content.substr(content.find('.') + 1));
  if (!header.is_object() || !claims.is_object()) {
    return fail("", "The ticket's header or claims are malformed.");
  }
  return check_header(header, rules)
      .and_then([&] { return check_issuer(claims, rules); })
      .and_then([&] { return check_audience(claims, rules); })
      .and_then([&] { return check_dates(claims, now); })
      .and_then([&] { return ticket_of(claims); });
}

bool looks_like_ticket(std::string_view text) {
  return text.find_first_not_of(kAlphabet) == std::string_view::npos &&
         std::ranges::count(text, '.') == 2 &&
         text.size() - text.rfind('.') - 1 == kSignatureLetters;
}

}  // namespace redoubt::net
