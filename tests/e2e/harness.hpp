// Runs the real programs, and talks to them over loopback. Every wait is bounded, and ends as soon
// as what it waits for has happened.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/cpp/connection.hpp"
#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"
#include "shared/platform/child_process.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::e2e {

inline constexpr std::chrono::seconds kPatience{60};

using platform::Signal;
using Words = std::vector<std::string>;

// Runs every TestClient until the condition holds. False if it never did.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A program from the build's bin folder.
class Program {
 public:
  Program(const std::string& name, const Words& arguments);

  [[nodiscard]] platform::ChildProcess& process() const { return *process_; }
  [[nodiscard]] std::optional<int> status() const { return process_->wait(kPatience); }
  [[nodiscard]] std::string log() const { return folder_.read("log"); }

 private:
  ScratchFolder folder_;
  std::unique_ptr<platform::ChildProcess> process_;
};

// The arguments that run `redoubt serve` on free loopback ports, followed by `flags`. Without
// --data-dir it stores nothing.
[[nodiscard]] Words serve_with(const Words& flags);

struct Reply {
  int status = 0;
  std::string head;
  std::string body;
};

// `line` is as in "GET /", and each of `headers` ends in CRLF.
Reply request(std::uint16_t port, const std::string& line, const std::string& body = "",
              const std::string& headers = "");

// `redoubt serve`, once it has printed its ready lines.
struct TestServer : Program {
  explicit TestServer(const Words& flags = {}, const std::string& program = "redoubt");

  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(play_port); }
  // Returns the new match's id.
  [[nodiscard]] std::string open_match(const std::string& order = "") const;
  // Negative if there is no such series.
  [[nodiscard]] double metric(const std::string& series) const;

  std::uint16_t play_port = 0;
  std::uint16_t ops_port = 0;
};

struct TestClient {
  struct Answer {
    wire::Refusal refusal = wire::Refusal::Accepted;
    EntityId structure = kNoEntity;
    Tick tick = 0;
    bool durable = false;
  };

  // Connects without sending Hello. A server that trusts loopback as a proxy accepts `address`.
  explicit TestClient(std::uint16_t port, const std::string& address = "");

  [[nodiscard]] bool join(const std::string& match_id, const std::string& name,
                          bool spectator = false, const client::Credentials& credentials = {});
  [[nodiscard]] std::string token() const {
    return flatbuffers::GetString(world.welcome()->token());
  }
  // The sequence for a new command.
  [[nodiscard]] std::uint32_t next() { return ++sequence; }
  // Sends a command, and waits for its Answer.
  Answer command(const client::Bytes& message);
  // Whether valid snapshots still arrive.
  [[nodiscard]] bool plays_on();
  // Waits for the socket to close in good order, and returns the Goodbye that came before.
  [[nodiscard]] std::optional<wire::Farewell> farewell();

  client::World world;
  std::uint32_t sequence = 0;
  std::map<std::uint32_t, Answer> answers;
  Words roster;
  bool paused = false;
  std::string rematch_id;
  Words notices;
  std::map<std::uint32_t, std::size_t> routes_surveyed;  // by sequence
  std::optional<std::uint32_t> echo;
  std::size_t navmesh_points = 0;
  std::optional<wire::Farewell> goodbye;
  std::string goodbye_text;
  std::optional<bool> closed_in_order;
  client::Connection connection;
};

// A TCP socket with a small receive buffer, for what a proper client would never do.
class RawSocket {
 public:
  explicit RawSocket(std::uint16_t port);
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket();

  void write(std::string_view bytes);
  // Reads until the text has come, or without one until the socket closes. Returns all that it
  // read.
  std::string read_until(std::string_view text = {});
  void upgrade();
  // The payload may be up to 125 bytes.
  void send_frame(const client::Bytes& payload, bool as_text = false);
  [[nodiscard]] bool is_closed() const { return closed_; }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  bool closed_ = false;
};

}  // namespace redoubt::e2e
