#include "client/cpp/connection.hpp"

#include <gtest/gtest.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <future>

namespace redoubt::client {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Stream = boost::beast::websocket::stream<Tcp::socket&, false>;
using Bytes = std::vector<std::uint8_t>;

// One client, and a server on loopback that plays a script for it.
class Connecting : public testing::Test {
 protected:
  Connecting() { address.port = acceptor.local_endpoint().port(); }

  void serve(const std::function<void(Tcp::socket&)>& script) {
    acceptor.async_accept([script](boost::system::error_code code, Tcp::socket socket) {
      if (!code) script(socket);
    });
    server = std::async(std::launch::async, [this] { server_io.run_for(kPatience); });
  }

  void serve_echoes(int count, bool says_goodbye) {
    serve([=](Tcp::socket& socket) {
      Stream stream(socket);
      boost::system::error_code code;
      stream.accept(code);
      stream.binary(true);
      for (int i = 0; i < count && !code; ++i) {
        boost::beast::flat_buffer buffer;
        stream.read(buffer, code);
        if (!code) stream.write(buffer.data(), code);
      }
      if (says_goodbye) stream.close(boost::beast::websocket::close_code::normal, code);
    });
  }

  void connect(const std::function<void()>& after_message = [] {}) {
    connection.emplace(io, address,
                       Handlers{.on_open = [this] { ++opens; },
                                .on_message =
                                    [this, after_message](std::span<const std::uint8_t> bytes) {
                                      received.emplace_back(bytes.begin(), bytes.end());
                                      after_message();
                                    },
                                .on_close =
                                    [this](const std::optional<Error>& error) {
                                      endings.push_back(error ? error->cause : "in good order");
                                    }});
  }

  // Runs until nothing is pending, and returns how the connection ended.
  std::string ending() {
    io.run_for(kPatience);
    EXPECT_TRUE(io.stopped());
    connection.reset();
    EXPECT_LE(endings.size(), 1U);
    return endings.empty() ? "unreported" : endings.front();
  }

