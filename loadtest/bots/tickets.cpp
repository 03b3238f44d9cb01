#include "loadtest/bots/tickets.hpp"

#include <jwt/jwt.hpp>
#include <nlohmann/json.hpp>

#include "shared/core/secret.hpp"

namespace redoubt::loadtest {
namespace {

constexpr std::chrono::minutes kValidity{10};

std::string base64url(const std::string& bytes) {
  std::string text = jwt::base64_encode(bytes.data(), bytes.size());
  text.resize(jwt::base64_uri_encode(text.data(), text.size()));
  return text;
}

}  // namespace

// The library's own encoder writes no typ but JWT, so only its HMAC and base64 are used.
std::string TicketIssuer::sign(const std::string& account,
                               std::chrono::system_clock::time_point now) const {
  if (secret.empty()) return {};
  const nlohmann::json header{{"alg", "HS256"}, {"typ", type.empty() ? "JWT" : type}};
  nlohmann::json claims{{"sub", account},
                        {"exp", std::chrono::system_clock::to_time_t(now + kValidity)}};
  if (!audience.empty()) claims["aud"] = audience;
  if (!issuer.empty()) claims["iss"] = issuer;
  if (single_use) claims["jti"] = make_token();
  const std::string content = base64url(header.dump()) + '.' + base64url(claims.dump());
  return content + '.' + base64url(jwt::HMACSign<jwt::algo::HS256>::sign(secret, content).first);
}

}  // namespace redoubt::loadtest
