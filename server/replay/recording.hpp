// One match's way from its buffer to the store: opens its replay, and holds what is not yet stored.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/game/game.hpp"
#include "server/replay/buffer.hpp"
#include "server/replay/replay_store.hpp"
#include "server/store/packed_map.hpp"

namespace redoubt::replay {

// Any thread may use the buffer, and the match calls describe(). The rest is for one at a time.
class Recording {
 public:
  // Above this, more waits in the buffer, which has limits of its own.
  static constexpr std::size_t kMaxUnsentBytes = std::size_t{4} << 20U;

  Recording(store::Origin origin, std::shared_ptr<const store::PackedMap> map,
            std::optional<Tick> recovered_from, std::int64_t epoch,
            std::function<void()> request_flush);

  [[nodiscard]] const std::string& id() const { return origin_.match_id; }
  [[nodiscard]] const std::shared_ptr<ReplayBuffer>& buffer() const { return buffer_; }
  // Called before the buffer has anything to collect.
  void describe(const game::Game& game);

  // A recovered match's replay must be open before collect(), and a new one's before it is written.
  [[nodiscard]] bool must_open() const;
  // Claims the replay, and rewinds it to the tick that was recovered. Returns the bytes that this
  // freed. After `unavailable` it may be called again.
  [[nodiscard]] StoreResult<std::uint64_t> open(ReplayStore& store);
  // Moves the buffer's chunks to unsent(). Stops if the replay would outgrow `max_bytes`.
  void collect(std::uint64_t max_bytes);
  [[nodiscard]] const ReplayWrite& unsent() const { return unsent_; }
  void mark_sent();

  // Collects no more, and drops what is unsent.
  void abandon(StoreError why);
  // Nothing is unsent, and nothing more will come.
  [[nodiscard]] bool is_done() const { return has_ended_ && unsent_.bytes.empty(); }
  // Why it ended early, if it did.
  [[nodiscard]] const std::optional<StoreError>& failure() const { return failure_; }
  void release(ReplayStore& store) const;

 private:
  [[nodiscard]] StoreResult<std::uint64_t> rewind(ReplayStore& store, StoredReplay& stored,
                                                  Tick tick);
  void end(std::optional<StoreError> failure);

  const store::Origin origin_;
  const std::shared_ptr<const store::PackedMap> map_;
  const std::optional<Tick> recovered_from_;
  const std::shared_ptr<ReplayBuffer> buffer_;
  stream::SplitMessage welcome_;
  std::uint64_t simulation_ = 0;

  ReplayWrite unsent_;
  bool is_open_ = false;
  bool has_ended_ = false;
  std::optional<StoreError> failure_;
};

}  // namespace redoubt::replay