  static constexpr std::chrono::seconds kPatience{20};
  asio::io_context server_io;
  Tcp::acceptor acceptor{server_io, {asio::ip::address_v4::loopback(), 0}};
  std::future<void> server;
  asio::io_context io;
  Address address{.host = "127.0.0.1"};
  std::optional<Connection> connection;
  int opens = 0;
  std::vector<Bytes> received;
  std::vector<std::string> endings;
};

TEST_F(Connecting, MessagesSentBeforeItOpensGoInOrderAndAreCounted) {
  const std::vector<Bytes> sent{{1}, Bytes(200'000, 2), {3, 4}};
  serve_echoes(100, false);
  address.host = "localhost";
  connect([&] {
    if (received.size() < sent.size()) return;
    EXPECT_EQ(connection->bytes_received(), 200'003U);
    EXPECT_EQ(connection->bytes_sent(), 200'003U);
    connection->close();
  });
  for (const Bytes& message : sent) connection->send(message);
  EXPECT_EQ(ending(), "in good order");
  EXPECT_EQ(received, sent);
  EXPECT_EQ(opens, 1);
}

TEST_F(Connecting, OverASlowLinkMessagesKeepTheirOrderAndItClosesInGoodOrder) {
  const std::vector<Bytes> sent{{1}, Bytes(200'000, 2), {3, 4}};
  serve_echoes(100, false);
  address.link = {std::chrono::milliseconds(5), std::chrono::milliseconds(5)};
  connect([&] {
    if (received.size() == sent.size()) connection->close();
  });
  for (const Bytes& message : sent) connection->send(message);
  EXPECT_EQ(ending(), "in good order");
  EXPECT_EQ(received, sent);
}

TEST_F(Connecting, OverASlowLinkWhatAServerSentBeforeItVanishedStillArrives) {
  serve_echoes(1, false);
  address.link.delay = std::chrono::milliseconds(5);
  connect();
  connection->send({1});
  EXPECT_TRUE(ending().starts_with("the connection was lost"));
  EXPECT_EQ(received, std::vector<Bytes>{{1}});
}

TEST_F(Connecting, TheUpgradeCarriesTheHeadersThatItWasGiven) {
  std::string upgrade;
  serve([&](Tcp::socket& socket) {
    asio::read_until(socket, asio::dynamic_buffer(upgrade), "\r\n\r\n");
  });
  address.headers = {{"X-Load-Test-Token", "secret"}};
  connect();
  ending();
  server.get();
  EXPECT_NE(upgrade.find("\r\nX-Load-Test-Token: secret\r\n"), std::string::npos) << upgrade;
}

TEST_F(Connecting, ClosingWithRepliesOnTheWayIsNoError) {
  serve_echoes(100, false);
  connect();
  for (int i = 0; i < 20; ++i) connection->send({1});
  connection->close();
  EXPECT_EQ(ending(), "in good order");
}

TEST_F(Connecting, NothingIsReadDuringAPauseAndNothingIsLost) {
  serve_echoes(100, false);
  connect([&] { connection->pause_reading(true); });
  connection->send({1});
  connection->send({2});
  io.run_for(kPatience);  // which ends once no read is pending
  EXPECT_EQ(received, std::vector<Bytes>{{1}});

  io.restart();
  connection->pause_reading(false);
  io.run_for(kPatience);
  EXPECT_EQ(received, (std::vector<Bytes>{{1}, {2}}));

  io.restart();
  connection->close();
  EXPECT_EQ(ending(), "in good order");
}

TEST_F(Connecting, AServerThatClosesInGoodOrderIsNoError) {
  serve_echoes(1, true);
  connect();
  connection->send({1});
  EXPECT_EQ(ending(), "in good order");
  EXPECT_EQ(received.size(), 1U);
}

TEST_F(Connecting, AServerThatVanishesIsAnError) {
  serve_echoes(1, false);
  connect();
  connection->send({1});
  EXPECT_TRUE(ending().starts_with("the connection was lost"));
}

TEST_F(Connecting, AHandlerMayDestroyTheConnection) {
  serve_echoes(100, false);
  connect([&] { connection.reset(); });
  connection->send({1});
  connection->send({2});
  EXPECT_EQ(ending(), "unreported");
  EXPECT_EQ(received.size(), 1U);
}

TEST_F(Connecting, APortWithNoListenerIsAnError) {
  acceptor.close();
  acceptor.open(Tcp::v4());
  acceptor.bind({asio::ip::address_v4::loopback(), 0});  // ours, but not listening
  address.port = acceptor.local_endpoint().port();
  connect();
  EXPECT_TRUE(ending().starts_with("cannot connect"));
  EXPECT_EQ(opens, 0);
}

TEST_F(Connecting, AnHttpRefusalNamesItsStatus) {
  serve([](Tcp::socket& socket) {
    std::string request;
    asio::read_until(socket, asio::dynamic_buffer(request), "\r\n\r\n");
    const std::string reply = "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n";
    asio::write(socket, asio::buffer(reply));
  });
  connect();
  EXPECT_EQ(ending(), "the server answered HTTP 503 instead of opening a WebSocket");
}

TEST_F(Connecting, TheServersReasonForRefusingIsPassedOnAsText) {
  serve([](Tcp::socket& socket) {
    std::string request;
    asio::read_until(socket, asio::dynamic_buffer(request), "\r\n\r\n");
    const std::string reply =
        "HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\nContent-Length: 5\r\n\r\nNo\x1b.\n";
    asio::write(socket, asio::buffer(reply));
  });
  const auto keep = [this](const std::optional<Error>& error) {
    endings.push_back(error.value().remedy);
  };
  connection.emplace(io, address, Handlers{.on_close = keep});
  EXPECT_EQ(ending(), "No\\x1b.");
}

TEST_F(Connecting, AServerThatNeverAnswersTimesOut) {
  address.timeout = std::chrono::milliseconds(1);
  connect();
  EXPECT_EQ(ending(), "no answer within 1 ms");
}

TEST_F(Connecting, APileOfUnsentMessagesIsAnError) {
  connect();
  for (int i = 0; i < 300; ++i) connection->send(Bytes(4096));
  EXPECT_EQ(ending(), "more than a mebibyte of messages is waiting to be sent");
}

}  // namespace
}  // namespace redoubt::client
