#include "server/serve/cluster_backend.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <ranges>
#include <tuple>
#include <utility>

#include "server/cluster/match_json.hpp"
#include "server/net/routes.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {
namespace {

constexpr const char* kOpenMatchPath = "/matches";
constexpr std::chrono::milliseconds kClusterPollPeriod{25};
constexpr std::chrono::seconds kOpenMatchTimeout{110};  // the map may need a bake
// A fleet may retire all its servers at once. Each must first learn that the others have no room.
constexpr std::chrono::seconds kRetirementDelay{2};
constexpr std::size_t kMaxServersTried = 3;

tl::unexpected<net::Problem> database_is_away() {
  return tl::unexpected<net::Problem>(
      {net::Status::unavailable, "database_away", "the database is away; try again shortly"});
}

cluster::Found<cluster::Listings> or_away(net::Backend::Listed listed) {
  return [listed = std::move(listed)](const Result<cluster::Listings>& found) {
    found ? listed(*found) : listed(database_is_away());
  };
}

// Another server may have the room, the map or the rules that this one lacks.
bool may_open_elsewhere(const net::Problem& problem) {
  return problem.status == net::Status::unavailable || problem.code == "unknown_map" ||
         problem.code == "unknown_rules" || problem.code == "not_a_peer";
}

}  // namespace

ClusterBackend::ClusterBackend(ClusterMember& member, net::Server& server, host::Host& host,
                               telemetry::Metrics& metrics, BackendOptions options)
    : ServerBackend(host, metrics, std::move(options)),
      storage_(member.storage()),
      membership_(member.membership()),
      lobby_(host.lobby()),
      io_(server.io()),
      directory_(member.database(), membership_, io_),
      listings_(member.database(), membership_),
      link_(membership_, directory_, io_),
      router_(membership_, directory_, lobby_, io_,
              std::bind_front(&ClusterBackend::has_match_for, this)) {
  server.add_routes(net::Listener::link, std::bind_front(&ClusterBackend::serve_link, this));
  server.every(kClusterPollPeriod, [this] { poll(); });
  server.every(cluster::kHeartbeatPeriod, [this] { publish_listings(); });
  std::vector<std::string> games;
  for (const game::GameType* game : lobby_.catalog().games().all())
    games.emplace_back(game->name());
  membership_.claim_into(std::move(games), std::bind_front(&host::Host::resume, &host));
}

ClusterBackend::~ClusterBackend() {
  membership_.set_draining();
  membership_.stop_claiming();
}

bool ClusterBackend::hand_over() {
  membership_.set_draining();
  if (storage_.is_handing_over()) return true;
  if (!membership_.is_in_touch() || !membership_.list()->can_relieve(membership_.id()))
    return false;
  log::info("draining: handing {} matches to the other servers", storage_.held_count());
  storage_.hand_over();
  return true;
}

void ClusterBackend::create_match(const net::CreateMatchRequest& order, Created created) {
  const std::string opener = opener_of(order.peer);
  if (opener.empty()) return place({order, std::move(created)});
  directory_.find_opened_by(opener, [this, order, created = std::move(created)](const auto& open) {
    open ? place({order, created, *open}) : created(database_is_away());
  });
}

void ClusterBackend::list_matches(Listed listed) { directory_.list(or_away(std::move(listed))); }

void ClusterBackend::find_match(const std::string& id, Listed listed) {
  if (!lobby_.is_held() && lobby_.find(id)) return ServerBackend::find_match(id, std::move(listed));
  directory_.find_listing(id, or_away(std::move(listed)));
}

void ClusterBackend::add_readings(const net::Traffic& traffic, telemetry::Readings& readings) {
  const std::shared_ptr<const cluster::ServerList> list = membership_.list();
  const auto [released, claimed, lost] = storage_.handovers();
  readings.cluster = {list->servers.size(),
                      storage_.has_lease(Clock::now()),
                      static_cast<std::size_t>(list->unowned_matches),
                      released,
                      claimed,
                      lost,
                      traffic.relayed_clients};
}

