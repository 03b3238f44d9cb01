// A WebSocket to another server's link listener, on behalf of one client. It passes what that
// server sends into the client's outbox, and stops reading while the client is behind, so that the
// match sees the client's congestion. Only the I/O thread touches it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/net/link.hpp"
#include "server/net/outbox.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace redoubt::net {

// How much of a client's messages may wait for its match's server.
inline constexpr std::size_t kMaxUplinkBytes = std::size_t{256} * 1024;

class Uplink {
 public:
  // Either may destroy the uplink.
  struct Events {
    // The first message has been passed on.
    std::function<void()> accepted;
    // The last event. A Goodbye comes here, and not to the outbox. With none, the link failed.
    std::function<void(std::optional<wire::Farewell> farewell, const std::string& why)> ended;
  };

  Uplink(boost::asio::io_context& io, const LinkAddress& to, const Peer& peer,
         std::shared_ptr<Outbox> outbox, Events events);
  Uplink(const Uplink&) = delete;
  Uplink& operator=(const Uplink&) = delete;
  ~Uplink();

  // Returns false if too much is waiting.
  [[nodiscard]] bool send(Message message);

 private:
  class Connection;

  std::shared_ptr<Connection> connection_;
};

}  // namespace redoubt::net
