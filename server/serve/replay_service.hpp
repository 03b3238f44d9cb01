// Replay recording and routes for `redoubt serve`.
#pragma once

#include <memory>

#include "server/config/settings.hpp"
#include "server/net/server.hpp"
#include "server/replay/archive.hpp"
#include "server/replay/routes.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::serve {

// The server must outlive it, and it must outlive the matches.
class ReplayService {
 public:
  ReplayService(const config::Settings& settings, net::Server& server);

  // Its observers are null if nothing is recorded.
  [[nodiscard]] match::MakeObserver make_observer() const;
  void add_readings(telemetry::Readings& readings) const;

 private:
  std::unique_ptr<replay::Archive> archive_;  // null if nothing is recorded
  replay::ReplayRoutes routes_;
};

}  // namespace redoubt::serve
