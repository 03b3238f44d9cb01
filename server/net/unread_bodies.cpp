#include "server/net/unread_bodies.hpp"

#include <utility>

namespace redoubt::net {
namespace {

using Bytes = std::vector<std::uint8_t>;

net::SharedBody body_of(const std::shared_ptr<const Bytes>& bytes) {
  return {{reinterpret_cast<const char*>(bytes->data()), bytes->size()}, bytes};
}

}  // namespace

std::optional<net::SharedBody> UnreadBodies::hold(const std::string& network, Bytes bytes) {
  std::erase_if(held_, [](const Held& held) { return held.bytes.expired(); });
  std::size_t theirs = 0;
  std::size_t total = 0;
  for (const Held& held : held_) {
    const std::shared_ptr<const Bytes> unread = held.bytes.lock();
    if (!unread) continue;
    if (*unread == bytes) return body_of(unread);
    total += unread->size();
    if (held.network == network) theirs += unread->size();
  }
  if (theirs >= max_bytes_per_network_ || total >= max_bytes_) return std::nullopt;
  const auto shared = std::make_shared<const Bytes>(std::move(bytes));
  held_.push_back({network, shared});
  return body_of(shared);
}

}  // namespace redoubt::net
