// The commands that only look: at the server, its matches, its players and its bans.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "server/admin/handlers.hpp"
#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

using Rooms = std::vector<std::shared_ptr<match::Room>>;

using Status = match::Participant::Status;

const char* state_of(const Person& person) {
  if (!person.participant) return "watching";
  if (person.has_status(Status::kicked)) return "kicked";
  if (!person.has_status(Status::seated)) return "left";
  return person.participant->connected ? "playing" : "away";
}

Json seat_of(const Person& person) {
  return person.has_status(Status::seated) ? Json(person.participant->seat + 1) : Json();
}

Json round_trip_ms(const Person& person) {
  if (!person.connection || !person.connection->round_trip) return nullptr;
  return static_cast<double>(person.connection->round_trip->count()) / 1000;
}

}  // namespace

std::vector<Person> people_in(const match::Room& room) {
  const match::Roster roster = room.roster();
  const std::vector<match::Attendance> present = room.attendance();
  std::vector<Person> people;
  for (const match::Participant& each : roster.participants) {
    const auto connection = std::ranges::find(present, each.id, &match::Attendance::participant);
    people.push_back({std::to_string(each.id), each.name, each.network, each.account, each,
                      connection != present.end() ? std::optional(*connection) : std::nullopt,
                      each.id == roster.presence.host});
  }
  for (const match::Attendance& who : present) {
    if (who.participant != match::kNobody) continue;
    people.push_back({fmt::format("s{}", who.id), who.name, who.network, who.account, {}, who});
  }
  return people;
}

Answer<std::shared_ptr<match::Room>> room_named(Desk& desk, const Arguments& given) {
  const std::string id = given.text("match");
  if (std::shared_ptr<match::Room> room = desk.lobby.find(lower_case(id))) return room;
  return tl::unexpected<net::Problem>(
      {net::Status::not_found, "no_such_match", "there is no match " + quote(id)});
}

Answer<Rooms> rooms_named(Desk& desk, const Arguments& given) {
  if (!given.has("match")) return desk.lobby.rooms();
  return room_named(desk, given).map([](const auto& room) { return Rooms{room}; });
}

Answer<Json> show_status(Desk& desk, const Arguments& /*given*/) {
  const std::vector<match::Summary> matches = desk.lobby.summaries();
  std::size_t players = 0;
  std::size_t spectators = 0;
  for (const match::Summary& match : matches) {
    players += match.players;
    spectators += match.spectators;
  }
  return Json{{"matches", matches.size()},
              {"players", players},
              {"spectators", spectators},
              {"draining", desk.lobby.is_draining()},
              {"records_on_disk", desk.database.is_on_disk()},
              {"unsaved_changes", desk.database.unsaved_changes()}};
}

Answer<Json> list_matches(Desk& desk, const Arguments& /*given*/) {
  std::vector<match::Summary> matches = desk.lobby.summaries();
  std::ranges::stable_sort(matches, std::greater(),
                           [](const match::Summary& match) { return match.standing.cost_ms; });
  Json list = Json::array();
  for (const auto& match : matches) {
    list.push_back({{"id", match.plan.id},
                    {"tick_ms", std::round(match.standing.cost_ms * 1000.0) / 1000},
                    {"state", name_of(match.standing.stage)},
                    {"tick", match.standing.tick},
                    {"late_ticks", match.standing.late_ticks},
                    {"wave", match.standing.wave},
                    {"enemies", match.standing.census.enemies},
                    {"players", match.players},
                    {"spectators", match.spectators},
                    {"private", match.plan.is_private},
                    {"opener", match.plan.opener},
                    {"map", match.plan.map},
                    {"rules", match.plan.rules}});
  }
  return Json{{"matches", std::move(list)}};
}

Answer<Json> list_players(Desk& desk, const Arguments& given) {
  const Answer<Rooms> rooms = rooms_named(desk, given);
  if (!rooms) return tl::unexpected(rooms.error());
  Json list = Json::array();
  for (const std::shared_ptr<match::Room>& room : *rooms) {
    for (const Person& person : people_in(*room)) {
      if (person.has_status(Status::invited)) continue;
      list.push_back({{"match", room->plan().id},
                      {"player", person.handle},
                      {"state", state_of(person)},
                      {"round_trip_ms", round_trip_ms(person)},
                      {"network", person.network},
                      {"account", person.account},
                      {"seat", seat_of(person)},
                      {"host", person.is_host},
                      {"name", person.name}});
    }
  }
  return Json{{"players", std::move(list)}};
}

Answer<Json> list_bans(Desk& desk, const Arguments& /*given*/) {
  Json list = Json::array();
  for (const Ban& one : desk.bans.in_force(desk.now)) {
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
