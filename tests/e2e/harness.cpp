#include "tests/e2e/harness.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <stdexcept>

#include "shared/platform/process.hpp"

namespace redoubt::e2e {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using namespace std::chrono_literals;

// Keeps every program that a test starts away from the user's own data. A server stores nothing
// unless it is given --data-dir, which wins over the variable.
class Isolation final : public testing::Environment {
  void SetUp() override {
    platform::set_variable("XDG_STATE_HOME", state_.emplace().path());
    platform::set_variable("REDOUBT_EPHEMERAL", "true");
    platform::set_variable("REDOUBT_CONFIG", "");
    platform::set_variable("REDOUBT_DATA_DIR", "");
  }
  void TearDown() override { state_.reset(); }

  std::optional<ScratchFolder> state_;
};

[[maybe_unused]] const auto* const kIsolation = testing::AddGlobalTestEnvironment(new Isolation);

asio::io_context& io() {
  static asio::io_context context;
  static const auto work = asio::make_work_guard(context);
  return context;
}

std::uint16_t read_port(const Program& server, const std::string& listener) {
  const std::string start = listener + ": http://127.0.0.1:";
  const std::string line = server.process().read_line(kPatience).value_or("");
  if (!line.starts_with(start) || !line.ends_with('/')) {
    throw std::runtime_error("not a ready line: " + line + "\n" + server.log());
  }
  return static_cast<std::uint16_t>(std::stoi(line.substr(start.size())));
}

void receive(TestClient& client, std::span<const std::uint8_t> bytes) {
  const Result<const wire::ServerMessage*> message = client.world.apply(bytes);
  ASSERT_TRUE(message) << message.error().message();
  if (const wire::Answer* answer = (*message)->body_as_Answer()) {
    client.answers[answer->sequence()] = {answer->refusal(), answer->structure(), answer->tick(),
                                          answer->durable()};
  } else if (const wire::Roster* roster = (*message)->body_as_Roster()) {
    client.paused = roster->paused();
    client.rematch_id = roster->rematch_id()->str();
    client.roster.clear();
    for (const wire::Seat* seat : *roster->seats()) {
      client.roster.push_back(seat->connected() ? seat->name()->str() : "");
    }
  } else if (const wire::Notice* notice = (*message)->body_as_Notice()) {
    client.notices.push_back(notice->text()->str());
  } else if (const wire::Survey* survey = (*message)->body_as_Survey()) {
    client.routes_surveyed[survey->sequence()] = survey->routes()->size();
  } else if (const wire::Echo* echo = (*message)->body_as_Echo()) {
    client.echo = echo->token();
  } else if (const wire::Diagnostics* diagnostics = (*message)->body_as_Diagnostics()) {
    client.navmesh_points = diagnostics->navmesh()->size();
  } else if (const wire::Goodbye* goodbye = (*message)->body_as_Goodbye()) {
    client.goodbye = goodbye->reason();
    client.goodbye_text = goodbye->message()->str();
  }
}

client::Address address_of(std::uint16_t port, const std::string& forwarded_for) {
  client::Address address{.host = "127.0.0.1", .port = port, .timeout = kPatience};
  if (!forwarded_for.empty()) address.headers = {{"X-Forwarded-For", forwarded_for}};
  return address;
}

// Runs one operation on the socket to its end, which a lack of progress brings about too.
template <class Start>
std::optional<std::size_t> complete(tcp::socket& socket, Start start) {
  std::optional<ErrorCode> outcome;
  std::size_t count = 0;
  start([&](const ErrorCode& error, std::size_t bytes) { outcome = error, count = bytes; });
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!outcome) {
    if (io().run_one_until(deadline) > 0) continue;
    ADD_FAILURE() << "a socket made no progress";
    socket.close();
    io().poll();
  }
  return outcome->failed() ? std::nullopt : std::optional(count);
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    io().run_for(5ms);
  }
  return true;
}

Program::Program(const std::string& name, const Words& arguments)
    : process_(platform::ChildProcess::start(
                   {std::filesystem::path(REDOUBT_BIN) / name, arguments, folder_.path("log")})
                   .value()) {}

