#include "server/webhook/signature.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>
#include <optional>
#include <vector>

#include "shared/core/check.hpp"

namespace redoubt::webhook {
namespace {

using Bytes = std::vector<unsigned char>;

constexpr std::string_view kSecretPrefix = "whsec_";
constexpr std::size_t kMinKeyBytes = 24;
constexpr std::size_t kMaxKeyBytes = 64;

// The padding may be left out.
std::optional<std::string> decode_base64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  if (text.find_first_of("= ") != std::string_view::npos) return std::nullopt;
  Bytes padded(text.begin(), text.end());
  padded.resize((text.size() + 3) / 4 * 4, '=');
  Bytes bytes(padded.size());
  if (EVP_DecodeBlock(bytes.data(), padded.data(), static_cast<int>(padded.size())) < 0) {
    return std::nullopt;
  }
  bytes.resize(text.size() * 3 / 4);
  return std::string(bytes.begin(), bytes.end());
}

}  // namespace

Result<std::string> parse_secret(std::string_view secret) {
  if (!secret.starts_with(kSecretPrefix)) return std::string(secret);
  const std::optional<std::string> key = decode_base64(secret.substr(kSecretPrefix.size()));
  if (key && key->size() >= kMinKeyBytes && key->size() <= kMaxKeyBytes) return *key;
  return fail("",
              fmt::format("what follows {} is not {} to {} bytes in base64", kSecretPrefix,
                          kMinKeyBytes, kMaxKeyBytes),
              "make it with `openssl rand -base64 32`");
}

std::string sign(std::string_view key, std::string_view id, std::int64_t unix_s,
                 std::string_view body) {
  const std::string text = fmt::format("{}.{}.{}", id, unix_s, body);
  const Bytes content(text.begin(), text.end());
  std::array<unsigned char, SHA256_DIGEST_LENGTH> mac{};
  const unsigned char* made = HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
                                   content.data(), content.size(), mac.data(), nullptr);
  REDOUBT_CHECK(made != nullptr);
  Bytes letters(2 * mac.size());
  letters.resize(EVP_EncodeBlock(letters.data(), mac.data(), SHA256_DIGEST_LENGTH));
  return "v1," + std::string(letters.begin(), letters.end());
}

}  // namespace redoubt::webhook
