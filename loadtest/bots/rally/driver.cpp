#include "loadtest/bots/rally/driver.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/quaternion.hpp>

#include "shared/replication/format.hpp"

namespace redoubt::loadtest::rally {
namespace {

constexpr Tick kLeadTicks = 2;
constexpr float kTurningMps = 10;

// It slows down for a target that is not ahead. The server sets it right if it gets stuck.
std::array<std::uint8_t, 3> steer_at(Vec2 way, Vec2 heading, float speed_mps) {
  const bool is_ahead = dot(heading, way) > 0.9F;
  const float rightward = cross(heading, way);
  const float steer = is_ahead ? 2 * rightward : std::copysign(1.0F, rightward);
  const auto axis = [](float value) { return static_cast<std::uint8_t>(std::lround(value * 127)); };
  return {axis(is_ahead || speed_mps < kTurningMps ? 1 : -0.5F), axis(steer), 0};
}

}  // namespace

const wire::rally::Standing* own_standing(const client::World& world) {
  const auto* status = read_table<wire::rally::Status>(world.snapshot_data());
  if (status == nullptr || flatbuffers::VectorLength(status->standings()) == 0) return nullptr;
  const PlayerId seat = world.welcome()->player();
  for (const wire::rally::Standing* standing : *status->standings()) {
    if (seat == kNoPlayer || standing->seat() == seat) return standing;
  }
  return nullptr;
}

Driver::Driver(const client::World& world, const wire::rally::Setup& setup) : world_(world) {
  if (setup.homes() == nullptr) return;
  for (const wire::rally::Vector* home : *setup.homes()) homes_.push_back({home->x(), home->z()});
}

client::Bytes Driver::next_command(const client::World& /*world*/, std::uint32_t sequence) {
  return client::game_command_message(
      sequence, std::array{static_cast<std::uint8_t>(wire::rally::Verb::Horn)});
}

std::vector<client::Bytes> Driver::on_seat_state(const wire::SeatState& state, GameCounts& counts) {
  if (state.data() == nullptr || world_.status().phase != wire::Phase::Running) return {};
  const client::Bytes aligned(state.data()->begin(), state.data()->end());
  const auto* car = read_table<wire::rally::OwnCar>(aligned);
  if (car == nullptr || car->position() == nullptr || car->rotation() == nullptr ||
      car->velocity() == nullptr)
    return {};

  const wire::rally::Rotation& q = *car->rotation();
  const Vec2 heading = direction(flat(Quat{q.w(), q.x(), q.y(), q.z()} * Vec3{0, 0, 1}));
  const Vec2 position{car->position()->x(), car->position()->z()};
  const float speed_mps = std::min(100.0F, length({car->velocity()->x(), car->velocity()->z()}));
  const auto input =
      steer_at(direction(target_of(*car).value_or(position) - position), heading, speed_mps);

  uncounted_m_ += speed_mps * kTickSeconds * replication::kTicksPerSnapshot;
  counts[kMetresDriven.key] += static_cast<std::uint64_t>(uncounted_m_);
  uncounted_m_ -= std::floor(uncounted_m_);
  counts[kInputsSent.key] += replication::kTicksPerSnapshot;
  std::vector<client::Bytes> inputs;
  inputs.reserve(replication::kTicksPerSnapshot);
  for (Tick i = 0; i < replication::kTicksPerSnapshot; ++i) {
    inputs.push_back(client::input_message(state.tick() + kLeadTicks + i, input));
  }
  return inputs;
}

std::optional<Vec2> Driver::target_of(const wire::rally::OwnCar& car) const {
  const wire::rally::Standing* standing = own_standing(world_);
  const std::size_t team = standing != nullptr ? standing->team() : 0;
  if (car.carrying() && team >= 1 && team <= homes_.size()) return homes_[team - 1];
  if (car.flags() == nullptr) return std::nullopt;
  for (const wire::rally::Blip* flag : *car.flags()) {
    if (flag->car() == kNoEntity || flag->team() != team) return Vec2{flag->x(), flag->z()};
  }
  return std::nullopt;
}

}  // namespace redoubt::loadtest::rally
