// The clients as a match's tick knows them, and all that they are sent besides answers.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "server/stream/broadcaster.hpp"
#include "server/match/chat_and_votes.hpp"
#include "server/match/diagnostics.hpp"
#include "server/match/query_queue.hpp"

namespace redoubt::match {

struct ClientState : ClientRef {
  std::shared_ptr<Link> link;  // null once they have left
  stream::ViewerId viewer = 0;
  stream::View view;
  bool inspects = false;
  stream::SharedMessage routes;  // the Survey that they were last sent
};

class Clients {
 public:
  Clients(const defense::Setup& setup, PostJob post_job);

  // Call these in this order on each update.

  void welcome(const Inbox::Arrival& arrival, const std::string& match_id,
               std::uint32_t last_sequence);
  // Those who have left stay known until the end of the update, since their last moves still count.
  void follow(const Inbox& inbox);
  void send_to_all(const stream::SharedMessage& message) const;
  void send_standing_announcements(const Inbox& inbox, Clock::time_point now) const;
  // Returns the Survey of the routes as they are, if there is a new one.
  // Previews are judged by `projected`, if it is not null.
  stream::SharedMessage end_update(const Inbox& inbox, const defense::Game& game,
                         SurveyDesk::SharedBuildState projected);

  [[nodiscard]] const ClientState& at(ClientId id) const { return clients_.at(id); }
  [[nodiscard]] stream::Broadcaster& broadcaster() { return broadcaster_; }
  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }

 private:
  void ask_previews(const Inbox& inbox, const defense::State& state, SurveyDesk::SharedBuildState copy);
  void ask_routes(const defense::Game& game);
  void send_extras(const defense::Game& game);

  defense::Setup setup_;
  std::map<ClientId, ClientState> clients_;
  stream::Broadcaster broadcaster_;
  std::shared_ptr<SurveyDesk> surveys_;
  Diagnostics diagnostics_;

  std::uint64_t updates_ = 0;  // unlike ticks, these go on through a pause
  // The count of structures and the last one's id, as last surveyed. Ids only rise, so no other set
  // of structures has both.
  std::optional<std::pair<std::size_t, EntityId>> surveyed_;
  std::uint64_t next_survey_update_ = 0;
  stream::SharedMessage routes_;
};

}  // namespace redoubt::match
