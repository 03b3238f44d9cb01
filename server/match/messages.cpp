#include "server/match/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "protocol/finish.hpp"
#include "server/games/defense/wire/to_wire.hpp"
#include "shared/core/check.hpp"

namespace redoubt::match {
namespace {

// Spelled out, so that the game's list can change while the wire's numbers never do.
wire::Refusal to_wire(defense::Refusal refusal) {
  using enum defense::Refusal;
  // clang-format off
  switch (refusal) {
    case none:              return wire::Refusal::Accepted;
    case not_a_player:      return wire::Refusal::NotAPlayer;
    case match_over:        return wire::Refusal::MatchOver;
    case already_started:   return wire::Refusal::AlreadyStarted;
    case unknown_kind:      return wire::Refusal::UnknownKind;
    case off_the_map:       return wire::Refusal::OffTheMap;
    case bad_ground:        return wire::Refusal::BadGround;
    case near_the_base:
    case near_a_spawn:
    case no_build_area:     return wire::Refusal::ReservedGround;
    case occupied:          return wire::Refusal::Occupied;
    case starting_credits:
    case too_few_credits:   return wire::Refusal::TooFewCredits;
    case would_seal_base:   return wire::Refusal::WouldSealBase;
    case no_such_structure: return wire::Refusal::NoSuchStructure;
    case not_the_owner:     return wire::Refusal::NotTheOwner;
    case fully_upgraded:    return wire::Refusal::FullyUpgraded;
    case no_such_player:    return wire::Refusal::NoSuchPlayer;
    case no_wave_to_call:   return wire::Refusal::NoWaveToCall;
    case wave_overdue:      return wire::Refusal::WaveOverdue;
  }
  // clang-format on
  fail_check("the refusal has a number on the wire", __FILE__, __LINE__);
}

using Builder = flatbuffers::FlatBufferBuilder;

flatbuffers::Offset<wire::Ballot> write_ballot(Builder& builder, const Ballot& ballot,
                                               const Roster& roster, Clock::time_point now) {
  std::vector<PlayerId> ayes;
  std::vector<PlayerId> noes;
  for (const auto& [player, yes] : ballot.votes) (yes ? ayes : noes).push_back(player);
  const std::chrono::duration<float> left = ballot.deadline - now;
  return wire::CreateBallotDirect(builder, ballot.motion, ballot.target_seat, &ayes, &noes,
                                  static_cast<std::uint8_t>(ballot.needed(roster)), left.count());
}

using ParticipantList = std::vector<flatbuffers::Offset<wire::Participant>>;

ParticipantList write_participants(Builder& builder, const Roster& roster) {
  ParticipantList list;
  for (const Participant& each : roster.participants) {
    if (!each.is_listed()) continue;
    list.push_back(wire::CreateParticipantDirect(builder, each.id, each.name.c_str(), each.colour,
                                                 !each.is_seated()));
  }
  return list;
}

ParticipantList write_result(Builder& builder, const std::vector<Outcome::Player>& result) {
  ParticipantList list;
  for (const Outcome::Player& each : result) {
    const defense::Player& player = each.figures;
    const wire::Figures figures(player.earned, player.spent, player.given, player.built);
    list.push_back(wire::CreateParticipantDirect(builder, each.id, each.name.c_str(), each.colour,
                                                 each.left, player.kills, &figures));
  }
  return list;
}

}  // namespace

Reply reply_of(defense::Refusal refusal, EntityId structure) {
  return {to_wire(refusal), refusal == defense::Refusal::none ? "" : defense::explain(refusal),
          structure};
}

// Only the number is kept, and some numbers stand for several causes.
Reply reply_of(wire::Refusal refusal, EntityId structure) {
  std::vector<Reply> causes;
  for (int i = 0; i <= static_cast<int>(defense::Refusal::wave_overdue); ++i) {
    const Reply reply = reply_of(static_cast<defense::Refusal>(i), structure);
    if (reply.refusal == refusal) causes.push_back(reply);
  }
  if (causes.size() == 1) return causes.front();
  return {refusal, refusal == wire::Refusal::Stale ? "A later command has overtaken this one."
                                                   : "That was refused when it was first sent."};
}

stream::SharedMessage make_answer(std::uint32_t sequence, Tick tick, const Reply& reply, bool durable) {
  Builder builder;
  const auto reason = builder.CreateString(std::string(reply.reason));
  return wire::finish_server_message(
      builder,
      wire::CreateAnswer(builder, sequence, tick, reply.refusal, reason, reply.structure, durable));
}

stream::SharedMessage make_roster(const Roster& roster, bool paused, const std::optional<Ballot>& ballot,
                          const std::optional<std::vector<Outcome::Player>>& result,
                          Clock::time_point now) {
  Builder builder;
  std::vector<flatbuffers::Offset<wire::Seat>> seats;
  for (PlayerId seat = 0; seat < defense::kMaxPlayers; ++seat) {
    const Participant* who = roster.in_seat(seat);
    if (who == nullptr) continue;
    seats.push_back(wire::CreateSeatDirect(builder, seat, who->name.c_str(), who->connected,
                                           who->colour, who->ready, who->id, who->name_is_fixed));
  }
  const ParticipantList participants =
      result ? write_result(builder, *result) : write_participants(builder, roster);
  const auto vote = ballot ? write_ballot(builder, *ballot, roster, now) : 0;
  const Participant* host = roster.host();
  return wire::finish_server_message(
      builder, wire::CreateRosterDirect(
                   builder, &seats, static_cast<std::uint16_t>(roster.spectators), paused, vote,
                   roster.rematch_id.c_str(), host != nullptr ? host->seat : kNoPlayer,
                   roster.admission.locked, roster.presence.host_is_idle, &participants));
}

stream::SharedMessage make_notice(const Notice& notice) {
  Builder builder;
  const wire::Vec3 at = defense::on_the_wire(notice.at.value_or(Vec3{}));
  return wire::finish_server_message(
      builder, wire::CreateNoticeDirect(builder, notice.kind, notice.player, notice.name.c_str(),
                                        notice.text.c_str(), notice.at ? &at : nullptr));
}

stream::SharedMessage make_announcement(const Announcement& announcement, Clock::time_point now,
                                bool earlier) {
  std::string text = announcement.text;
  float stops_in_s = -1;
  if (announcement.kind == Announcement::Kind::drain) {
    stops_in_s = std::max(0.0F, std::chrono::duration<float>(announcement.until - now).count());
    text = fmt::format("The server stops within {:.0f} seconds.{}", stops_in_s, text);
  }
  Builder builder;
  return wire::finish_server_message(
      builder, wire::CreateNoticeDirect(builder, wire::NoticeKind::Announcement, kNoPlayer, "Host",
                                        text.c_str(), nullptr, earlier, stops_in_s));
}

stream::SharedMessage make_survey(std::uint32_t sequence, const defense::Survey& survey) {
  Builder builder;
  std::vector<flatbuffers::Offset<wire::Route>> routes;
  std::vector<wire::Vec3> points;
  for (const defense::Route& route : survey.routes) {
    points.clear();
    for (const Vec3 point : route.points) points.push_back(defense::on_the_wire(point));
    routes.push_back(wire::CreateRouteDirect(builder, &points, route.length_m));
  }
  const Reply reply = reply_of(survey.refusal);
  const std::vector<std::uint8_t> accepted(survey.accepted.begin(), survey.accepted.end());
  return wire::finish_server_message(
      builder,
      wire::CreateSurveyDirect(builder, sequence, reply.refusal, std::string(reply.reason).c_str(),
                               &routes, accepted.empty() ? nullptr : &accepted));
}

}  // namespace redoubt::match
