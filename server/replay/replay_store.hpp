// Where replays are kept: in a folder, or in a cluster's database. Both hold the same bytes.
#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/replay/reader.hpp"

namespace redoubt::replay {

inline constexpr std::size_t kMaxListed = 100;

using Ids = std::set<std::string>;

struct StoreError {
  enum class Kind : std::uint8_t {
    failed,       // for good: the replay is damaged, or the disk is full
    unavailable,  // for now, and a write may have taken effect all the same
    missing,
    superseded,  // a later writer has claimed the replay
  };

  Kind kind = Kind::failed;
  Error error;
};

template <class T = void>
using StoreResult = tl::expected<T, StoreError>;

[[nodiscard]] inline tl::unexpected<StoreError> store_error(StoreError::Kind kind, Error error) {
  return tl::unexpected<StoreError>({kind, std::move(error)});
}

// Orders the writers of one replay.
struct Fence {
  std::int64_t epoch = 0;    // of the match's owner
  std::int64_t attempt = 0;  // rises each time that owner opens a replay

  auto operator<=>(const Fence&) const = default;
};

struct ListEntry {
  ListEntry() = default;
  ListEntry(const std::string& id, store::Origin full_origin, Summary so_far = {})
      : origin(std::move(full_origin)), summary(std::move(so_far)) {
    origin.match_id = id;  // even if the operator has renamed the file
    origin.rules = {{origin.rules.front().name}};
  }

  [[nodiscard]] bool is_listed() const {
    return !origin.is_private && summary.first_tick && summary.start_tick;
  }

  store::Origin origin;  // without the text of its rules
  Summary summary;
  bool is_recording = false;
};

// Bytes for the end of a replay.
struct ReplayWrite {
  ListEntry entry;  // of the replay with these bytes
  Fence fence;
  std::uint64_t position = 0;
  store::Bytes bytes;
  std::vector<Reel> reels;  // that begin in `bytes`

  [[nodiscard]] const std::string& id() const { return entry.origin.match_id; }
  [[nodiscard]] std::uint64_t end() const { return position + bytes.size(); }
};

// A replay that is open for reading. It must not outlive its store.
class StoredReplay {
 public:
  struct Facts {
    std::uint64_t bytes = 0;
    bool is_recording = false;
    std::vector<Reel> reels;  // empty unless the store keeps an index
  };

  explicit StoredReplay(Facts facts) : facts_(std::move(facts)) {}
  StoredReplay(const StoredReplay&) = delete;
  StoredReplay& operator=(const StoredReplay&) = delete;
  virtual ~StoredReplay() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }

  // Returns the Result of `use(std::istream&)`, unless the store has cut the stream short.
  template <class Use, class T = typename std::invoke_result_t<Use, std::istream&>::value_type>
  [[nodiscard]] StoreResult<T> with_stream(Use use) {
    Result<T> result = use(stream());
    if (std::optional<Error> why = interruption()) {
      return store_error(StoreError::Kind::unavailable, std::move(*why));
    }
    return std::move(result).map_error(
        [](Error error) { return StoreError{StoreError::Kind::failed, std::move(error)}; });
  }

 private:
  [[nodiscard]] virtual std::istream& stream() = 0;
  [[nodiscard]] virtual std::optional<Error> interruption() const = 0;

  Facts facts_;
};

struct Retention {
  std::uint64_t max_bytes = 0;
  std::size_t max_replays = 0;
  std::chrono::seconds max_age{};  // since the last write
  Ids kept_longest;                // these make room only once all others have
};

struct StoreUsage {
  std::uint64_t bytes = 0;
  // False if more may be deleted: it was another server's turn, or there was too much for one.
  bool is_swept = true;
};

// Thread-safe. Every id must be a valid match id.
class ReplayStore {
 public:
  ReplayStore() = default;
  ReplayStore(const ReplayStore&) = delete;
  ReplayStore& operator=(const ReplayStore&) = delete;
  virtual ~ReplayStore() = default;

  // From now on only this fence may write the replay, which need not exist. It fails if a higher
  // one has claimed it.
  [[nodiscard]] virtual StoreResult<> claim(const std::string& id, Fence fence) = 0;
  // Truncates the replay to the write's position, and then appends the write.
  [[nodiscard]] virtual StoreResult<> rewind(const ReplayWrite& write) = 0;
  // Appends all of each write or none of it, and returns a result for each. They are for different
  // replays. A write that was `unavailable` may be repeated, and may have grown meanwhile.
  [[nodiscard]] virtual std::vector<StoreResult<>> append(
      std::span<const ReplayWrite* const> writes) = 0;
  // Ends a claim. With `has_stopped` the replay no longer counts as being recorded, even though its
  // match may go on.
  virtual void release(const std::string& id, Fence fence, bool has_stopped) = 0;
  // Deletes the oldest replays that are not being recorded until the rest fit.
  [[nodiscard]] virtual StoreResult<StoreUsage> sweep(const Retention& retention) = 0;

  [[nodiscard]] virtual StoreResult<std::unique_ptr<StoredReplay>> read(const std::string& id) = 0;
  // Those of the ids that have a replay.
  [[nodiscard]] virtual StoreResult<Ids> find_stored(const Ids& ids) = 0;
  // The newest kMaxListed of the replays that are listed, newest first.
  [[nodiscard]] virtual StoreResult<std::vector<ListEntry>> list() = 0;
};

[[nodiscard]] inline tl::unexpected<StoreError> missing_replay(const std::string& id) {
  return store_error(StoreError::Kind::missing,
                     {"replay " + id, "there is no such replay", "it may have expired"});
}

[[nodiscard]] inline tl::unexpected<StoreError> superseded_replay(const std::string& id) {
  return store_error(StoreError::Kind::superseded,
                     {"replay " + id, "a later owner of the match has taken it over"});
}

}  // namespace redoubt::replay
