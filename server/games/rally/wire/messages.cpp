#include "server/games/rally/wire/messages.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/rally_generated.h"
#include "server/games/rally/wire/finish.hpp"

namespace redoubt::rally {
namespace {

using wire::rally::Button;

constexpr float kAxisUnits = 127;

wire::rally::Vector to_wire(Vec3 v) { return {v.x, v.y, v.z}; }

flatbuffers::Offset<wire::rally::CarSpec> write_car_spec(flatbuffers::FlatBufferBuilder& builder,
                                                         const Tuning& tuning) {
  const physics::VehicleSpec& car = kPhysics.vehicle;
  const wire::rally::Vector half_size_m = to_wire(car.chassis.half_extents_m);
  return wire::rally::CreateCarSpec(
      builder, kPhysics.gravity_mps2, &half_size_m, car.half_track_m, car.half_wheelbase_m,
      car.wheel_radius_m, car.spring_length_m, car.spring_travel_m, car.stiffness, car.bump_damping,
      car.rebound_damping, car.roll_influence, tuning.top_speed_mps, tuning.grip);
}

}  // namespace

Controls read_controls(game::ByteView input) {
  if (input.size() != kInputBytes) return {};
  const auto axis = [](std::uint8_t byte) {
    return std::max(-1.0F, static_cast<float>(static_cast<std::int8_t>(byte)) / kAxisUnits);
  };
  const auto holds = [&](Button button) {
    return (input[2] & static_cast<std::uint8_t>(button)) != 0;
  };
  return {axis(input[0]), axis(input[1]), holds(Button::Handbrake), holds(Button::Boost),
          holds(Button::Reset)};
}

game::Bytes write_controls(const Controls& controls) {
  const auto axis = [](float value) {
    return static_cast<std::uint8_t>(std::lround(value * kAxisUnits));
  };
  return {axis(controls.throttle), axis(controls.steer),
          static_cast<std::uint8_t>(bit(controls.handbrake, Button::Handbrake) |
                                    bit(controls.boost, Button::Boost) |
                                    bit(controls.reset, Button::Reset))};
}

std::optional<Verb> read_verb(game::ByteView command) {
  if (command.size() != 1) return std::nullopt;
  switch (static_cast<wire::rally::Verb>(command[0])) {
    case wire::rally::Verb::Horn:
      return Verb::horn;
    case wire::rally::Verb::SwitchTeam:
      return Verb::switch_team;
  }
  return std::nullopt;
}

game::Bytes write_setup(const Setup& setup) {
  const Rules& rules = setup.rules;
  flatbuffers::FlatBufferBuilder builder;
  std::vector<wire::rally::Vector> homes;
  if (rules.teams) homes = {to_wire(setup.course.home_of(1)), to_wire(setup.course.home_of(2))};
  const auto car = write_car_spec(builder, rules.tuning);
  return finish(builder,
                wire::rally::CreateSetupDirect(builder, rules.name.c_str(), rules.duration_s,
                                               rules.score_to_win, &homes, kHomeRadiusM, car));
}

game::Bytes write_own_car(const State& state, PlayerId seat, const RadarPicture& radar) {
  const std::optional<CarIndex> own = car_in_seat(state.drivers, seat);
  if (!own) return {};
  std::vector<wire::rally::Blip> flags;
  for (const std::uint32_t index : radar.flags) {
    const Flag& flag = state.flags.list[index];
    flags.emplace_back(flag.at.x, flag.at.z, flag.carrier, flag.carrier_team);
  }
  std::vector<wire::rally::Blip> cars;
  for (const CarIndex car : radar.cars) {
    const physics::Body& body = state.vehicles[car].body;
    cars.emplace_back(body.position.x, body.position.z, body.id, state.drivers[car].team);
  }
  const physics::Body& body = state.vehicles[*own].body;
  const Drivetrain& drivetrain = state.cars[*own].drivetrain;
  const std::array vectors{to_wire(body.position), to_wire(body.velocity), to_wire(body.spin)};
  const auto& [position, velocity, spin] = vectors;
  const wire::rally::Rotation rotation{body.rotation.x, body.rotation.y, body.rotation.z,
                                       body.rotation.w};
  flatbuffers::FlatBufferBuilder builder;
  return finish(builder,
                wire::rally::CreateOwnCarDirect(
                    builder, body.id, &position, &rotation, &velocity, &spin, drivetrain.steer,
                    drivetrain.boost, drivetrain.boosting, state.vehicles[*own].wheels_down,
                    state.drivers[*own].carries_flag, &flags, &cars));
}

}  // namespace redoubt::rally
