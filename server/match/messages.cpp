#include "server/match/messages.hpp"

#include <vector>

#include "protocol/finish.hpp"
#include "server/match/on_the_wire.hpp"
#include "shared/core/check.hpp"

namespace redoubt::match {
namespace {

// Spelled out, so that the game's list can change while the wire's numbers never do.
wire::Refusal to_wire(game::Refusal refusal) {
  using enum game::Refusal;
  // clang-format off
  switch (refusal) {
    case none:              return wire::Refusal::Accepted;
    case not_a_player:      return wire::Refusal::NotAPlayer;
    case match_over:        return wire::Refusal::MatchOver;
    case already_started:   return wire::Refusal::AlreadyStarted;
    case unknown_kind:      return wire::Refusal::UnknownKind;
    case off_the_map:       return wire::Refusal::OffTheMap;
    case bad_ground:        return wire::Refusal::BadGround;
    case reserved_ground:   return wire::Refusal::ReservedGround;
    case occupied:          return wire::Refusal::Occupied;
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
                                               std::uint8_t needed, Clock::time_point now) {
  std::vector<PlayerId> ayes;
  std::vector<PlayerId> noes;
  for (const auto& [player, yes] : ballot.votes) (yes ? ayes : noes).push_back(player);
  const std::chrono::duration<float> left = ballot.deadline - now;
  return wire::CreateBallotDirect(builder, ballot.motion, ballot.target, &ayes, &noes, needed,
                                  left.count());
}

}  // namespace

Reply reply_of(game::Refusal refusal, EntityId structure) {
  return {to_wire(refusal), refusal == game::Refusal::none ? "" : game::explain(refusal),
          structure};
}

Reply reply_of(wire::Refusal refusal, EntityId structure) {
  for (int i = 0; i <= static_cast<int>(game::Refusal::wave_overdue); ++i) {
    const Reply reply = reply_of(static_cast<game::Refusal>(i), structure);
    if (reply.refusal == refusal) return reply;
  }
  return {refusal, refusal == wire::Refusal::Stale ? "A later command has overtaken this one."
                                                   : "That was refused when it was first sent."};
}

SharedMessage make_answer(std::uint32_t sequence, Tick tick, const Reply& reply, bool durable) {
  Builder builder;
  const auto reason = builder.CreateString(std::string(reply.reason));
  return wire::finish_server_message(
      builder,
      wire::CreateAnswer(builder, sequence, tick, reply.refusal, reason, reply.structure, durable));
}

SharedMessage make_roster(const Roster& roster, bool paused, const std::optional<Ballot>& ballot,
                          Clock::time_point now) {
  Builder builder;
  std::vector<flatbuffers::Offset<wire::Seat>> seats;
  for (const Seat& seat : roster.seats) {
    const auto player = static_cast<PlayerId>(seats.size());
    seats.push_back(wire::CreateSeatDirect(builder, player, seat.name.c_str(), seat.connected,
                                           seat.colour, seat.ready));
  }
  const auto vote = ballot ? write_ballot(builder, *ballot, majority_of(roster.seats), now) : 0;
  return wire::finish_server_message(
      builder,
      wire::CreateRosterDirect(builder, &seats, static_cast<std::uint16_t>(roster.spectators),
                               paused, vote, roster.rematch_id.c_str()));
}

SharedMessage make_notice(const Notice& notice) {
  Builder builder;
  const wire::Vec3 at = on_the_wire(notice.at.value_or(Vec3{}));
  return wire::finish_server_message(
      builder, wire::CreateNoticeDirect(builder, notice.kind, notice.player, notice.name.c_str(),
                                        notice.text.c_str(), notice.at ? &at : nullptr));
}

SharedMessage make_survey(std::uint32_t sequence, const game::Survey& survey) {
  Builder builder;
  std::vector<flatbuffers::Offset<wire::Route>> routes;
  std::vector<wire::Vec3> points;
  for (const game::Route& route : survey.routes) {
    points.clear();
    for (const Vec3 point : route.points) points.push_back(on_the_wire(point));
    routes.push_back(wire::CreateRouteDirect(builder, &points, route.length_m));
  }
  const Reply reply = reply_of(survey.refusal);
  return wire::finish_server_message(
      builder, wire::CreateSurveyDirect(builder, sequence, reply.refusal,
                                        std::string(reply.reason).c_str(), &routes));
}

}  // namespace redoubt::match
