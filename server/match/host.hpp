// Runs a server's matches on three threads of its own. One bakes maps and sets games up, one
// surveys routes, and one keeps the beat and joins the pool for each. So neither a tick nor a
// socket waits for a bake or a survey.
#pragma once

#include <memory>
#include <stop_token>
#include <thread>

#include "server/match/catalog.hpp"
#include "server/match/handoff.hpp"
#include "server/match/lobby.hpp"
#include "server/match/ticker.hpp"

namespace redoubt::match {

class Host {
 public:
  Host(Catalog& catalog, LobbyOptions options, engine::Pool& pool, engine::Schedule schedule,
       TickObserver observer);

  [[nodiscard]] Lobby& lobby() { return lobby_; }

 private:
  struct Commission {
    std::shared_ptr<Room> room;
    Lobby::Opened opened;
  };

  void set_up(const Commission& commission);
  void keep_the_beat(const std::stop_token& stop);

  Catalog& catalog_;
  Lobby lobby_;
  Ticker ticker_;
  Handoff<Errand> errands_;
  Handoff<Commission> commissions_;
  Handoff<std::unique_ptr<Match>> ready_matches_;
  // Last, so that they start after all that they use, and stop before it goes.
  std::jthread set_up_thread_;
  std::jthread errand_thread_;
  std::jthread tick_thread_;
};

}  // namespace redoubt::match
