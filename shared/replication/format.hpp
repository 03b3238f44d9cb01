// The numbers and units of the region byte format, which docs/protocol.md specifies. Released
// clients depend on every one of them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "shared/core/grid.hpp"

namespace redoubt::replication {

inline constexpr Tick kTicksPerSnapshot = 2;
// A beat is a snapshot on which the slow streams advance too. Clients change streams only then.
inline constexpr Tick kTicksPerBeat = 6;

// How closely a client follows a region.
enum class Rate : std::uint8_t { none, density, slow, fast };

enum class RecordType : std::uint8_t { follow, grounded, elevated, bodies, density, events, flow };

// A table's rows have so many predicted numbers.
inline constexpr std::size_t kGroundedChannels = 2;  // x, z
inline constexpr std::size_t kElevatedChannels = 3;  // x, z, y
inline constexpr std::size_t kBodyChannels = 7;      // x, z, y, and a quaternion's x, y, z, w
inline constexpr std::size_t kDensitySide = 4;
inline constexpr std::size_t kDensityChannels = kDensitySide * kDensitySide;

inline constexpr std::size_t kMaxTableRows = 65'536;
inline constexpr std::size_t kMaxClientRows = 2'097'152;
inline constexpr std::size_t kMaxRecordEvents = 256;
inline constexpr std::size_t kMaxEventFields = 32;

inline constexpr float kUnitsPerMetre = 32;
inline constexpr float kUnitsPerRotation = 512;

// The Exp-Golomb order of each kind of field.
inline constexpr int kCountOrder = 0;
inline constexpr int kGapOrder = 2;
inline constexpr int kLookOrder = 8;
inline constexpr int kValueOrder = 10;
inline constexpr int kStepOrder = 2;
inline constexpr int kSourceOrder = 16;
inline constexpr int kFieldOrder = 8;
// The width of a field that gives the order of others.
inline constexpr int kOrderBits = 5;

inline Vec2 centre_of_region(PartitionGrid grid, PartitionId region) {
  return grid.corner_of(region) + Vec2{kPartitionM / 2, kPartitionM / 2};
}

// The nearest whole unit. The limit keeps every difference of differences within 32 bits, and
// catches NaN.
inline std::int32_t quantise(float units) {
  constexpr float kLimit = 0x1p20F;
  return static_cast<std::int32_t>(std::lrint(std::min(kLimit, std::max(-kLimit, units))));
}

inline std::int32_t to_units(float metres) { return quantise(metres * kUnitsPerMetre); }
inline float to_metres(std::int32_t units) { return static_cast<float>(units) / kUnitsPerMetre; }

// Out of 255, and zero only for the dead.
inline std::uint8_t health_byte(float share) {
  return static_cast<std::uint8_t>(share > 0 ? std::max(1, quantise(std::min(share, 1.0F) * 255))
                                             : 0);
}

// What seldom changes about a row, in one number.
struct Look {
  std::uint8_t health = 0;
  KindId kind = 0;
  std::uint8_t role = 0;

  [[nodiscard]] std::uint32_t packed() const {
    return health | (std::uint32_t{kind} << 8U) | (std::uint32_t{role} << 16U);
  }

  static Look unpack(std::uint32_t look) {
    return {static_cast<std::uint8_t>(look), static_cast<KindId>(look >> 8U),
            static_cast<std::uint8_t>(look >> 16U)};
  }
};

// One entity at one tick. Its x and z count from the centre of its region.
template <std::size_t Channels>
struct Sample {
  EntityId id = kNoEntity;
  std::uint32_t look = 0;
  std::array<std::int32_t, Channels> value{};

  bool operator==(const Sample&) const = default;
};

// One entity as both ends of a stream remember it. Each value is predicted to repeat its last step.
template <std::size_t Channels>
struct Row : Sample<Channels> {
  std::array<std::int32_t, Channels> step{};

  bool operator==(const Row&) const = default;
};

// The sum of a hash of each row, so that the processor can work on several rows at once.
class Checksum {
 public:
  static constexpr int kBits = 16;

  static constexpr std::uint32_t fold(std::uint32_t hash, std::uint32_t word) {
    return (std::rotl(hash, 13) ^ word) * 0x9E3779B1U;
  }

  void add(std::uint32_t hash) { sum_ += hash; }

  template <std::size_t Channels>
  void add(const Row<Channels>& row) {
    std::uint32_t hash = fold(fold(0, row.id), row.look);
    for (std::size_t c = 0; c < Channels; ++c) {
      hash = fold(hash, static_cast<std::uint32_t>(row.value[c]) +
                            (static_cast<std::uint32_t>(row.step[c]) << 16U));
    }
    add(hash);
  }

  [[nodiscard]] std::uint32_t value() const { return sum_ >> (32 - kBits); }

 private:
  std::uint32_t sum_ = 0;
};

}  // namespace redoubt::replication
