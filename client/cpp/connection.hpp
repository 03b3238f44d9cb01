// One WebSocket to a server, run on the caller's io_context.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client/cpp/http.hpp"
#include "client/cpp/trust.hpp"
#include "shared/core/result.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace redoubt::client {

struct Address {
  std::string host;  // a name or a number, without brackets
  std::uint16_t port = 0;
  std::string path = "/ws";
  std::chrono::milliseconds timeout{10'000};  // for connecting, and for each handshake
  std::vector<std::pair<std::string, std::string>> headers;  // added to the upgrade request
  bool secure = false;                                       // wss://
  Trust trust;
  int receive_buffer_bytes = 0;  // 0 leaves it to the system
  LinkDelay link;
};

// The WebSocket of the server at that URL.
[[nodiscard]] Address websocket_address(const Url& server);

// Each may be empty, and may send on, close or destroy the connection.
struct Handlers {
  std::function<void()> on_open;
  // The bytes are aligned for World::apply, and last until this returns.
  std::function<void(std::span<const std::uint8_t> message)> on_message;
  // The last call. It has no error if either side closed the socket in good order.
  std::function<void(const std::optional<Error>& error)> on_close;
};

// One thread must run the io_context, and make every call here once it does.
class Connection {
 public:
  // Starts to connect. No handler is called before this returns.
  Connection(boost::asio::io_context& io, Address address, Handlers handlers);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  // Drops the socket at once. No handler is called afterwards.
  ~Connection();

  // Messages wait in order until the socket is open. If a mebibyte of them piles up, the
  // connection fails. After close(), they are dropped.
  void send(std::vector<std::uint8_t> message);
  // Sends what is waiting, then closes in good order.
  void close();
  // While it is paused, what the server sends piles up on the way, as for a slow client. One more
  // message may still be delivered. Closing ends a pause.
  void pause_reading(bool paused);

  // WebSocket payload, without its framing.
  [[nodiscard]] std::uint64_t bytes_received() const;
  [[nodiscard]] std::uint64_t bytes_sent() const;

 private:
  class Socket;
  std::shared_ptr<Socket> socket_;
};

}  // namespace redoubt::client
