// A client that keeps whatever a match sends it.
#pragma once

#include <optional>
#include <vector>

#include "server/match/room.hpp"

namespace redoubt::match {

struct RecordingLink final : Link {
  void send(stream::SharedMessage message) override { messages.push_back(std::move(message)); }
  [[nodiscard]] bool congested() const override { return is_congested; }
  void dismiss(wire::Farewell reason, std::string_view why) override {
    farewell = reason;
    goodbye = why;
  }

  template <class Body>
  [[nodiscard]] std::vector<const Body*> all() const {
    std::vector<const Body*> bodies;
    for (const stream::SharedMessage& bytes : messages) {
      const auto* message = flatbuffers::GetRoot<wire::ServerMessage>(bytes->data());
      if (message->body_type() == wire::ServerBodyTraits<Body>::enum_value) {
        bodies.push_back(static_cast<const Body*>(message->body()));
      }
    }
    return bodies;
  }

  template <class Body>
  [[nodiscard]] const Body& last() const {
    const std::vector<const Body*> bodies = all<Body>();
    return *bodies.at(bodies.size() - 1);
  }

  bool is_congested = false;
  std::vector<stream::SharedMessage> messages;
  std::optional<wire::Farewell> farewell;
  std::string goodbye;
};

struct JoinedClient {
  JoinedClient(Room& room, const std::string& name, bool spectator = false,
               std::uint8_t colour = kAnyColour)
      : id(room.enter({link, name, spectator, "http://site/", colour}).value_or(0)) {}
  // The link is filled in here.
  JoinedClient(Room& room, Client client)
      : id((client.link = link, room.enter(std::move(client)).value_or(0))) {}

  // Valid once the client has been welcomed.
  [[nodiscard]] std::string token() const { return link->last<wire::Welcome>().token()->str(); }

  std::shared_ptr<RecordingLink> link = std::make_shared<RecordingLink>();
  ClientId id;  // 0 if turned away
};

inline Participant in_seat(const Room& room, PlayerId seat) {
  const Roster roster = room.roster();
  const Participant* holder = roster.in_seat(seat);
  return holder != nullptr ? *holder : Participant{};
}

inline std::vector<JoinedClient> fill_seats(Room& room) {
  std::vector<JoinedClient> players;
  while (players.size() < game::kDefaultSeats) players.emplace_back(room, "");
  return players;
}

}  // namespace redoubt::match
