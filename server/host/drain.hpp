// Decides when a server that has been asked to stop may do so. Only the I/O thread calls it.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "server/host/lobby.hpp"

namespace redoubt::host {

class Drain {
 public:
  using Now = std::function<Clock::time_point()>;
  // Starts to hand the matches to other servers. Returns false if none can take them.
  using HandOver = std::function<bool()>;

  // `resumes` is whether matches are stored for the next run to resume.
  Drain(Lobby& lobby, std::chrono::seconds allowance, bool resumes, Now now,
        HandOver hand_over = {});

  // Readiness fails, no new match is opened, and the players are told, unless their matches move at
  // once. Only the first call counts.
  void begin();
  [[nodiscard]] bool has_begun() const { return deadline_.has_value(); }
  [[nodiscard]] bool is_overdue() const { return deadline_ && now_() >= *deadline_; }
  // True once draining has begun and either no match is in play or the allowance has run out.
  [[nodiscard]] bool is_done() const;

 private:
  Lobby& lobby_;
  std::chrono::seconds allowance_;
  bool resumes_;
  Now now_;
  HandOver hand_over_;
  std::optional<Clock::time_point> deadline_;
};

}  // namespace redoubt::host
