// The admin commands that change a player, a match or the ban list.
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

// Beyond this, a ban's summary gives only a count of the names.
constexpr std::size_t kMaxNamesInSummary = 10;

tl::unexpected<net::Problem> refuse(Status status, const char* code, std::string message) {
  return tl::unexpected<net::Problem>({status, code, std::move(message)});
}

tl::unexpected<net::Problem> bad_argument(std::string message) {
  return refuse(Status::bad_request, "bad_argument", std::move(message));
}

struct Target {
  std::shared_ptr<match::Room> room;
  RosterRow row;

  [[nodiscard]] std::string text() const {
    return fmt::format("{:?} (player {} of match {})", row.name, row.handle, room->config().id);
  }
};

Answer<Target> target_named(Context& context, const Arguments& given) {
  const auto room = room_named(context, given);
  if (!room) return tl::unexpected(room.error());
  const std::vector<RosterRow> people = roster_rows(**room);
  const auto found =
      std::ranges::find(people, lower_case(given.text("player")), &RosterRow::handle);
  if (found != people.end()) return Target{*room, *found};
  return refuse(Status::not_found, "no_such_player",
                fmt::format("match {} has no player {}; give the number that `players` lists",
                            (*room)->config().id, quote(given.text("player"))));
}

void turn_out(match::Room& room, const RosterRow& row, const match::Kick& kick) {
  if (row.participant) {
    room.kick(row.participant->id, kick);
  } else {
    room.kick_client(row.connection.value().id, kick);
  }
}

// A participant seated at the end keeps their id in the rematch. Anyone else who joins it gets a
// new one.
bool kick_from_rematch(match::Room& rematch, const RosterRow& row, const match::Kick& kick) {
  const Participant before = row.participant.value_or(Participant{});
  if (rematch.kick(before.id, kick)) return true;
  bool kicked = false;
  for (const Participant& each : rematch.roster().participants) {
    const bool same_key = !before.key_digest.empty() && each.key_digest == before.key_digest;
    if (each.account != row.account || (each.account.empty() && !same_key)) continue;
    kicked = rematch.kick(each.id, kick) || kicked;
  }
  return kicked;
}

bool is_over(const match::Room& room) {
  return room.summary().status.state == match::MatchState::ended;
}

// Returns the reason if the target has nothing to remove.
std::optional<std::string> check_undo(const Target& target) {
  if (!target.row.participant) return "a spectator has built nothing";
  if (is_over(*target.room)) return "the match is over";
  if (!target.row.participant->owns_entities) return "nothing that they built is standing";
  return std::nullopt;
}

// This function and the next return the last part of a summary.
std::string undo_if_asked(const Target& target, const Arguments& given) {
  if (!given.has("undo")) return "";
  // Retract anyway, since their first build may be in the tick now running.
  if (target.row.participant) target.room->retract(target.row.participant->id);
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
  Ban draft{.account = target ? target->row.account : given.text("account"),
            .name = target ? target->row.name : "",
            .reason = given.text("reason"),
            .since = now};
  const std::string network = target ? target->row.network : given.text("network");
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

// "2 (\"Ada\", \"Bob\")"
std::string count_and_name(std::span<const std::string> names) {
  if (names.empty()) return "0";
  const std::size_t shown = std::min(names.size(), kMaxNamesInSummary);
  return fmt::format("{} ({:?}{})", names.size(), fmt::join(names.first(shown), ", "),
                     shown < names.size() ? " and others" : "");
}

}  // namespace

std::vector<std::string> enforce(std::span<const Ban> bans, host::Lobby& lobby, Rooms& changed) {
  std::vector<std::string> dismissed;
  if (bans.empty()) return dismissed;
  for (const std::shared_ptr<match::Room>& room : lobby.rooms()) {
    for (const RosterRow& row : roster_rows(*room)) {
      const std::optional<net::IpAddress> address = address_in(row.network);
      const auto covering = std::ranges::find_if(
          bans, [&](const Ban& one) { return one.covers(address, row.account); });
      if (covering == bans.end()) continue;
      turn_out(*room, row, {wire::Farewell::Banned, covering->explanation()});
      if (row.connection || row.has_status(Participant::Status::seated))
        dismissed.push_back(row.name.empty() ? "Spectator" : row.name);
      if (changed.empty() || changed.back() != room) changed.push_back(room);
    }
  }
  return dismissed;
}

