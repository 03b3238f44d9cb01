// Answers /api/daily and all below it, and the previews of daily maps. See docs/daily.md.
#pragma once

#include <map>

#include "server/daily/challenge_service.hpp"
#include "server/net/request_queue.hpp"
#include "server/replay/replay_store.hpp"

namespace redoubt::daily {

class DailyRoutes {
 public:
  static constexpr std::size_t kMaxWaiting = 64;  // per network

  // The arguments must outlive it. `replays` is null if none are stored.
  DailyRoutes(ChallengeService& challenges, admin::Database& database, replay::ReplayStore* replays,
              Now now)
      : challenges_(challenges), database_(database), replays_(replays), now_(std::move(now)) {}

  // A net::MoreRoutes.
  bool operator()(const net::Request& request, const net::Respond& respond);

 private:
  [[nodiscard]] net::Response describe_today();
  void show_preview(const net::Request& request, const net::Respond& respond);
  void show_boards(const net::Request& request, const net::Respond& respond);
  // Runs on the queue's thread.
  [[nodiscard]] net::Response boards_of(admin::Day day);

  ChallengeService& challenges_;
  admin::Database& database_;
  replay::ReplayStore* replays_;
  Now now_;
  // The boards that were read in one second, so that the database's load is bounded.
  admin::UnixTime cached_at_ = 0;
  std::map<admin::Day, net::Response> cache_;
  net::RequestQueue queue_{kMaxWaiting};
};

}  // namespace redoubt::daily
