// Reads a replay, which may be damaged, or still being written. It holds one record at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "server/replay/file.hpp"

namespace redoubt::replay {

struct Reel {
  Tick tick = 0;
  std::uint64_t offset = 0;

  bool operator==(const Reel&) const = default;
};

// The result of scanning the chunks, up to the first bad one.
struct ReplayIndex {
  std::vector<Reel> reels;
  Summary summary;
  Tick to_tick = 0;
  std::uint64_t simulation = 0;  // of the last chunk
  std::uint64_t last_chunk = 0;  // where it begins; 0 if there is none
  std::uint64_t end = 0;         // where the last chunk ends
  store::Ending ending = store::Ending::clean;

  bool operator==(const ReplayIndex&) const = default;
};

// How to rewind a replay to a tick: truncate it to `kept.end` bytes, and append the remnant.
struct Rewind {
  ReplayIndex kept;
  std::optional<Chunk> remnant;
};

class ReplayReader {
 public:
  // Reads only the origin. The stream must outlive the reader; `place` names it in errors.
  [[nodiscard]] static Result<ReplayReader> open(std::istream& stream, std::string place);

  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const store::Origin& origin() const { return origin_; }
  [[nodiscard]] Result<store::Bytes> packed_map();
  // A spectator's Welcome, as a ServerMessage.
  [[nodiscard]] Result<store::Bytes> welcome();
  // Reads only the last chunk, unless that is torn or damaged.
  [[nodiscard]] Result<Summary> summary();

  // Visits the chunks in order, and indexes them until `visit` returns false.
  using Visit = std::function<bool(const Chunk& chunk)>;
  [[nodiscard]] Result<ReplayIndex> scan(const Visit& visit);
  // Given an earlier index of a file that has only grown, it reads just what is new.
  [[nodiscard]] Result<ReplayIndex> index(ReplayIndex earlier = {});
  // Given all the reels of an undamaged file, it reads only the last chunk.
  [[nodiscard]] Result<ReplayIndex> index_with(std::vector<Reel> reels);
  // Returns the reel's framed messages. `number` must be in the index.
  [[nodiscard]] Result<store::Bytes> reel(const ReplayIndex& index, std::size_t number);
  // Given all the reels of an undamaged file, it reads only from the last one before `tick`.
  [[nodiscard]] Result<Rewind> rewind(Tick tick, std::vector<Reel> reels = {});

  // Returns the chunk's framed messages, or nullopt if they are invalid.
  [[nodiscard]] static std::optional<store::Bytes> decompress_messages(const Chunk& chunk);

 private:
  ReplayReader(std::istream& stream, std::string place, store::Origin origin,
               std::uint64_t map_offset);

  [[nodiscard]] store::RecordReader records_from(std::uint64_t offset);
  // Takes the next record, which is a part of the preamble.
  [[nodiscard]] Result<store::Bytes> take(store::RecordReader& records,
                                          const std::string& part) const;
  [[nodiscard]] std::optional<Chunk> chunk_between(std::uint64_t offset, std::uint64_t end);
  // Finds the last chunk from the end. The index has no reels.
  [[nodiscard]] std::optional<ReplayIndex> index_of_last_chunk();
  void extend(ReplayIndex& index, const Visit& visit);

  std::istream* stream_;
  std::string place_;
  store::Origin origin_;
  std::uint64_t map_offset_;
};

}  // namespace redoubt::replay
