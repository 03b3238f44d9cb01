// What is stored of one match, wherever that is. docs/storage.md describes the parts.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "server/store/match_files.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::store {

struct Part {
  enum class Kind : std::uint8_t { origin, map, journal, checkpoint };

  Kind kind = Kind::origin;
  std::uint64_t number = 0;  // a map's digest, or else a tick

  [[nodiscard]] static Part origin() { return {}; }
  [[nodiscard]] static Part map(std::uint64_t digest) { return {Kind::map, digest}; }
  [[nodiscard]] static Part journal(Tick start) { return {Kind::journal, start}; }
  [[nodiscard]] static Part checkpoint(Tick tick) { return {Kind::checkpoint, tick}; }

  // "origin", "0000000900.journal"
  [[nodiscard]] std::string name() const;

  bool operator==(const Part&) const = default;
};

// Whether this server may run the match. Outside a cluster it always may.
enum class Ownership : std::uint8_t {
  held,
  lapsed,   // the server has no lease for now, so another may have taken the match
  leaving,  // it should be checkpointed and let go
  lost,     // nothing more can be stored
};

// Thread-safe. Calls that return a Result may wait for the disk or the network.
class MatchStore {
 public:
  struct Contents {
    // Their ticks, ascending.
    std::vector<Tick> journals;
    std::vector<Tick> checkpoints;
    std::uintmax_t bytes = 0;
  };

  virtual ~MatchStore() = default;

  [[nodiscard]] virtual const std::string& match_id() const = 0;
  // Higher for each later owner.
  [[nodiscard]] virtual std::int64_t epoch() const { return 0; }
  [[nodiscard]] virtual Ownership ownership(Clock::time_point /*now*/) const {
    return Ownership::held;
  }
  // Names the part in errors.
  [[nodiscard]] virtual std::string place(Part part) const = 0;
  // For a CrashScope.
  [[nodiscard]] virtual std::string crash_mark() const = 0;
  // How many consecutive owners crashed in this match's code. Call it once for each recovery.
  [[nodiscard]] virtual int count_crashes() const = 0;

  [[nodiscard]] virtual Result<Contents> contents() const = 0;
  [[nodiscard]] virtual Result<Bytes> read(Part part) const = 0;
  [[nodiscard]] Result<Origin> read_origin() const;
  [[nodiscard]] Result<PackedMap> read_map(std::uint64_t digest) const;
  [[nodiscard]] Result<Checkpoint> read_checkpoint(Tick tick) const;

  // Then removes the journals and checkpoints from before `keep_from`.
  [[nodiscard]] virtual Result<> write_checkpoint(Tick tick, const Bytes& file,
                                                  Tick keep_from) const = 0;
  // Takes the parts out of the match. One whose copy was not kept is preserved some other way.
  virtual void discard(std::span<const Part> parts, bool preserves) const = 0;
  // These two put parts, or the whole match, where the operator finds them, and name that place.
  [[nodiscard]] virtual Result<std::string> keep_copies(std::span<const Part> parts) const = 0;
  [[nodiscard]] virtual Result<std::string> set_aside() const = 0;
  [[nodiscard]] virtual Result<> remove() const = 0;

 protected:
  MatchStore() = default;
  MatchStore(const MatchStore&) = default;
  MatchStore& operator=(const MatchStore&) = default;
};

}  // namespace redoubt::store
