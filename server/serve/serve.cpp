#include "server/serve/serve.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>
#include <optional>
#include <thread>
#include <utility>

#include "server/admin/ticket_store.hpp"
#include "server/config/data_folder.hpp"
#include "server/daily/boards.hpp"
#include "server/host/drain.hpp"
#include "server/host/host.hpp"
#include "server/map_images/texture_routes.hpp"
#include "server/net/server.hpp"
#include "server/serve/admin_setup.hpp"
#include "server/serve/cluster_backend.hpp"
#include "server/serve/daily_service.hpp"
#include "server/serve/fill_catalog.hpp"
#include "server/serve/fleet_service.hpp"
#include "server/serve/lan.hpp"
#include "server/serve/logging.hpp"
#include "server/serve/replay_service.hpp"
#include "server/serve/server_backend.hpp"
#include "server/serve/server_options.hpp"
#include "server/serve/storage_service.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/interfaces.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::serve {
namespace {

Result<net::Endpoint> listen(net::Server& server, net::Listener listener, const net::Endpoint& at) {
  return server.listen(listener, at).map_error([&](Error error) {
    error.place = listener == net::Listener::play ? "--listen" : "--ops-listen";
    return error;
  });
}

std::vector<telemetry::GameStages> stages_of(const game::Registry& games) {
  std::vector<telemetry::GameStages> all;
  for (const game::GameType* game : games.all()) all.push_back({game->name(), game->stage_names()});
  return all;
}

void make_room_for_sockets(std::size_t sockets) {
  const std::uint64_t files = platform::raise_open_file_limit();
  if (files < sockets)
    log::warn("the system allows {} open files, too few for the {} sockets of max_clients", files,
              sockets);
}

host::TickObserver count_into(telemetry::TickCounter& counter, int threads) {
  return {[&counter, threads](const engine::TickTiming& timing, const host::UpdateReport& turn) {
            counter.record(timing, {.late = turn.late,
                                    .lateness = turn.lateness,
                                    .overhead = turn.length - timing.wall,
                                    .threads = turn.on_the_pool ? threads : 1,
                                    .tiles_rebuilt = turn.tiles_rebuilt,
                                    .game = turn.game,
                                    .match = turn.match,
                                    .end = turn.end});
          },
          [&counter](std::uint64_t ticks) { counter.record_skipped(ticks); }};
}

// One unbuffered write, so that a reader may close the pipe after any line, or before the first.
void print_ready_lines(const config::Settings& settings, const net::Endpoint& play,
                       const net::Endpoint& ops) {
  std::string lines = fmt::format("play: {}\nops: {}\n", play.url(), ops.url());
  if (settings.uses_state_folder()) lines += "data: " + printable(settings.data_dir) + '\n';
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::clearerr(stdout);
}

// SIGTERM drains. Ctrl+C, SIGHUP or a second signal stops at once, which checkpoints every match
// too.
void stop_when_asked(net::Server& server, host::Drain& drain) {
  server.on_signal([&](int number) {
    if (number != SIGTERM || drain.has_begun()) return server.stop();
    drain.begin();
    if (drain.is_done()) server.stop();
  });
  server.every(std::chrono::milliseconds(250), [&] {
    if (drain.is_done()) server.stop();
  });
}

// Returns once the server has stopped. `database` is null for a single server.
Result<> host_matches(const config::Settings& settings, const game::Registry& games,
                      net::Server& server, const net::Endpoint& play, const net::Endpoint& ops,
                      sql::Postgres* database, admin::AdminService& service) {
  engine::Pool pool(settings.threads);
  host::Catalog catalog(games);
  reload::ContentWatcher watcher(catalog,
                                 {settings.data_dir, settings.map, settings.rules, database});
  Result<host::LobbyOptions> lobby;
  engine::PoolFork fork;
  pool.run([&] { lobby = fill_catalog(catalog, watcher, settings, fork); });
  if (!lobby) return fail(lobby.error());
  const std::jthread reloads(std::bind_front(&reload::ContentWatcher::run, &watcher));
  map_images::TextureRoutes textures(catalog, settings.data_dir);
  server.add_routes(net::Listener::play, std::ref(textures));

  telemetry::Metrics metrics(stages_of(games), settings.threads);
  ReplayService replays(settings, server, database,
                        daily::board_replays(service.database(), admin::unix_now));
  DailyService daily(settings, server, catalog, service.database(), replays.store());
  const auto stored = StorageService::open(settings, database, server, [&] {
    replays.flush();
    return service.flush();
  });
  if (!stored) return fail(stored.error());
  if (stored->cluster) {
    stored->cluster->storage().before_checkpoints(
        std::bind_front(&ReplayService::flush_match, &replays));
  }
  host::Host host(catalog, pool,
                  {.lobby = *lobby,
                   .threads = settings.threads,
                   .schedule = settings.schedule,
                   .tick_observer = count_into(metrics.ticks(), settings.threads),
                   .storage = stored->storage(),
                   .make_observer = replays.make_observer(),
                   .finished = std::bind_front(&admin::AdminService::record, &service)});
  const Lan lan = describe_lan(play, platform::lan_addresses(),
                               is_in_container(platform::variables()), settings.public_url);
  const BackendOptions options{
      .sites = {settings.public_url, lan.urls.empty() ? "" : lan.urls.front()},
      .banned = std::bind_front(&admin::AdminService::banned, &service),
      .add_readings = std::bind_front(&ReplayService::add_readings, &replays),
      .daily = &daily.challenges()};
  std::optional<ClusterBackend> cluster;
  std::optional<ServerBackend> alone;
  host::Drain::HandOver hand_over;
  if (stored->cluster) {
    cluster.emplace(*stored->cluster, server, host, metrics, options);
    hand_over = std::bind_front(&ClusterBackend::hand_over, &*cluster);
    server.add_routes(net::Listener::link, service.link_routes(host.lobby()));
  }
  ServerBackend& backend = cluster ? *cluster : alone.emplace(host, metrics, options);
  // A fleet replaces a pod, and never starts it again.
  host::Drain drain(host.lobby(), std::chrono::seconds(settings.drain_seconds),
                    cluster || (stored->folder && !settings.agones), Clock::now, hand_over);
  std::optional<FleetService> fleet;
  if (settings.agones) {
    fleet.emplace(settings, server, host.lobby(), drain);
  } else {
    stop_when_asked(server, drain);
  }
  serve_administration(service, server, ops, host.lobby(), drain,
                       cluster ? &cluster->peers() : nullptr);

  log::info("ticking with threads: {}, schedule: {}", settings.threads, settings.schedule.name);
  for (const std::string& line : lan.advice) log::info("{}", line);
  print_ready_lines(settings, play, ops);
  server.run(backend);
  log::info("stopped");
  return {};
}

}  // namespace

