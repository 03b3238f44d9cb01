// A server with no sockets, threads or clock: sessions in front, one real match behind, and a few
// clients who check all that they are sent.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <span>

#include "client/cpp/world.hpp"
#include "server/match/match.hpp"
#include "server/net/session.hpp"

namespace redoubt::fuzz {

// The token of the nth seat that a SmallServer gives out, from 1.
std::string nth_token(std::uint8_t n);

class SmallServer {
 public:
  // One more than there are seats.
  static constexpr std::size_t kClients = game::kDefaultSeats + 1;

  explicit SmallServer(net::Access access);

  // A client who is not connected connects first.
  void receive(std::size_t client, std::span<const std::uint8_t> message);
  void hang_up(std::size_t client) { clients_.at(client).reset(); }
  void wait(net::Clock::duration time) { now_ += time; }
  void update();

  [[nodiscard]] bool is_connected(std::size_t client) const {
    return clients_.at(client).has_value();
  }
  // Whether someone was welcomed, and nobody was dismissed for a malformed message.
  [[nodiscard]] bool understood_all() const { return welcomed_ && !misunderstood_; }

 private:
  struct Client {
    Client(net::SessionRegistry& registry, const net::Peer& peer);

    std::shared_ptr<net::Outbox> outbox;
    net::Session session;
    client::World world;
    std::size_t answers_owed = 0;
  };

  void deliver();
  void check(Client& client, const wire::ServerMessage& message);

  net::Clock::time_point now_;
  std::deque<platform::Job> jobs_;
  std::shared_ptr<match::Room> room_ = std::make_shared<match::Room>(match::MatchConfig{"abc"});
  std::optional<match::Match> match_;  // gone once it asks to be removed
  std::unique_ptr<net::Backend> backend_;
  net::SessionRegistry registry_;
  std::array<std::optional<Client>, kClients> clients_;
  bool welcomed_ = false;
  bool misunderstood_ = false;
};

}  // namespace redoubt::fuzz
