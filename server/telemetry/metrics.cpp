#include "server/telemetry/metrics.hpp"

#include <chrono>
#include <span>
#include <utility>

#include "server/telemetry/page.hpp"
#include "shared/platform/cgroup.hpp"
#include "shared/platform/usage.hpp"

namespace redoubt::telemetry {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;

double seconds(auto duration) { return std::chrono::duration<double>(duration).count(); }

void add_counters(Page& page, Page::Series series, const std::vector<LabelledCount>& counts) {
  for (const auto& [label, count] : counts) {
    series.label_value = label;
    page.counter(series, count);
  }
}

// Stages of different games that have the same name are counted together.
void add_durations(Page& page, const TickCounts& ticks, std::span<const GameStages> games) {
  NanosecondHistogram wall;
  std::vector<std::string_view> names;
  std::map<std::string_view, NanosecondHistogram> stages;
  for (std::size_t game = 0; game < games.size(); ++game) {
    wall += ticks.games[game].wall;
    for (std::size_t i = 0; i < games[game].stages.size(); ++i) {
      const std::string_view name = games[game].stages[i];
      if (!stages.contains(name)) names.push_back(name);
      stages[name] += ticks.games[game].stages[i];
    }
  }
  page.histogram({"redoubt_tick_duration_seconds", "Wall time of one match's tick."}, wall,
                 kNanosecondsPerSecond);
  for (const std::string_view name : names) {
    page.histogram({"redoubt_stage_duration_seconds", "Wall time of one stage of one match's tick.",
                    "stage", name},
                   stages[name], kNanosecondsPerSecond);
  }
}

void add_games(Page& page, const TickCounts& ticks, std::span<const GameStages> games,
               const Readings& now) {
  for (const GameStages& each : games) {
    const auto matches = now.matches_by_game.find(std::string(each.game));
    page.gauge({.name = "redoubt_game_matches",
                .help = "Matches of one game, in any state.",
                .game = each.game},
               matches != now.matches_by_game.end() ? matches->second : 0);
  }
  for (std::size_t game = 0; game < games.size(); ++game) {
    page.histogram({.name = "redoubt_game_tick_duration_seconds",
                    .help = "Wall time of one match's tick, by game.",
                    .game = games[game].game},
                   ticks.games[game].wall, kNanosecondsPerSecond);
  }
  for (std::size_t game = 0; game < games.size(); ++game) {
    for (std::size_t i = 0; i < games[game].stages.size(); ++i) {
      page.histogram({"redoubt_game_stage_duration_seconds",
                      "Wall time of one stage of one match's tick, by game.", "stage",
                      games[game].stages[i], games[game].game},
                     ticks.games[game].stages[i], kNanosecondsPerSecond);
    }
  }
}

void add_ticks(Page& page, const TickCounts& ticks) {
  page.histogram({"redoubt_update_duration_seconds",
                  "Wall time of one match's tick, with its messages, hash and checkpoint."},
                 ticks.update, kNanosecondsPerSecond);
  page.histogram({"redoubt_tick_lateness_seconds", "From when a tick was due until it began."},
                 ticks.lateness, kNanosecondsPerSecond);
  page.counter(
      {"redoubt_ticks_late_total", "Ticks that were skipped, or ended after the next was due."},
      ticks.late);
  page.counter(
      {"redoubt_ticks_skipped_total", "Ticks dropped because the server was over five behind."},
      ticks.skipped);
  page.counter({"redoubt_worker_busy_seconds_total", "Time that threads spent on matches' turns."},
               seconds(ticks.busy));
  page.histogram({"redoubt_barrier_wait_seconds",
                  "Time that the pool's threads had no task of a large match's tick, added up."},
                 ticks.barrier_wait, kNanosecondsPerSecond);
  page.histogram({"redoubt_partition_imbalance_ratio",
                  "The longest task over the mean one, in a large tick's heaviest split stage."},
                 ticks.imbalance, 100);
  page.counter({"redoubt_tiles_rebuilt_total", "Navmesh tiles that were carved again."},
               ticks.tiles_rebuilt);
}

void add_slowest_match(Page& page, const MatchCost& cost, std::span<const GameStages> games) {
  page.gauge({"redoubt_slowest_match_update_seconds",
              "The highest mean of a second of one match's updates, in the last 15 seconds."},
             seconds(cost.update));
  page.gauge({"redoubt_slowest_match_tick_seconds", "The mean tick of that match, in that second."},
             seconds(cost.tick));
  for (std::size_t game = 0; game < games.size(); ++game) {
    for (std::size_t i = 0; i < games[game].stages.size(); ++i) {
      const bool ran = game == cost.game && i < cost.stages.size();
      page.gauge({"redoubt_slowest_match_stage_seconds",
                  "The mean time of each stage of that match, in that second.", "stage",
                  games[game].stages[i], games[game].game},
                 ran ? seconds(cost.stages[i].wall) : 0);
    }
  }
}

void add_matches(Page& page, const Readings& now) {
  page.gauge({"redoubt_matches", "Matches in any state."}, now.matches);
  const auto entities = [&](std::string_view kind, std::size_t count) {
    page.gauge({"redoubt_entities", "Entities in all matches.", "kind", kind}, count);
  };
  entities("enemy", now.enemies);
  entities("body", now.bodies);
  entities("structure", now.structures);
  page.gauge({"redoubt_draining", "1 while the server drains."}, now.draining);
}

void add_network(Page& page, const Readings& now) {
  page.gauge({"redoubt_clients", "Players and spectators who are connected."}, now.clients);
  page.counter({"redoubt_sent_bytes_total", "WebSocket payload sent to clients."}, now.sent_bytes);
  page.histogram({"redoubt_snapshot_size_bytes", "Size of one snapshot sent to one client."},
                 now.snapshot_sizes, 1);
  page.histogram({"redoubt_round_trip_seconds", "From a WebSocket ping to its pong."},
                 now.round_trips, kNanosecondsPerSecond);
  page.gauge({"redoubt_send_queue_bytes", "What waits to be sent, to all clients."},
             now.queued_bytes);
  page.gauge({"redoubt_send_queue_longest_bytes", "What waits to be sent to the slowest client."},
             now.longest_queue_bytes);
  page.gauge({"redoubt_congested_clients", "Clients whose queue is so long that they miss frames."},
             now.congested_clients);
  page.counter({"redoubt_commands_total", "Commands answered, whether accepted or refused."},
               now.commands);
  add_counters(page, {"redoubt_commands_refused_total", "Commands refused.", "reason"},
               now.refusals);
  add_counters(page, {"redoubt_disconnects_total", "WebSockets that have ended.", "reason"},
               now.disconnects);
  add_counters(page,
               {"redoubt_access_denied_total", "Callers turned away, by what was wrong.", "reason"},
               now.denials);
}

void add_commands(Page& page, const CommandCounts& commands) {
  page.histogram({"redoubt_command_duration_seconds",
                  "From a command's arrival until its answer is written to the socket."},
                 commands.whole, kNanosecondsPerSecond);
  for (std::size_t i = 0; i < kCommandPhases.size(); ++i) {
    page.histogram({"redoubt_command_phase_seconds", "One part of a command's duration.", "phase",
                    kCommandPhases.at(i)},
                   commands.phases.at(i), kNanosecondsPerSecond);
  }
  page.counter({"redoubt_commands_not_durable_total",
                "Answers of stored matches that were sent before their sync."},
               commands.not_durable);
}

void add_storage(Page& page, const Readings& now) {
  page.histogram(
      {"redoubt_journal_sync_seconds", "Writing and syncing one commit of the journals."},
      now.journal_syncs, kNanosecondsPerSecond);
  page.gauge({"redoubt_journal_failing_matches", "Matches whose journal cannot be written."},
             now.journal_failing_matches);
  page.counter({"redoubt_journal_write_errors_total", "Writes to a journal that failed."},
               now.journal_write_errors);
  page.gauge(
      {"redoubt_journal_lag_seconds", "Age of the oldest journal record that is not yet on disk."},
      now.journal_lag_s);
  add_counters(
      page,
      {"redoubt_recoveries_total", "Matches found at start-up, by what became of them.", "outcome"},
      {{"exact", now.recoveries.exact},
       {"reapplied", now.recoveries.reapplied},
       {"checkpoint", now.recoveries.checkpoint},
       {"set_aside", now.recoveries.set_aside}});
  page.counter({"redoubt_failed_matches_total", "Matches that were stopped because a tick failed."},
               now.failed_matches);
  page.gauge({"redoubt_replay_bytes", "Size of the replays that are kept."}, now.replay_bytes);
  page.counter({"redoubt_replay_write_errors_total", "Writes of a replay that failed."},
               now.replay_write_errors);
}

void add_cluster(Page& page, const ClusterReadings& now) {
  page.gauge({"redoubt_cluster_servers", "Servers that hold a lease, as this one sees them."},
             now.servers);
  page.gauge({"redoubt_cluster_lease_held", "1 while this server holds its lease."},
             now.lease_held);
  page.gauge({"redoubt_cluster_unowned_matches", "Matches that wait for a server to take them."},
             now.unowned_matches);
  add_counters(
      page,
      {"redoubt_cluster_handovers_total", "Matches that left this server or came to it.", "kind"},
      {{"released", now.released}, {"claimed", now.claimed}, {"lost", now.lost}});
  page.gauge({"redoubt_relayed_clients", "Clients that are relayed to a match on another server."},
             now.relayed_clients);
}

// The names that start with process_ are those of every Prometheus client.
void add_process(Page& page, double started_unix_s) {
  const platform::Usage usage = platform::current_usage();
  page.counter({"process_cpu_seconds_total", "CPU time, in user and kernel mode."}, usage.cpu_s);
  page.gauge({"process_resident_memory_bytes", "Resident memory."}, usage.resident_bytes);
  page.gauge({"process_open_fds", "Open files and sockets."}, usage.open_files);
  page.gauge({"process_max_fds", "The limit on open files and sockets."}, usage.max_open_files);
  page.gauge({"process_start_time_seconds", "When the server started, in Unix time."},
             started_unix_s);

  const platform::CpuLimit limit = platform::cgroup_cpu_limit().value_or(platform::CpuLimit{});
  page.gauge({"redoubt_cpu_quota_cores", "The cgroup's CPU quota, or 0 if it has none."},
             limit.cores);
  page.counter({"redoubt_cpu_periods_total", "Periods of the quota in which the cgroup ran."},
               limit.periods);
  page.counter({"redoubt_cpu_throttled_periods_total", "Periods in which it used up its quota."},
               limit.throttled_periods);
  page.counter({"redoubt_cpu_throttled_seconds_total", "Time that it was held back for that."},
               limit.throttled_s);
}

}  // namespace

