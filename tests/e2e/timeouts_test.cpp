// Silent peers, against the real listeners with their time-outs shortened.
#include <gtest/gtest.h>

#include <thread>

#include "server/net/server.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/net/fake_backend.hpp"

namespace redoubt::e2e {
namespace {

using namespace std::chrono_literals;

struct Timeouts : testing::Test {
  Timeouts() {
    thread = std::jthread([this] { server.run(backend); });
  }
  ~Timeouts() override { server.stop(); }

  [[nodiscard]] bool comes_to_count(const std::string& limit) const {
    return eventually([&] { return contains(request(ops_port, "GET /metrics").body, limit); });
  }

  net::FakeBackend backend;
  net::Server server{{.limits = {.request_timeout = 500ms, .idle_timeout = 1s}}};
  std::uint16_t port = server.listen(net::Listener::play, {"127.0.0.1", 0}).value().port;
  std::uint16_t ops_port = server.listen(net::Listener::ops, {"127.0.0.1", 0}).value().port;
  std::jthread thread;
};

TEST_F(Timeouts, AnUnfinishedRequestIsDropped) {
  RawSocket socket(port);
  socket.write("GET / HT");
  EXPECT_EQ(socket.read_until(), "");
  EXPECT_TRUE(comes_to_count("handshake"));
}

TEST_F(Timeouts, AClientThatNeverSaysHelloIsToldSo) {
  TestClient client(port);
  EXPECT_EQ(client.farewell(), wire::Farewell::TimedOut);
  EXPECT_TRUE(comes_to_count("handshake"));
}

TEST_F(Timeouts, AQuietClientStaysOnlyIfItAnswersPings) {
  TestClient quiet(port);
  quiet.connection.send(client::hello_message("", "Quiet"));
  for (int round = 0; round < 2; ++round) {
    RawSocket dead(port);
    dead.upgrade();
    dead.send_frame(client::hello_message("", "Dead"));
    EXPECT_EQ(dead.read_until(), std::string("\x89\x00", 2));  // one ping, and the end
  }
  EXPECT_EQ(quiet.closed_in_order, std::nullopt);
  EXPECT_TRUE(comes_to_count("idle"));
}

}  // namespace
}  // namespace redoubt::e2e