void ClusterBackend::poll() {
  const bool is_held = !storage_.has_lease(Clock::now());
  if (is_held && !lobby_.is_held()) log::error("the lease has lapsed, so every match stands still");
  lobby_.set_held(is_held);
  if (lobby_.is_draining()) {
    membership_.set_draining();
    draining_since_ = draining_since_.value_or(Clock::now());
    if (Clock::now() - *draining_since_ >= kRetirementDelay) std::ignore = hand_over();
  }
  router_.poll();
  link_.poll();
}

void ClusterBackend::publish_listings() {
  if (listings_.is_busy()) return;
  std::vector<cluster::Listing> all;
  for (const auto& room : lobby_.rooms()) all.push_back(cluster::describe(*room));
  listings_.write_all(std::move(all));
}

void ClusterBackend::place(Placement placement) {
  if (!membership_.is_in_touch()) return placement.created(database_is_away());
  if (const auto list = membership_.list(); list->as_of != loads_.as_of) loads_ = *list;
  // This server comes last even if it is full, to make room or to say that there is none.
  placement.servers = {membership_.id()};
  const std::vector<cluster::Server> roomy = loads_.by_room(membership_.id());
  for (std::size_t i = std::min(roomy.size(), kMaxServersTried); i > 0; --i) {
    placement.servers.push_back(roomy[i - 1].id);
  }
  const auto abandoned = std::ranges::find(placement.open, true, &cluster::OpenMatch::is_abandoned);
  if (placement.open.size() >= lobby_.options().max_matches_per_address &&
      abandoned != placement.open.end()) {
    placement.servers.push_back(abandoned->owner);
  }
  try_next_server(std::move(placement));
}

void ClusterBackend::try_next_server(Placement placement) {
  const std::string id = placement.servers.back();
  std::erase(placement.servers, id);
  for (cluster::Server& server : loads_.servers) server.matches += server.id == id ? 1 : 0;
  net::CreateMatchRequest order = placement.order;
  order.open_elsewhere =
      placement.open.size() - std::ranges::count(placement.open, id, &cluster::OpenMatch::owner);

  const auto answered = [this, placement](const cluster::Opened& opened) {
    const bool goes_on =
        !opened && may_open_elsewhere(opened.error()) && !placement.servers.empty();
    goes_on ? try_next_server(placement) : placement.created(opened);
  };
  if (id == membership_.id()) return open_here(order, answered);
  link_.send(id, {"POST", kOpenMatchPath, cluster::order_text(order), order.peer},
             kOpenMatchTimeout, [answered](const Result<net::Response>& response) {
               const Result<cluster::Opened> opened = response.and_then(cluster::read_response);
               if (opened) return answered(*opened);
               log::warn("cannot open a match on another server: {}", opened.error().message());
               answered(tl::unexpected<net::Problem>({net::Status::unavailable, "server_away",
                                                      "no server answered; try again shortly"}));
             });
}

// It answers on the I/O thread, and only once every server would list the match.
void ClusterBackend::open_here(const net::CreateMatchRequest& order, Created created) {
  if (!membership_.is_in_touch()) return created(database_is_away());
  const auto announce = [this, created = std::move(created)](const cluster::Opened& opened) {
    const std::shared_ptr<match::Room> room = opened ? lobby_.find(opened->id) : nullptr;
    if (!room) return created(opened);
    listings_.write_one(cluster::describe(*room), [&io = io_, created, opened] {
      boost::asio::post(io, [created, opened] { created(opened); });
    });
  };
  ServerBackend::create_match(order, [&io = io_, announce](const cluster::Opened& opened) {
    boost::asio::post(io, [announce, opened] { announce(opened); });
  });
}

bool ClusterBackend::serve_link(const net::Request& request, const net::Respond& respond) {
  if (request.method != "POST" || request.path != kOpenMatchPath) return false;
  Result<net::CreateMatchRequest> order = cluster::read_order(request.body);
  if (!order) {
    respond(net::error_response({net::Status::bad_request, "bad_json", order.error().message()}));
    return true;
  }
  order->peer = request.peer;
  open_here(*order,
            [respond](const cluster::Opened& opened) { respond(cluster::to_response(opened)); });
  return true;
}

}  // namespace redoubt::serve
