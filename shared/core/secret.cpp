#include "shared/core/secret.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>

#include "shared/core/check.hpp"

namespace redoubt {
namespace {

std::array<unsigned char, SHA256_DIGEST_LENGTH> sha256(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

}  // namespace

std::string make_token() {
  std::array<unsigned char, 16> bytes{};
  const int filled = RAND_bytes(bytes.data(), static_cast<int>(bytes.size()));
  REDOUBT_CHECK(filled == 1);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string digest_of(std::string_view secret) {
  return fmt::format("{:02x}", fmt::join(sha256(secret), ""));
}

bool same_secret(std::string_view a, std::string_view b) {
  return CRYPTO_memcmp(sha256(a).data(), sha256(b).data(), SHA256_DIGEST_LENGTH) == 0;
}

}  // namespace redoubt
