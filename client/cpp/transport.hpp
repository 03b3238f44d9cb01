// A byte stream to a server, plain, under TLS or delayed. It is one type for all, so that Beast's
// templates are compiled once.
#pragma once

#include <algorithm>
#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/cpp/link_delay.hpp"
#include "client/cpp/trust.hpp"

namespace redoubt::client {

struct Destination {
  std::string host;
  std::uint16_t port = 0;
  bool secure = false;
  Trust trust;
  int receive_buffer_bytes = 0;  // 0 leaves it to the system
  LinkDelay link;
};

class SlowLink;

// Every handler must keep the transport alive until it is called.
class Transport {
 public:
  using executor_type = boost::asio::io_context::executor_type;
  using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, executor_type>;
  using Code = boost::system::error_code;
  using Transferred = std::function<void(Code, std::size_t)>;
  // The error has no place.
  using Connected = std::function<void(const std::optional<Error>& error)>;

  explicit Transport(boost::asio::io_context& io);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  // Tries each of the host's addresses. Under TLS, the certificate must be for that host.
  void connect(Destination destination, Connected connected);
  // Whatever is pending then fails.
  void close();

  executor_type get_executor() { return socket_.get_executor(); }
  Socket& next_layer() { return socket_; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (tls_ || slow_link_) {
      read_layer(boost::beast::buffers_front(buffers), erased(std::forward<Handler>(handler)));
    } else {
      // One buffer makes it a recv(), which is cheaper than a recvmsg().
      socket_.async_read_some(boost::beast::buffers_front(buffers), std::forward<Handler>(handler));
    }
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (tls_ || slow_link_) {
      // Joined, a frame's header and payload make one record.
      record_.resize(std::min(boost::asio::buffer_size(buffers), kRecordBytes));
      boost::asio::buffer_copy(boost::asio::buffer(record_), buffers);
      write_layer(erased(std::forward<Handler>(handler)));
    } else {
      socket_.async_write_some(buffers, std::forward<Handler>(handler));
    }
  }

  // Reads and discards until the server closes the stream.
  template <class Handler>
  void async_drain(Handler&& handler) {
    drain(erased([handler = std::forward<Handler>(handler)](Code code, std::size_t) mutable {
      std::move(handler)(code);
    }));
  }

  [[nodiscard]] bool is_delayed() const { return slow_link_ != nullptr; }

 private:
  struct Tls;
  static constexpr std::size_t kRecordBytes = 16'384;

  // A std::function must be copyable, and Beast's handlers are not.
  template <class Handler>
  static Transferred erased(Handler handler) {
    return [kept = std::make_shared<Handler>(std::move(handler))](Code code, std::size_t bytes) {
      std::move (*kept)(code, bytes);
    };
  }

  void connect_next(Connected connected);
  void shake_hands(Connected connected);
  void read_layer(boost::asio::mutable_buffer buffer, Transferred done);
  void write_layer(Transferred done);
  void drain(const Transferred& done);

  Destination destination_;
  boost::asio::ip::tcp::resolver resolver_;
  std::deque<boost::asio::ip::tcp::endpoint> untried_;
  Socket socket_;
  std::unique_ptr<Tls> tls_;
  std::shared_ptr<SlowLink> slow_link_;  // if set, it has the socket and the TLS session
  std::vector<char> record_;
  std::vector<char> discarded_;
  bool closed_ = false;
};

}  // namespace redoubt::client
