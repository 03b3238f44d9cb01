#include "server/match/messages.hpp"

#include <cmath>

#include "protocol/finish.hpp"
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

}  // namespace

SharedMessage make_answer(const game::Verdict& verdict, Tick tick) {
  flatbuffers::FlatBufferBuilder builder;
  const bool refused = verdict.refusal != game::Refusal::none;
  const std::string_view reason = refused ? game::explain(verdict.refusal) : "";
  const auto text = builder.CreateString(reason.data(), reason.size());
  return wire::finish_server_message(
      builder, wire::CreateAnswer(builder, verdict.sequence, tick, to_wire(verdict.refusal), text,
                                  verdict.structure));
}

SharedMessage make_roster(const Mail::Roster& roster) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::Seat>> seats;
  for (const Seat& seat : roster.seats) {
    const auto player = static_cast<PlayerId>(seats.size());
    seats.push_back(wire::CreateSeatDirect(builder, player, seat.name.c_str(), seat.connected));
  }
  return wire::finish_server_message(
      builder,
      wire::CreateRosterDirect(builder, &seats, static_cast<std::uint16_t>(roster.spectators)));
}

Action action_of(const wire::Command& command) {
  if (const wire::Build* build = command.action_as_Build()) {
    const auto y = std::isfinite(build->y()) ? std::optional(build->y()) : std::nullopt;
    return game::Build{build->kind(), {build->cell_x(), build->cell_z()}, y};
  }
  if (const wire::Sell* sell = command.action_as_Sell()) return game::Sell{sell->structure()};
  if (const wire::Upgrade* upgrade = command.action_as_Upgrade()) {
    return game::Upgrade{upgrade->structure()};
  }
  if (const wire::SetPriority* set = command.action_as_SetPriority()) {
    return game::SetPriority{set->structure(), static_cast<game::Priority>(set->priority())};
  }
  if (const wire::Give* give = command.action_as_Give()) {
    return game::Give{give->player(), give->credits()};
  }
  if (command.action_as_CallWave() != nullptr) return game::CallWave{};
  REDOUBT_CHECK(command.action_as_Start() != nullptr);
  return game::Start{};
}

}  // namespace redoubt::match
