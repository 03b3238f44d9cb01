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

// What a pass over the chunks has found, up to the first that is bad.
struct ReplayIndex {
  struct Reel {
    Tick tick = 0;
    std::uint64_t offset = 0;
  };

  std::vector<Reel> reels;
  Summary summary;
  Tick to_tick = 0;
  std::uint64_t simulation = 0;  // of the last chunk
  std::uint64_t last_chunk = 0;  // where it begins; 0 if there is none
  std::uint64_t end = 0;         // and where it ends
  store::Ending ending = store::Ending::clean;
};

// How to take a replay back to a tick: cut it to `kept.end` bytes, and append the remnant.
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
  // A spectator's, as a ServerMessage.
  [[nodiscard]] Result<store::Bytes> welcome();
  // Reads only the last chunk, unless that is torn or damaged.
  [[nodiscard]] Result<Summary> summary();

  // Offers each chunk in order, and indexes those before the first that is declined.
  using Visit = std::function<bool(const Chunk& chunk)>;
  [[nodiscard]] Result<ReplayIndex> scan(const Visit& visit);
  // Given an earlier index of a file that has only grown, it reads just what is new.
  [[nodiscard]] Result<ReplayIndex> index(ReplayIndex earlier = {});
  // Its framed messages. The number must be one of the index's.
  [[nodiscard]] Result<store::Bytes> reel(const ReplayIndex& index, std::size_t number);
  [[nodiscard]] Result<Rewind> rewind(Tick tick);

  // The chunk's framed messages. Nothing if they are unsound.
  [[nodiscard]] static std::optional<store::Bytes> decompress_messages(const Chunk& chunk);

 private:
  ReplayReader(std::istream& stream, std::string place, store::Origin origin,
               std::uint64_t map_offset);

  [[nodiscard]] store::RecordReader records_from(std::uint64_t offset);
  // Takes the next record, which is a part of the preamble.
  [[nodiscard]] Result<store::Bytes> take(store::RecordReader& records,
                                          const std::string& part) const;
  [[nodiscard]] std::optional<Chunk> chunk_between(std::uint64_t offset, std::uint64_t end);
  void extend(ReplayIndex& index, const Visit& visit);

  std::istream* stream_;
  std::string place_;
  store::Origin origin_;
  std::uint64_t map_offset_;
};

}  // namespace redoubt::replay
