#include "server/app/serve.hpp"

#include <spdlog/spdlog.h>

#include <chrono>
#include <cstdio>
#include <utility>

#include "client/web/site.hpp"
#include "server/app/front_desk.hpp"
#include "server/match/broadcast_welcome.hpp"
#include "server/match/host.hpp"
#include "server/net/server.hpp"
#include "shared/platform/interfaces.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::app {
namespace {

// Registers the bundled content and the host's own, and returns the names of the defaults.
Result<match::LobbyOptions> fill(match::Catalog& catalog, const Settings& settings) {
  for (const std::string& name : content::bundled_maps()) {
    catalog.add_map(name, [name] { return content::load_map(name); });
  }
  match::LobbyOptions options{.max_matches = settings.max_matches};
  std::vector<std::string> all_rules = content::bundled_rules();
  all_rules.push_back(settings.rules);
  for (const std::string& name : all_rules) {
    Result<game::Rules> rules = content::load_rules(name);
    if (!rules) return fail(rules.error());
    options.rules = rules->name;
    catalog.add_rules(std::move(*rules));
  }

  Result<terrain::Map> map = content::load_map(settings.map);
  if (!map) return fail(map.error());
  options.map = map->name;
  catalog.add_map(options.map, [loaded = std::move(map)]() mutable { return std::move(loaded); });
  return options;
}

// Bakes the default map now, so that a fault in it stops the server before anyone joins.
Result<> bake(match::Catalog& catalog, const match::LobbyOptions& defaults, engine::Pool& pool) {
  using namespace std::chrono_literals;
  const match::Clock::time_point start = match::Clock::now();
  match::Clock::time_point next_report = start;
  const auto report = [&](std::size_t tiles_done, std::size_t tiles) {
    if (match::Clock::now() < next_report) return;
    next_report = match::Clock::now() + 500ms;
    spdlog::info("baking {}: {} of {} tiles", defaults.map, tiles_done, tiles);
  };

  Result<std::shared_ptr<const game::Level>> level;
  engine::PoolFork fork;
  pool.run([&] { level = catalog.level(defaults.map, fork, report); });
  if (!level) return fail(level.error());
  const auto welcome = match::make_welcome(**level, *catalog.rules(defaults.rules), {});
  if (!welcome) return fail(welcome.error());
  spdlog::info("baked {} in {} ms", defaults.map, (match::Clock::now() - start) / 1ms);
  return {};
}

Result<net::Endpoint> listen(net::Server& server, net::Listener listener, const net::Endpoint& at) {
  return server.listen(listener, at).map_error([&](Error error) {
    error.place = listener == net::Listener::play ? "--listen" : "--ops-listen";
    return error;
  });
}

std::vector<std::string> lan_urls(const net::Endpoint& play) {
  if (!play.is_wildcard()) return {};
  std::vector<std::string> urls = platform::lan_addresses();
  for (std::string& url : urls) url = net::Endpoint{url, play.port}.url();
  return urls;
}

void make_room_for_sockets(std::size_t clients) {
  const std::uint64_t files = platform::raise_open_file_limit();
  if (files < clients)
    spdlog::warn("the system allows {} open files, too few for {} clients", files, clients);
}

}  // namespace

Result<> serve(const Settings& settings) {
  spdlog::set_level(spdlog::level::from_str(settings.log_level));
  match::Catalog catalog;
  const Result<match::LobbyOptions> lobby = fill(catalog, settings);
  if (!lobby) return fail(lobby.error());

  make_room_for_sockets(settings.max_clients);
  net::Server server({[](std::string_view name) { return find_embedded(web::files(), name); },
                      settings.allow_load_test,
                      {.clients = settings.max_clients}});
  const Result<net::Endpoint> play = listen(server, net::Listener::play, settings.listen);
  if (!play) return fail(play.error());
  const Result<net::Endpoint> ops = listen(server, net::Listener::ops, settings.ops_listen);
  if (!ops) return fail(ops.error());

  engine::Pool pool(settings.threads);
  if (Result<> baked = bake(catalog, *lobby, pool); !baked) return baked;

  telemetry::Metrics metrics(game::Game::stage_names());
  match::Host host(catalog, *lobby, pool, settings.schedule,
                   {std::bind_front(&telemetry::Metrics::record_tick, &metrics),
                    std::bind_front(&telemetry::Metrics::record_skipped, &metrics)});
  const std::vector<std::string> lan = lan_urls(*play);
  FrontDesk desk(host.lobby(), metrics, {settings.public_url, lan.empty() ? "" : lan.front()});

  server.stop_on_signals();
  spdlog::info("ticking with threads: {}, schedule: {}", settings.threads, settings.schedule.name);
  for (const std::string& url : lan) spdlog::info("friends on this network can open {}", url);
  fmt::print("play: {}\nops: {}\n", play->url(), ops->url());
  std::fflush(stdout);
  server.run(desk);
  spdlog::info("stopped");
  return {};
}

}  // namespace redoubt::app