Answer<ActionResult> kick(Context& context, const Arguments& given) {
  const Answer<Target> target = target_named(context, given);
  if (!target) return tl::unexpected(target.error());
  if (target->row.has_status(Participant::Status::kicked)) {
    return refuse(Status::conflict, "already_kicked",
                  target->text() + " was kicked already; `undo` takes down what they built");
  }
  const match::Kick kick{.message =
                             with_reason("The server's host removed you from the match", given)};
  turn_out(*target->room, target->row, kick);
  ActionResult action_result{fmt::format("Kicked {}.{}{}", target->text(),
                                         undo_if_asked(*target, given), reason_in(given)),
                             {},
                             {target->room}};
  const std::vector<store::MatchBan> bans = target->room->roster().admission.bans;
  while (const auto rematch = context.lobby.find(action_result.rooms.back()->rematch_id())) {
    if (!kick_from_rematch(*rematch, target->row, kick) && !bans.empty()) {
      rematch->add_ban(bans.back());
    }
    action_result.rooms.push_back(rematch);
  }
  return action_result;
}

Answer<ActionResult> ban(Context& context, const Arguments& given) {
  const bool by_player = given.has("match") || given.has("player") || given.has("undo");
  if (by_player == (given.has("network") || given.has("account")) ||
      (by_player && !(given.has("match") && given.has("player")))) {
    return bad_argument("name either a match and a player, or else a network or an account");
  }
  if (given.has("account") && !context.takes_tickets) {
    return refuse(
        Status::conflict, "no_accounts",
        "this server takes no tickets, so nobody has an account; ban a player or a network");
  }
  if (context.bans.in_force(context.now).size() >= kMaxBans) {
    return refuse(Status::conflict, "too_many_bans",
                  fmt::format("{} bans are in force already; lift some", kMaxBans));
  }
  std::optional<Target> target;
  if (by_player) {
    const Answer<Target> named = target_named(context, given);
    if (!named) return tl::unexpected(named.error());
    target = *named;
  }
  Answer<Ban> made = draft_ban(target, given, context.now);
  if (!made) return tl::unexpected(made.error());

  made->id = context.ban_id;
  ActionResult action_result{.change = {context.bans.add(*made)}};
  if (target) action_result.rooms.push_back(target->room);
  const std::string dismissed =
      count_and_name(enforce({&*made, 1}, context.lobby, action_result.rooms)) +
      (context.peers != nullptr ? " on this server, and the others follow" : "");
  action_result.summary =
      fmt::format("Ban {} keeps out {}{}{}. Dismissed: {}.{}{}", made->id,
                  target ? target->text() + " by " : "", subject_of(*made),
                  made->until ? " until " + iso_time(*made->until) : "", dismissed,
                  target ? undo_if_asked(*target, given) : "", reason_in(given));
  return action_result;
}

Answer<ActionResult> unban(Context& context, const Arguments& given) {
  const std::int64_t id = given.integer("id");
  const std::vector<Ban>& bans = context.bans.in_force(context.now);
  const auto found = std::ranges::find(bans, id, &Ban::id);
  if (found == bans.end())
    return refuse(Status::not_found, "no_such_ban", fmt::format("ban {} is not in force", id));
  std::string summary = fmt::format("Lifted ban {}, of {}.", id, subject_of(*found));
  return ActionResult{std::move(summary), {context.bans.lift(id, context.now)}};
}

Answer<ActionResult> undo(Context& context, const Arguments& given) {
  return target_named(context, given).and_then([](const Target& target) -> Answer<ActionResult> {
    if (const auto why = check_undo(target))
      return refuse(Status::conflict, "nothing_to_undo", *why);
    target.room->retract(target.row.participant.value().id);
    return ActionResult{fmt::format("Took down what {} built.", target.text()), {}, {target.room}};
  });
}

Answer<ActionResult> end_match(Context& context, const Arguments& given) {
  return room_named(context, given).map([&](const std::shared_ptr<match::Room>& room) {
    room->close(with_reason("The server's host ended the match", given));
    return ActionResult{
        fmt::format("Ended match {}.{}", room->config().id, reason_in(given)), {}, {room}};
  });
}

Answer<ActionResult> announce(Context& context, const Arguments& given) {
  return rooms_named(context, given).map([&](const auto& rooms) {
    const match::Announcement announcement{given.text("text"),
                                           Clock::now() + match::kAnnouncementLifetime};
    given.has("match") ? rooms.at(0)->announce(announcement) : context.lobby.announce(announcement);
    return ActionResult{
        fmt::format("Announced {:?} in {}.", given.text("text"),
                    given.has("match") ? "match " + rooms.at(0)->config().id : "every match")};
  });
}

}  // namespace redoubt::admin
