// The read-only admin commands: status, servers, matches, players, content and bans.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "server/admin/handlers.hpp"
#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

using enum match::Participant::Status;

const char* state_of(const RosterRow& row) {
  if (!row.participant) return "watching";
  if (row.has_status(kicked)) return "kicked";
  if (!row.has_status(seated)) return "left";
  return row.participant->connected ? "playing" : "away";
}

Json seat_of(const RosterRow& row) {
  return row.has_status(seated) ? Json(row.participant->seat + 1) : Json();
}

Json round_trip_ms(const RosterRow& row) {
  if (!row.connection || !row.connection->round_trip) return nullptr;
  return static_cast<double>(row.connection->round_trip->count()) / 1000;
}

}  // namespace

std::vector<RosterRow> roster_rows(const match::Room& room) {
  const match::Roster roster = room.roster();
  const std::vector<match::ClientInfo> present = room.clients();
  std::vector<RosterRow> people;
  for (const match::Participant& each : roster.participants) {
    const auto connection = std::ranges::find(present, each.id, &match::ClientInfo::participant);
    people.push_back({std::to_string(each.id), each.name, each.network, each.account, each,
                      connection != present.end() ? std::optional(*connection) : std::nullopt,
                      each.id == roster.presence.host});
  }
  for (const match::ClientInfo& who : present) {
    if (who.participant != game::kNobody) continue;
    people.push_back({fmt::format("s{}", who.id), who.name, who.network, who.account, {}, who});
  }
  return people;
}

net::Problem no_such_match(const std::string& id) {
  return {net::Status::not_found, "no_such_match", "there is no match " + quote(id)};
}

Answer<std::shared_ptr<match::Room>> room_named(Context& context, const Arguments& given) {
  const std::string id = given.text("match");
  if (std::shared_ptr<match::Room> room = context.lobby.find(lower_case(id))) return room;
  return tl::unexpected(no_such_match(id));
}

Answer<Rooms> rooms_named(Context& context, const Arguments& given) {
  if (!given.has("match")) return context.lobby.rooms();
  return room_named(context, given).map([](const auto& room) { return Rooms{room}; });
}

Answer<Json> show_status(Context& context, const Arguments& /*given*/) {
  const std::vector<match::Summary> matches = context.lobby.summaries();
  std::size_t players = 0;
  std::size_t spectators = 0;
  for (const match::Summary& match : matches) {
    players += match.players;
    spectators += match.spectators;
  }
  return Json{{"matches", matches.size()},
              {"players", players},
              {"spectators", spectators},
              {"draining", context.lobby.is_draining()},
              {"records_on_disk", context.database.is_durable()},
              {"unsaved_changes", context.database.unsaved_changes()}};
}

Answer<Json> list_servers(Context& context, const Arguments& /*given*/) {
  Json list = Json::array();
  if (context.peers == nullptr) return Json{{"servers", std::move(list)}};
  for (const LiveServer& server : context.peers->servers()) {
    list.push_back({{"id", server.id},
                    {"link", server.link},
                    {"matches", server.matches},
                    {"max_matches", server.max_matches},
                    {"draining", server.draining},
                    {"asked", server.id == context.peers->own_id()}});
  }
  return Json{{"servers", std::move(list)}};
}

Answer<Json> list_matches(Context& context, const Arguments& /*given*/) {
  std::vector<match::Summary> matches = context.lobby.summaries();
  std::ranges::stable_sort(matches, std::greater(),
                           [](const match::Summary& match) { return match.status.cost_ms; });
  Json list = Json::array();
  for (const auto& match : matches) {
    list.push_back({{"id", match.config.id},
                    {"tick_ms", std::round(match.status.cost_ms * 1000.0) / 1000},
                    {"state", name_of(match.status.state)},
                    {"tick", match.status.tick},
                    {"late_ticks", match.status.late_ticks},
                    {"wave", match.status.gauges.wave},
                    {"enemies", match.status.gauges.enemies},
                    {"players", match.players},
                    {"spectators", match.spectators},
                    {"private", match.config.is_private},
                    {"opener", match.config.opener},
                    {"game", match.config.game},
                    {"map", match.config.map},
                    {"rules", match.config.rules}});
  }
  return Json{{"matches", std::move(list)}};
}

Answer<Json> list_players(Context& context, const Arguments& given) {
  const Answer<Rooms> rooms = rooms_named(context, given);
  if (!rooms) return tl::unexpected(rooms.error());
  Json list = Json::array();
  for (const std::shared_ptr<match::Room>& room : *rooms) {
    for (const RosterRow& row : roster_rows(*room)) {
      if (row.has_status(invited)) continue;
      list.push_back({{"match", room->config().id},
                      {"player", row.handle},
                      {"state", state_of(row)},
                      {"round_trip_ms", round_trip_ms(row)},
                      {"network", row.network},
                      {"account", row.account},
                      {"seat", seat_of(row)},
                      {"host", row.is_host},
                      {"name", row.name}});
    }
  }
  return Json{{"players", std::move(list)}};
}

Answer<Json> list_content(Context& context, const Arguments& /*given*/) {
  const std::shared_ptr<const host::Offer> offer = context.lobby.catalog().offer();
  Json list = Json::array();
  for (const host::ContentNote& note : offer->notes) {
    list.push_back({{"level", note.is_warning ? "warning" : "error"},
                    {"file", note.file},
                    {"message", note.message}});
  }
  return Json{{"content", std::move(list)}};
}

Answer<Json> list_bans(Context& context, const Arguments& /*given*/) {
  Json list = Json::array();
  for (const Ban& one : context.bans.in_force(context.now)) {
    list.push_back({{"id", one.id},
                    {"network", one.network ? one.network->text() : ""},
                    {"account", one.account},
                    {"since", iso_time(one.since)},
                    {"until", one.until ? Json(iso_time(*one.until)) : Json()},
                    {"name", one.name},
                    {"reason", one.reason}});
  }
  return Json{{"bans", std::move(list)}};
}

}  // namespace redoubt::admin