Metrics::Metrics(std::vector<GameStages> games, int threads)
    : threads_(threads),
      started_unix_s_(seconds(std::chrono::system_clock::now().time_since_epoch())),
      ticks_(std::move(games)) {}

void Metrics::record_limit_hit(LobbyLimit limit) {
  ++(limit == LobbyLimit::matches ? too_many_matches_ : too_many_matches_per_address_);
}

std::string Metrics::scrape(const Readings& readings, engine::Clock::time_point now) const {
  Page page;
  page.gauge({"redoubt_build_info", "Always 1.", "version", REDOUBT_VERSION}, 1);
  page.gauge({"redoubt_threads", "Threads of the pool that runs ticks."}, threads_);
  const TickCounts ticks = ticks_.total();
  add_durations(page, ticks, ticks_.games());
  add_games(page, ticks, ticks_.games(), readings);
  add_ticks(page, ticks);
  add_slowest_match(page, ticks_.slowest_match(now), ticks_.games());
  add_matches(page, readings);
  add_network(page, readings);
  const Page::Series limit_hits{"redoubt_limit_hits_total",
                                "Times that a limit refused or dropped something.", "limit"};
  add_counters(page, limit_hits, readings.limit_hits);
  add_counters(
      page, limit_hits,
      {{"matches", too_many_matches_}, {"matches_per_address", too_many_matches_per_address_}});
  add_commands(page, commands_->total());
  add_storage(page, readings);
  if (readings.cluster) add_cluster(page, *readings.cluster);
  add_process(page, started_unix_s_);
  return page.text();
}

}  // namespace redoubt::telemetry
