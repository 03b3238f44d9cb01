// Reads a store's replays for playback.
#pragma once

#include <list>
#include <string>

#include "server/replay/replay_store.hpp"

namespace redoubt::replay {

// It is for one thread. An error that is not `unavailable` names the id, and never a path.
class Library {
 public:
  struct Description {
    store::Origin origin;
    ReplayIndex index;
    bool is_recording = false;
  };

  explicit Library(ReplayStore& store) : store_(store) {}

  [[nodiscard]] StoreResult<std::vector<ListEntry>> list() { return store_.list(); }
  // Each id must be a valid match id.
  [[nodiscard]] StoreResult<Description> describe(const std::string& id);
  [[nodiscard]] StoreResult<store::Bytes> welcome(const std::string& id);
  // Empty if there is no such reel.
  [[nodiscard]] StoreResult<store::Bytes> reel(const std::string& id, std::size_t number);

 private:
  struct Indexed {
    std::string id;
    ReplayIndex index;
  };

  template <class T, class Read>
  [[nodiscard]] StoreResult<T> with_reader(const std::string& id, Read read);
  [[nodiscard]] Result<ReplayIndex> index_of(const std::string& id, ReplayReader& reader,
                                             const StoredReplay::Facts& facts);

  ReplayStore& store_;
  std::list<Indexed> indexes_;  // for a store that keeps none; the last used comes first
};

}  // namespace redoubt::replay
