// The stream under a WebSocket. Beast reads through it and writes its control frames. Messages are
// framed here, so that any thread can write an Outbox, several messages to a system call.
#pragma once

#include <boost/asio/compose.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <cstddef>
#include <mutex>
#include <utility>

#include "server/net/connections.hpp"

namespace redoubt::net {

class FrameSocket {
 public:
  FrameSocket(Socket socket, SentCounter& sent);

  // Any thread may call it, and it never waits. Returns false if some of the outbox is left, since
  // the socket is full. After an error nothing more is written, and the pending read fails.
  [[nodiscard]] bool write(Outbox& outbox);

  // The rest is for the I/O thread.

  // No message may follow a close frame. One that is partly written is still finished.
  void end_messages();
  void close();

  // What Beast needs of a stream.

  using executor_type = Executor;
  [[nodiscard]] Executor get_executor() { return socket_.get_executor(); }
  [[nodiscard]] Socket& next_layer() { return socket_; }

  template <class Buffers, class Handler>
  auto async_read_some(const Buffers& buffers, Handler&& handler) {
    return socket_.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <class Buffers, class Handler>
  auto async_write_some(const Buffers& buffers, Handler&& handler) {
    auto attempt = [this, buffers, started = false](auto& self, ErrorCode error = {}) mutable {
      if (!std::exchange(started, true)) return boost::asio::post(std::move(self));
      const std::size_t bytes = error ? 0 : write_between_messages(buffers, error);
      if (error != boost::asio::error::would_block) return self.complete(error, bytes);
      socket_.async_wait(Socket::wait_write, std::move(self));
    };
    return boost::asio::async_compose<Handler, void(ErrorCode, std::size_t)>(std::move(attempt),
                                                                             handler, socket_);
  }

  template <class Handler>
  friend void async_teardown(boost::beast::role_type role, FrameSocket& stream, Handler&& handler) {
    stream.stop_writing();
    boost::beast::websocket::async_teardown(role, stream.socket_, std::forward<Handler>(handler));
  }

  friend void beast_close_socket(FrameSocket& stream) { stream.close(); }

 private:
  template <class Buffers>
  std::size_t write_between_messages(const Buffers& buffers, ErrorCode& error) {
    const std::scoped_lock lock(mutex_);
    error = boost::asio::error::would_block;
    const bool is_in_message = front_bytes_written_ > 0 && !stopped_;
    const std::size_t bytes = is_in_message ? 0 : socket_.write_some(buffers, error);
    control_frame_waits_ = bytes < boost::asio::buffer_size(buffers);
    return bytes;
  }

  [[nodiscard]] bool write_batch(Outbox& outbox, const Outbox::Batch& batch);
  void stop_writing();

  Socket socket_;
  SentCounter& sent_;
  std::mutex mutex_;  // held for each write, and for what follows
  std::size_t front_bytes_written_ = 0;
  bool control_frame_waits_ = false;  // so no further message may begin
  bool ended_ = false;
  bool stopped_ = false;
};

}  // namespace redoubt::net
