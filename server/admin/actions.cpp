// The commands that change something: for a player, a match or the list of bans.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <span>

#include "server/admin/handlers.hpp"
#include "shared/core/duration.hpp"
#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

using match::Participant;
using net::Status;

// Beyond this a ban's summary only counts them.
constexpr std::size_t kMaxNamesInSummary = 10;

tl::unexpected<net::Problem> refuse(Status status, const char* code, std::string message) {
  return tl::unexpected<net::Problem>({status, code, std::move(message)});
}

tl::unexpected<net::Problem> bad_argument(std::string message) {
  return refuse(Status::bad_request, "bad_argument", std::move(message));
}

struct Target {
  std::shared_ptr<match::Room> room;
  Person person;

  [[nodiscard]] std::string text() const {
    return fmt::format("{:?} (player {} of match {})", person.name, person.handle, room->plan().id);
  }
};

Answer<Target> target_named(Desk& desk, const Arguments& given) {
  const auto room = room_named(desk, given);
  if (!room) return tl::unexpected(room.error());
  const std::vector<Person> people = people_in(**room);
  const auto found = std::ranges::find(people, lower_case(given.text("player")), &Person::handle);
  if (found != people.end()) return Target{*room, *found};
  return refuse(Status::not_found, "no_such_player",
                fmt::format("match {} has no player {}; give the number that `players` lists",
                            (*room)->plan().id, quote(given.text("player"))));
}

void turn_out(match::Room& room, const Person& person, const match::Kick& kick) {
  if (person.participant) {
    room.kick(person.participant->id, kick);
  } else {
    room.kick_visitor(person.connection.value().id, kick);
  }
}

// One who had a seat at the end has the same id there. Anyone else has a new one, if they have
// come.
bool kick_from_rematch(match::Room& rematch, const Person& person, const match::Kick& kick) {
  const Participant before = person.participant.value_or(Participant{});
  if (rematch.kick(before.id, kick)) return true;
  bool kicked = false;
  for (const Participant& each : rematch.roster().participants) {
    const bool same_key = !before.key_digest.empty() && each.key_digest == before.key_digest;
    if (each.account != person.account || (each.account.empty() && !same_key)) continue;
    kicked = rematch.kick(each.id, kick) || kicked;
  }
  return kicked;
}

bool is_over(const match::Room& room) {
  return room.summary().standing.stage == match::Stage::ended;
}

// Why there is nothing of theirs to take down, if so.
std::optional<std::string> check_undo(const Target& target) {
  if (!target.person.participant) return "a spectator has built nothing";
  if (is_over(*target.room)) return "the match is over";
  if (!target.person.participant->has_structures) return "nothing that they built is standing";
  return std::nullopt;
}

// This and the next give the end of a summary.
std::string undo_if_asked(const Target& target, const Arguments& given) {
  if (!given.has("undo")) return "";
  // Their first build may be in the tick that is running.
  if (target.person.participant) target.room->retract(target.person.participant->id);
  return check_undo(target) ? " There was nothing to take down." : " Took down what they built.";
}

std::string reason_in(const Arguments& given) {
  return given.has("reason") ? fmt::format(" Reason: {:?}.", given.text("reason")) : "";
}

std::string with_reason(std::string_view sentence, const Arguments& given) {
  return given.has("reason") ? fmt::format("{}: {}", sentence, given.text("reason"))
                             : fmt::format("{}.", sentence);
}

std::string subject_of(const Ban& one) {
  std::vector<std::string> parts;
  if (one.network) parts.push_back("network " + one.network->text());
  if (!one.account.empty()) parts.push_back(fmt::format("account {:?}", one.account));
  return fmt::format("{}", fmt::join(parts, " and "));
}

Answer<Ban> draft_ban(const std::optional<Target>& target, const Arguments& given, UnixTime now) {
  Ban draft{.account = target ? target->person.account : given.text("account"),
            .name = target ? target->person.name : "",
            .reason = given.text("reason"),
            .since = now};
  const std::string network = target ? target->person.network : given.text("network");
  if (!network.empty()) {
    const Result<net::Subnet> read = parse_ban_network(network);
    if (!read) return bad_argument("network: " + read.error().message());
    draft.network = *read;
  }
  if (!draft.network && draft.account.empty())
    return bad_argument("that player's network and account are not known");
  if (given.has("duration")) {
    const auto span = parse_time_span(given.text("duration"), BareNumber::refused);
    if (!span) return bad_argument("duration: " + span.error().message());
    if (*span < std::chrono::seconds(1) || *span > std::chrono::days(3650))
      return bad_argument("duration: a ban lasts from 1s to 3650d; leave it out for no end");
    draft.until = now + std::chrono::ceil<std::chrono::seconds>(*span).count();
  }
  return draft;
}

// Returns the names of those who lose a seat or a connection, and adds their rooms to the deed.
std::vector<std::string> enforce(const Ban& one, host::Lobby& lobby, Deed& deed) {
  const match::Kick kick{wire::Farewell::Banned, one.explanation()};
  std::vector<std::string> dismissed;
  for (const std::shared_ptr<match::Room>& room : lobby.rooms()) {
    for (const Person& person : people_in(*room)) {
      if (!one.covers(address_in(person.network), person.account)) continue;
      turn_out(*room, person, kick);
      if (person.connection || person.has_status(Participant::Status::seated))
        dismissed.push_back(person.name.empty() ? "Spectator" : person.name);
      if (deed.rooms.empty() || deed.rooms.back() != room) deed.rooms.push_back(room);
    }
  }
  return dismissed;
}

