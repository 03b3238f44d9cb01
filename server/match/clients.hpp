// A match's clients as its update sees them, and everything they are sent except answers.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/game/game.hpp"
#include "server/match/chat_and_votes.hpp"
#include "server/match/diagnostics.hpp"
#include "server/match/query_queue.hpp"
#include "server/match/write_batch.hpp"

namespace redoubt::match {

struct ClientState : ClientRef {
  std::shared_ptr<Link> link;  // null once the client has left
  stream::ViewerId viewer = 0;
  stream::View view;
  bool inspects = false;
  stream::SharedMessage shared_answer;  // the last one sent to this client
};

class Clients {
 public:
  // The game must be alive during every call, but may be destroyed before this object.
  Clients(game::Game& game, PostJob post_job);

  // A large match, or one with many clients, would hold the others up, so it flushes the batch
  // instead, and leaves its own writes to the I/O thread.
  void add_to(WriteBatch& batch) const;

  // Call these in this order in each update.

  void welcome(const Inbox::Arrival& arrival, const std::string& match_id,
               std::uint32_t last_sequence);
  // Departed clients are kept until the end of the update, since their last moves still count.
  void apply(const Inbox& inbox);
  // Before the game's tick, after its seat changes: appends the inputs that have changed.
  void take_inputs(std::vector<game::Command>& commands);
  // After the game's tick.
  void send_seat_states();
  void send_to_all(const stream::SharedMessage& message) const;
  void send_standing_announcements(const Inbox& inbox, Clock::time_point now) const;
  // Returns the answer to the game's shared query, if there is a new one.
  stream::SharedMessage end_update(const Inbox& inbox);

  [[nodiscard]] const ClientState& at(ClientId id) const { return clients_.at(id); }
  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }

 private:
  void start_preview(const ClientState& client, const wire::Preview& preview);
  void start_shared_query();
  void send_extras();

  game::Game& game_;
  std::map<ClientId, ClientState> clients_;
  std::shared_ptr<QueryQueue> queries_;
  Diagnostics diagnostics_;
  std::array<InputQueue, game::kMaxSeats> inputs_;  // by seat

  std::uint64_t updates_ = 0;  // unlike ticks, keeps counting during a pause
  std::uint64_t next_shared_query_ = 0;
  stream::SharedMessage shared_answer_;
};

}  // namespace redoubt::match
