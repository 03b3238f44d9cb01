// A bot that drives straight at the nearest flag on its radar, with an Input for every tick.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "loadtest/bots/bot.hpp"
#include "protocol/rally_generated.h"

namespace redoubt::loadtest::rally {

inline constexpr GameCounter kInputsSent{"inputs_sent", "Inputs that drivers sent."};
inline constexpr GameCounter kMetresDriven{"metres_driven"};

// Null unless the bytes are such a table. They must be aligned for one.
template <class Table>
[[nodiscard]] const Table* read_table(std::span<const std::uint8_t> bytes) {
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  return !bytes.empty() && verifier.VerifyBuffer<Table>(nullptr)
             ? flatbuffers::GetRoot<Table>(bytes.data())
             : nullptr;
}

// That of the client's seat, or for a spectator the leader's. Null if there is none.
[[nodiscard]] const wire::rally::Standing* own_standing(const client::World& world);

class Driver final : public Bot {
 public:
  // The world must outlive the driver.
  Driver(const client::World& world, const wire::rally::Setup& setup);

  // It sounds the horn.
  client::Bytes next_command(const client::World& world, std::uint32_t sequence) override;
  void on_answer(const wire::Answer& /*answer*/, GameCounts& /*counts*/) override {}
  std::vector<client::Bytes> on_seat_state(const wire::SeatState& state,
                                           GameCounts& counts) override;

 private:
  [[nodiscard]] std::optional<Vec2> target_of(const wire::rally::OwnCar& car) const;

  const client::World& world_;
  std::vector<Vec2> homes_;
  float uncounted_m_ = 0;
};

}  // namespace redoubt::loadtest::rally