// "2 (\"Ada\", \"Bob\")"
std::string count_and_name(std::span<const std::string> names) {
  if (names.empty()) return "0";
  const std::size_t shown = std::min(names.size(), kMaxNamesInSummary);
  return fmt::format("{} ({:?}{})", names.size(), fmt::join(names.first(shown), ", "),
                     shown < names.size() ? " and others" : "");
}

}  // namespace

Answer<Deed> kick(Desk& desk, const Arguments& given) {
  const Answer<Target> target = target_named(desk, given);
  if (!target) return tl::unexpected(target.error());
  if (target->person.has_status(Participant::Status::kicked)) {
    return refuse(Status::conflict, "already_kicked",
                  target->text() + " was kicked already; `undo` takes down what they built");
  }
  const match::Kick kick{.message =
                             with_reason("The server's host removed you from the match", given)};
  turn_out(*target->room, target->person, kick);
  Deed deed{fmt::format("Kicked {}.{}{}", target->text(), undo_if_asked(*target, given),
                        reason_in(given)),
            {},
            {target->room}};
  const std::vector<store::Bar> bars = target->room->roster().admission.bars;
  while (const auto rematch = desk.lobby.find(deed.rooms.back()->rematch_id())) {
    if (!kick_from_rematch(*rematch, target->person, kick) && !bars.empty()) {
      rematch->add_bar(bars.back());
    }
    deed.rooms.push_back(rematch);
  }
  return deed;
}

Answer<Deed> ban(Desk& desk, const Arguments& given) {
  const bool by_player = given.has("match") || given.has("player") || given.has("undo");
  if (by_player == (given.has("network") || given.has("account")) ||
      (by_player && !(given.has("match") && given.has("player")))) {
    return bad_argument("name either a match and a player, or else a network or an account");
  }
  if (given.has("account") && !desk.takes_tickets) {
    return refuse(
        Status::conflict, "no_accounts",
        "this server takes no tickets, so nobody has an account; ban a player or a network");
  }
  if (desk.bans.in_force(desk.now).size() >= kMaxBans) {
    return refuse(Status::conflict, "too_many_bans",
                  fmt::format("{} bans are in force already; lift some", kMaxBans));
  }
  std::optional<Target> target;
  if (by_player) {
    const Answer<Target> named = target_named(desk, given);
    if (!named) return tl::unexpected(named.error());
    target = *named;
  }
  Answer<Ban> made = draft_ban(target, given, desk.now);
  if (!made) return tl::unexpected(made.error());

  Deed deed{.change = {desk.bans.add(*made)}};
  if (target) deed.rooms.push_back(target->room);
  const std::string dismissed = count_and_name(enforce(*made, desk.lobby, deed));
  deed.summary = fmt::format("Ban {} keeps out {}{}{}. Dismissed: {}.{}{}", made->id,
                             target ? target->text() + " by " : "", subject_of(*made),
                             made->until ? " until " + iso_time(*made->until) : "", dismissed,
                             target ? undo_if_asked(*target, given) : "", reason_in(given));
  return deed;
}

Answer<Deed> unban(Desk& desk, const Arguments& given) {
  const std::int64_t id = given.integer("id");
  const std::vector<Ban>& bans = desk.bans.in_force(desk.now);
  const auto found = std::ranges::find(bans, id, &Ban::id);
  if (found == bans.end())
    return refuse(Status::not_found, "no_such_ban", fmt::format("ban {} is not in force", id));
  std::string summary = fmt::format("Lifted ban {}, of {}.", id, subject_of(*found));
  return Deed{std::move(summary), {desk.bans.lift(id, desk.now)}};
}

Answer<Deed> undo(Desk& desk, const Arguments& given) {
  return target_named(desk, given).and_then([](const Target& target) -> Answer<Deed> {
    if (const auto why = check_undo(target))
      return refuse(Status::conflict, "nothing_to_undo", *why);
    target.room->retract(target.person.participant.value().id);
    return Deed{fmt::format("Took down what {} built.", target.text()), {}, {target.room}};
  });
}

Answer<Deed> end_match(Desk& desk, const Arguments& given) {
  return room_named(desk, given).map([&](const std::shared_ptr<match::Room>& room) {
    room->close(with_reason("The server's host ended the match", given));
    return Deed{fmt::format("Ended match {}.{}", room->plan().id, reason_in(given)), {}, {room}};
  });
}

Answer<Deed> announce(Desk& desk, const Arguments& given) {
  return rooms_named(desk, given).map([&](const auto& rooms) {
    const match::Announcement announcement{given.text("text"),
                                           Clock::now() + match::kAnnouncementLifetime};
    given.has("match") ? rooms.at(0)->announce(announcement) : desk.lobby.announce(announcement);
    return Deed{
        fmt::format("Announced {:?} in {}.", given.text("text"),
                    given.has("match") ? "match " + rooms.at(0)->plan().id : "every match")};
  });
}

}  // namespace redoubt::admin
