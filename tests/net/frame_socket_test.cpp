// Beast, as a client, reads what FrameSocket frames.
#include "server/net/frame_socket.hpp"

#include <gtest/gtest.h>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "protocol/finish.hpp"
#include "shared/core/random.hpp"

namespace redoubt::net {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;

Message padded_echo(std::size_t bytes, Random& random) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<std::uint8_t> whole =
      *wire::finish_server_message(builder, wire::CreateEcho(builder));
  while (whole.size() < bytes) whole.push_back(static_cast<std::uint8_t>(random.below(256)));
  return std::make_shared<const std::vector<std::uint8_t>>(std::move(whole));
}

TEST(FrameSocket, MessagesOfEverySizeArriveWholeAndInOrderBetweenPings) {
  asio::io_context io;
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  websocket::stream<tcp::socket> client(io);
  client.next_layer().connect(acceptor.local_endpoint());
  Socket accepted(io);
  acceptor.accept(accepted);
  accepted.set_option(Socket::send_buffer_size(4096));  // so that most writes are partial
  SentCounter sent;
  websocket::stream<FrameSocket, false> server(std::move(accepted), sent);
  server.async_accept([](const ErrorCode& error) { EXPECT_FALSE(error); });
  client.async_handshake("localhost", "/", [](const ErrorCode& error) { EXPECT_FALSE(error); });
  io.run();

  Random random(1);
  Outbox outbox({}, [] {});
  std::vector<std::vector<std::uint8_t>> expected;
  std::size_t bytes = 0;
  std::size_t written = 0;
  for (const std::size_t size : {40, 125, 126, 127, 65'535, 65'536, 50, 300'000, 60, 70, 9000}) {
    const Message head = padded_echo(size, random);
    const Message tail = size == 9000 ? padded_echo(20'000, random) : nullptr;
    outbox.send(head, tail, [&] { ++written; });
    expected.push_back(*head);
    if (tail) expected.back().insert(expected.back().end(), tail->begin(), tail->end());
    bytes += expected.back().size();
  }

  int pings = 0;
  client.control_callback([&](websocket::frame_type, auto) { ++pings; });
  std::vector<std::vector<std::uint8_t>> received;
  boost::beast::flat_buffer buffer;
  bool is_reading = false;
  bool is_pinging = false;
  const auto deadline = Clock::now() + std::chrono::seconds(60);
  while (received.size() < expected.size() && Clock::now() < deadline && !HasFailure()) {
    std::ignore = server.next_layer().write(outbox);
    if (pings < 20 && !std::exchange(is_pinging, true))
      server.async_ping({}, [&](const ErrorCode&) { is_pinging = false; });
    if (!std::exchange(is_reading, true)) {
      client.async_read(buffer, [&](const ErrorCode& error, std::size_t size) {
        ASSERT_FALSE(error) << error.message();
        const auto* first = static_cast<const std::uint8_t*>(buffer.data().data());
        received.emplace_back(first, first + size);
        buffer.clear();
        is_reading = false;
      });
    }
    io.restart();
    io.poll_one();
  }
  EXPECT_TRUE(received == expected);
  EXPECT_GT(pings, 0) << "a backlog starves control frames";
  EXPECT_EQ(written, expected.size());
  EXPECT_EQ(sent.total().bytes, bytes);
  server.next_layer().close();
  client.next_layer().close();
  io.restart();
  io.run();
}

}  // namespace
}  // namespace redoubt::net
