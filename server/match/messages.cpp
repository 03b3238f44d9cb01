#include "server/match/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "protocol/finish.hpp"
#include "server/stream/welcome.hpp"

namespace redoubt::match {
namespace {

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
    const auto stat = [&](std::string_view name) {
      return static_cast<std::int32_t>(game::stat_named(each.stats, name));
    };
    const wire::Figures figures(stat("earned"), stat("spent"), stat("given"), stat("built"));
    std::vector<flatbuffers::Offset<wire::Stat>> stats;
    stats.reserve(each.stats.size());
    for (const auto& [name, value] : each.stats) {
      stats.push_back(wire::CreateStat(builder, builder.CreateString(name), value));
    }
    list.push_back(wire::CreateParticipantDirect(builder, each.id, each.name.c_str(), each.colour,
                                                 each.left, stat("kills"), &figures, &stats));
  }
  return list;
}

}  // namespace

stream::SharedMessage make_answer(std::uint32_t sequence, Tick tick, const Reply& reply,
                                  bool durable) {
  Builder builder;
  const auto reason = builder.CreateString(std::string(reply.reason));
  return wire::finish_server_message(
      builder,
      wire::CreateAnswer(builder, sequence, tick, reply.refusal, reason, reply.entity, durable));
}

stream::SharedMessage make_roster(const Roster& roster, bool paused,
                                  const std::optional<Ballot>& ballot,
                                  const std::optional<std::vector<Outcome::Player>>& result,
                                  Clock::time_point now) {
  Builder builder;
  std::vector<flatbuffers::Offset<wire::Seat>> seats;
  for (PlayerId seat = 0; seat < game::kMaxSeats; ++seat) {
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
  const wire::Vec3 at = stream::to_wire(notice.at.value_or(Vec3{}));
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

stream::SharedMessage make_seat_state(Tick tick, const game::Bytes& data,
                                      std::optional<InputTiming> timing) {
  flatbuffers::FlatBufferBuilder builder;
  const auto bytes = builder.CreateVector(data);
  wire::SeatStateBuilder state(builder);
  state.add_tick(tick);
  state.add_data(bytes);
  if (timing) {
    state.add_input_tick(timing->tick);
    state.add_input_lead(timing->lead);
  }
  return wire::finish_server_message(builder, state.Finish());
}

stream::SharedMessage make_refused_survey(std::uint32_t sequence, const Reply& reply) {
  Builder builder;
  const auto reason = builder.CreateString(std::string(reply.reason));
  const auto routes = builder.CreateVector(std::vector<flatbuffers::Offset<wire::Route>>());
  return wire::finish_server_message(
      builder, wire::CreateSurvey(builder, sequence, reply.refusal, reason, routes));
}

}  // namespace redoubt::match
