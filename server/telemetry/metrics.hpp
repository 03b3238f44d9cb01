// The server's Prometheus metrics. Every series exists from the start, and none names a match or a
// player, so their number never changes.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/telemetry/command_counts.hpp"
#include "server/telemetry/tick_counts.hpp"
#include "shared/core/histogram.hpp"

namespace redoubt::telemetry {

// Matches found at start-up, by what became of them.
struct Recoveries {
  std::uint64_t exact = 0;
  std::uint64_t reapplied = 0;
  std::uint64_t checkpoint = 0;
  std::uint64_t set_aside = 0;
};

struct LabelledCount {
  std::string label;
  std::uint64_t count = 0;
};

// A cluster as one of its servers sees it.
struct ClusterReadings {
  std::size_t servers = 0;  // with a lease, this one included
  bool lease_held = false;
  std::size_t unowned_matches = 0;
  // Matches that this server handed over, took over, and dropped because another had taken them.
  std::uint64_t released = 0;
  std::uint64_t claimed = 0;
  std::uint64_t lost = 0;
  std::size_t relayed_clients = 0;  // connected here, to a match on another server
};

// Values kept by other modules and read at each scrape. Counts run from start-up.
struct Readings {
  std::size_t matches = 0;
  std::map<std::string, std::size_t> matches_by_game;  // a game with none may be left out
  std::size_t clients = 0;
  std::size_t enemies = 0;
  std::size_t bodies = 0;
  std::size_t structures = 0;
  std::uint64_t sent_bytes = 0;

  std::size_t journal_failing_matches = 0;
  std::uint64_t journal_write_errors = 0;
  double journal_lag_s = 0;  // the age of the oldest record that is not yet on disk
  NanosecondHistogram journal_syncs;
  Recoveries recoveries;
  std::uint64_t failed_matches = 0;
  bool draining = false;
  std::uint64_t replay_bytes = 0;
  std::uint64_t replay_write_errors = 0;

  // Every scrape brings the same labels, those with a count of 0 too.
  std::vector<LabelledCount> limit_hits;
  std::vector<LabelledCount> denials;
  std::vector<LabelledCount> refusals;
  std::vector<LabelledCount> disconnects;

  std::uint64_t commands = 0;
  std::size_t queued_bytes = 0;
  std::size_t longest_queue_bytes = 0;
  std::size_t congested_clients = 0;
  ByteHistogram snapshot_sizes;
  NanosecondHistogram round_trips;

  std::optional<ClusterReadings> cluster;  // at every scrape, or at none
};

enum class LobbyLimit : std::uint8_t { matches, matches_per_address };

// Any number of threads may record at once, while one scrapes.
class Metrics {
 public:
  Metrics(std::vector<GameStages> games, int threads);

  [[nodiscard]] TickCounter& ticks() { return ticks_; }
  // Shared, since an answer may wait in a socket's queue for longer than this object lasts.
  [[nodiscard]] const std::shared_ptr<CommandCounter>& commands() { return commands_; }
  // The lobby refused a match.
  void record_limit_hit(LobbyLimit limit);

  // In Prometheus's text format.
  [[nodiscard]] std::string scrape(const Readings& readings,
                                   engine::Clock::time_point now = engine::Clock::now()) const;

 private:
  int threads_;
  double started_unix_s_;
  TickCounter ticks_;
  std::shared_ptr<CommandCounter> commands_ = std::make_shared<CommandCounter>();
  std::atomic<std::uint64_t> too_many_matches_ = 0;
  std::atomic<std::uint64_t> too_many_matches_per_address_ = 0;
};

}  // namespace redoubt::telemetry
