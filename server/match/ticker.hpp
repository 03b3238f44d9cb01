// Ticks every match on one pool, to one beat. One thread calls it, and hands it the clock.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "server/engine/pool.hpp"
#include "server/match/match.hpp"
#include "server/match/pacer.hpp"

namespace redoubt::match {

// Called on the ticker's thread, between beats.
struct TickObserver {
  std::function<void(const engine::TickTiming& timing, bool late)> ticked;
  std::function<void(std::uint64_t ticks)> skipped;  // summed over the matches
};

class Ticker {
 public:
  // Any thread of the pool may call it.
  using Now = std::function<Clock::time_point()>;

  Ticker(engine::Pool& pool, engine::Schedule schedule, TickObserver observer, Now now);

  void add(std::unique_ptr<Match> match);
  // Runs one beat, if it is due.
  void advance();
  // Nothing, while there are no matches.
  [[nodiscard]] std::optional<Clock::time_point> next_due() const;

 private:
  struct Turn {
    Match* match = nullptr;
    const engine::TickTiming* timing = nullptr;
    bool late = false;
  };

  void choose_turns(Clock::time_point now);
  void run_turns(Clock::time_point deadline);

  engine::Pool& pool_;
  engine::Schedule schedule_;
  TickObserver observer_;
  Now now_;
  Pacer pacer_;
  std::vector<std::unique_ptr<Match>> matches_;
  std::vector<Turn> turns_;
};

}  // namespace redoubt::match