Result<> serve(const config::Settings& settings, const game::Registry& games) {
  platform::tolerate_closed_output();
  set_up_logging(settings);
  for (const std::string& name : settings.unknown_variables) {
    log::warn("{}: no setting has this name, so it is ignored", name);
  }
  // A relayed client takes two.
  make_room_for_sockets(settings.max_clients * (settings.database_url.empty() ? 1 : 2));
  // Otherwise every snapshot that a tick hands to the I/O thread interrupts that very tick.
  platform::wake_without_preempting();
  const Result<config::FolderClaim> claim = config::claim_data_folder(settings);
  if (!claim) return fail(claim.error());
  net::Server server(server_options(settings));
  const Result<net::Endpoint> play = listen(server, net::Listener::play, settings.listen);
  if (!play) return fail(play.error());
  const Result<net::Endpoint> ops = listen(server, net::Listener::ops, settings.ops_listen);
  if (!ops) return fail(ops.error());

  const auto database = open_database(settings);
  if (!database) return fail(database.error());
  const auto service = open_admin_service(settings, database->get());
  if (!service) return fail(service.error());
  server.refuse_banned(std::bind_front(&admin::AdminService::banned, service->get()));
  const Result<> tickets = admin::attach_ticket_store(server.used_tickets(), (*service)->database(),
                                                      net::Access{}.today);
  if (!tickets) return fail(tickets.error());

  return host_matches(settings, games, server, *play, *ops, database->get(), **service);
}

}  // namespace redoubt::serve