Words serve_with(const Words& flags) {
  Words words{"serve", "--ops-listen", "127.0.0.1:0"};
  if (std::ranges::count(flags, "--listen") == 0)
    words.insert(words.end(), {"--listen", "127.0.0.1:0"});
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

Reply request(std::uint16_t port, const std::string& line, const std::string& body,
              const std::string& headers) {
  RawSocket socket(port);
  socket.write(fmt::format(
      "{} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", line,
      body.size(), headers, body));
  const std::string text = socket.read_until();
  const std::size_t split = text.find("\r\n\r\n");
  if (split == std::string::npos) return {};
  return {std::stoi(text.substr(text.find(' '))), text.substr(0, split), text.substr(split + 4)};
}

TestServer::TestServer(const Words& flags, const std::string& program)
    : Program(program, serve_with(flags)),
      play_port(read_port(*this, "play")),
      ops_port(read_port(*this, "ops")) {}

std::string TestServer::open_match(const std::string& order) const {
  const std::string start = R"({"id":")";
  const Reply reply = request(play_port, "POST /api/matches", order);
  if (reply.status != 201 || !reply.body.starts_with(start)) throw std::runtime_error(reply.body);
  return reply.body.substr(start.size(), reply.body.find('"', start.size()) - start.size());
}

double TestServer::metric(const std::string& series) const {
  const std::string text = request(ops_port, "GET /metrics").body;
  const std::size_t at = text.find("\n" + series + " ");
  return at == std::string::npos ? -1 : std::stod(text.substr(at + series.size() + 2));
}

TestClient::TestClient(std::uint16_t port, const std::string& address)
    : connection(io(), address_of(port, address),
                 {.on_message = [this](auto bytes) { receive(*this, bytes); },
                  .on_close = [this](const auto& error) { closed_in_order = !error; }}) {}

bool TestClient::join(const std::string& match_id, const std::string& name, bool spectator,
                      const client::Credentials& credentials) {
  connection.send(client::hello_message(match_id, name, spectator, 255, credentials));
  return plays_on();
}

TestClient::Answer TestClient::command(const client::Bytes& message) {
  answers.clear();
  connection.send(message);
  EXPECT_TRUE(eventually([&] { return !answers.empty(); }));
  return answers.at(
      flatbuffers::GetRoot<wire::ClientMessage>(message.data())->body_as_Command()->sequence());
}

bool TestClient::plays_on() {
  io().poll();
  const std::uint64_t wanted = world.counts().snapshots + 2;
  return eventually([&] { return world.counts().snapshots >= wanted || closed_in_order; }) &&
         !closed_in_order && world.counts().desyncs == 0;
}

std::optional<wire::Farewell> TestClient::farewell() {
  EXPECT_TRUE(eventually([&] { return closed_in_order.has_value(); }));
  EXPECT_EQ(closed_in_order, true);
  return goodbye;
}

struct RawSocket::Parts {
  tcp::socket socket{io(), tcp::v4()};
};

RawSocket::RawSocket(std::uint16_t port) : parts_(std::make_unique<Parts>()) {
  parts_->socket.set_option(tcp::socket::receive_buffer_size(64 * 1024));
  parts_->socket.connect({asio::ip::address_v4::loopback(), port});
}

RawSocket::~RawSocket() = default;

void RawSocket::write(std::string_view bytes) {
  tcp::socket& socket = parts_->socket;
  closed_ =
      !complete(socket, [&](auto done) { asio::async_write(socket, asio::buffer(bytes), done); });
}

std::string RawSocket::read_until(std::string_view text) {
  tcp::socket& socket = parts_->socket;
  std::string all;
  std::array<char, 65536> chunk{};
  while (!closed_ && (text.empty() || !contains(all, text))) {
    const auto bytes =
        complete(socket, [&](auto done) { socket.async_read_some(asio::buffer(chunk), done); });
    all.append(chunk.data(), bytes.value_or(0));
    closed_ = !bytes;
  }
  return all;
}

void RawSocket::upgrade() {
  write(
      "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  EXPECT_TRUE(read_until("\r\n\r\n").starts_with("HTTP/1.1 101"));
}

void RawSocket::send_frame(const client::Bytes& payload, bool as_text) {
  // One final frame, masked with zeroes.
  std::string frame{
      as_text ? '\x81' : '\x82', static_cast<char>(0x80U | payload.size()), 0, 0, 0, 0};
  frame.append(payload.begin(), payload.end());
  write(frame);
}

}  // namespace redoubt::e2e
