// The replay file format: a preamble, then chunks of about a second. A reel is a run of chunks that
// can be played without those before it. See docs/replays.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/store/origin.hpp"
#include "server/store/records.hpp"
#include "server/store/step.hpp"

namespace redoubt::replay {

inline constexpr store::Format kReplayFormat{"replay", "RDRP", 2};
inline constexpr Tick kMaxReplayTicks = 24 * 60 * 60 * kTicksPerSecond;
inline constexpr Tick kMaxTicksBetweenHashes = 60 * kTicksPerSecond;
inline constexpr std::size_t kMaxReelBytes = std::size_t{32} << 20U;  // uncompressed

enum class Outcome : std::uint8_t { unfinished, won, lost };

// The replay so far. Every chunk has one, so the end of a file describes the whole.
struct Summary {
  std::vector<std::string> players;  // in the order of joining
  Outcome outcome = Outcome::unfinished;
  std::optional<Tick> first_tick;  // of the first snapshot
  Tick last_tick = 0;              // of the last snapshot
  std::optional<Tick> start_tick;  // when the lobby ended
  bool closed = false;             // nothing more will be added

  void add_snapshot(Tick tick);
  // The tick at which playback should begin.
  [[nodiscard]] Tick opening_tick() const;

  bool operator==(const Summary&) const = default;
};

struct Chunk {
  std::uint64_t simulation = 0;
  Tick from_tick = 0;
  Tick to_tick = 0;
  std::vector<store::Step> steps;  // in order, and before `to_tick`
  bool steps_known = true;         // false if one had a command of a later release
  store::Bytes messages;           // framed messages, compressed; empty if there are none
  std::optional<Tick> reel_tick;   // if it opens a reel
  Summary summary;
  std::optional<std::uint64_t> final_hash;  // of the state at `to_tick`, if recording stopped
};

[[nodiscard]] store::Bytes pack_summary(const Summary& summary);
// Returns nullopt if the bytes are invalid.
[[nodiscard]] std::optional<Summary> unpack_summary(store::ByteView bytes);

// Appends a length-prefixed ServerMessage, padded to eight bytes.
void frame_message(store::Bytes& framed, store::ByteView message);
// Returns nullopt unless all are complete, valid ServerMessages.
[[nodiscard]] std::optional<std::vector<store::ByteView>> split_messages(store::ByteView framed);
// The message must be valid. Returns null if it is not a Snapshot.
[[nodiscard]] const wire::Snapshot* as_snapshot(store::ByteView message);

[[nodiscard]] store::Bytes replay_preamble(const store::Origin& origin, store::ByteView packed_map,
                                           store::ByteView welcome);

// A chunk's record ends with its own size in this type, so the last can be found from the end.
using ChunkSize = std::uint32_t;
void append_chunk(store::Bytes& file, const Chunk& chunk);
// Returns nullopt if the record's payload is invalid.
[[nodiscard]] std::optional<Chunk> unpack_chunk(store::ByteView payload);

}  // namespace redoubt::replay
