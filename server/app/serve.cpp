#include "server/app/serve.hpp"

#include <spdlog/spdlog.h>

#include <cstdio>
#include <utility>

#include "server/app/front_desk.hpp"
#include "server/app/logging.hpp"
#include "server/app/serve_catalog.hpp"
#include "server/app/server_options.hpp"
#include "server/match/host.hpp"
#include "server/net/server.hpp"
#include "shared/platform/interfaces.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::app {
namespace {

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
  set_up_logging(settings);
  make_room_for_sockets(settings.max_clients);
  net::Server server(server_options(settings));
  const Result<net::Endpoint> play = listen(server, net::Listener::play, settings.listen);
  if (!play) return fail(play.error());
  const Result<net::Endpoint> ops = listen(server, net::Listener::ops, settings.ops_listen);
  if (!ops) return fail(ops.error());

  engine::Pool pool(settings.threads);
  match::Catalog catalog;
  Result<match::LobbyOptions> lobby;
  engine::PoolFork fork;
  pool.run([&] { lobby = fill_catalog(catalog, settings, fork); });
  if (!lobby) return fail(lobby.error());

  telemetry::Metrics metrics(game::Game::stage_names());
  match::Host host(catalog, *lobby, pool, settings.schedule,
                   {std::bind_front(&telemetry::Metrics::record_tick, &metrics),
                    std::bind_front(&telemetry::Metrics::record_skipped, &metrics)});
  const std::vector<std::string> lan = lan_urls(*play);
  FrontDesk desk(host.lobby(), metrics, {settings.public_url, lan.empty() ? "" : lan.front()});

  server.on_signal([&](int) { server.stop(); });
  spdlog::info("ticking with threads: {}, schedule: {}", settings.threads, settings.schedule.name);
  for (const std::string& url : lan) spdlog::info("friends on this network can open {}", url);
  fmt::print("play: {}\nops: {}\n", play->url(), ops->url());
  std::fflush(stdout);
  server.run(desk);
  spdlog::info("stopped");
  return {};
}

}  // namespace redoubt::app
