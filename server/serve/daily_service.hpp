// The daily challenge and its routes for `redoubt serve`.
#pragma once

#include "server/config/settings.hpp"
#include "server/daily/routes.hpp"
#include "server/net/server.hpp"

namespace redoubt::serve {

// The arguments must outlive it, and it must outlive the server's run. `replays` may be null.
class DailyService {
 public:
  DailyService(const config::Settings& settings, net::Server& server, host::Catalog& catalog,
               admin::Database& database, replay::ReplayStore* replays)
      : challenges_(catalog, database, {.max_attempts = settings.daily_attempts}),
        routes_(challenges_, database, replays, admin::unix_now) {
    server.add_routes(net::Listener::play, std::ref(routes_));
    server.every(std::chrono::milliseconds(250), [this] { challenges_.poll(); });
  }

  [[nodiscard]] daily::ChallengeService& challenges() { return challenges_; }

 private:
  daily::ChallengeService challenges_;
  daily::DailyRoutes routes_;
};

}  // namespace redoubt::serve
