// A Transport whose bytes are delayed in both directions. It lies below HTTP and the WebSocket, so
// handshakes, pings and closes are late too.
#pragma once

#include <boost/asio/steady_timer.hpp>
#include <memory>
#include <vector>

#include "client/cpp/delay_line.hpp"
#include "client/cpp/transport.hpp"

namespace redoubt::client {

// One read and one write may be pending. Its own operations hold it alive until close().
class SlowLink : public std::enable_shared_from_this<SlowLink> {
 public:
  using Code = Transport::Code;
  using Transferred = Transport::Transferred;

  SlowLink(boost::asio::io_context& io, const LinkDelay& link);

  void connect(Destination destination, Transport::Connected connected);
  void read(boost::asio::mutable_buffer buffer, Transferred done);
  void write(std::span<const char> bytes, Transferred done);
  // Bytes in flight are lost.
  void close();

 private:
  void receive();
  void deliver();
  void send();
  void finish_write();
  void complete(Transferred& done, Code code, std::size_t bytes);

  LinkDelay link_;
  Transport direct_;
  bool closed_ = false;

  DelayLine incoming_;
  boost::asio::steady_timer incoming_timer_;
  std::vector<char> received_;
  boost::asio::mutable_buffer read_buffer_;
  Transferred reader_;
  Code read_error_;
  bool receiving_ = false;
  bool delivering_ = false;  // the timer is set

  DelayLine outgoing_;
  boost::asio::steady_timer outgoing_timer_;
  std::vector<char> unsent_;
  Transferred writer_;
  std::size_t written_ = 0;
  Code write_error_;
  bool sending_ = false;
};

}  // namespace redoubt::client
