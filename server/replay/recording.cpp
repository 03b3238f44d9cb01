#include "server/replay/recording.hpp"

#include <fmt/format.h>

#include <atomic>
#include <utility>

#include "server/store/compression.hpp"
#include "server/stream/welcome.hpp"

namespace redoubt::replay {
namespace {

// A statement that timed out may still run, so each attempt to open a replay fences off the last.
std::int64_t next_attempt() {
  static std::atomic<std::int64_t> attempts = 0;
  return ++attempts;
}

void add_chunk(ReplayWrite& write, const Chunk& chunk) {
  if (chunk.reel_tick) write.reels.push_back({*chunk.reel_tick, write.end()});
  append_chunk(write.bytes, chunk);
  write.entry.summary = chunk.summary;
}

}  // namespace

Recording::Recording(store::Origin origin, std::shared_ptr<const store::PackedMap> map,
                     std::optional<Tick> recovered_from, std::int64_t epoch,
                     std::function<void()> request_flush)
    : origin_(std::move(origin)),
      map_(std::move(map)),
      recovered_from_(recovered_from),
      buffer_(std::make_shared<ReplayBuffer>(recovered_from.value_or(0), std::move(request_flush))),
      unsent_{ListEntry(origin_.match_id, origin_), {.epoch = epoch}} {}

void Recording::describe(const game::Game& game) {
  welcome_ = game.welcome({.match_id = id()});
  simulation_ = game.type().simulation_version();
}

bool Recording::must_open() const {
  return !is_open_ && !is_done() && (recovered_from_ || !unsent_.bytes.empty());
}

StoreResult<std::uint64_t> Recording::open(ReplayStore& store) {
  unsent_.fence.attempt = next_attempt();
  const StoreResult<std::unique_ptr<StoredReplay>> stored =
      store.claim(id(), unsent_.fence).and_then([&] { return store.read(id()); });
  if (!stored && stored.error().kind != StoreError::Kind::missing) {
    return tl::unexpected(stored.error());
  }
  StoreResult<std::uint64_t> freed = 0;
  if (stored && (*stored)->facts().bytes > 0) {
    freed = recovered_from_ ? rewind(store, **stored, *recovered_from_)
                            : store_error(StoreError::Kind::failed,
                                          {"replay " + id(), "an earlier match had the same id"});
  }
  is_open_ = freed.has_value();
  return freed;
}

StoreResult<std::uint64_t> Recording::rewind(ReplayStore& store, StoredReplay& stored, Tick tick) {
  const StoreResult<Rewind> found = stored.with_stream([&](std::istream& stream) {
    return ReplayReader::open(stream, "replay " + id()).and_then([&](ReplayReader reader) {
      return reader.rewind(tick, stored.facts().reels);
    });
  });
  if (!found) return tl::unexpected(found.error());
  const auto& [kept, remnant] = *found;
  if (kept.summary.closed) {
    end(std::nullopt);
    return 0;
  }

  ReplayWrite write{ListEntry(id(), origin_, kept.summary), unsent_.fence, kept.end};
  if (remnant) add_chunk(write, *remnant);
  if (const StoreResult<> done = store.rewind(write); !done) return tl::unexpected(done.error());
  const std::vector<Reel>& reels = write.reels.empty() ? kept.reels : write.reels;
  buffer_->continue_from(write.entry.summary,
                         reels.empty() ? std::nullopt : std::optional(reels.back().tick));
  unsent_.position = write.end();
  return stored.facts().bytes - std::min(stored.facts().bytes, write.end());
}

void Recording::collect(std::uint64_t max_bytes) {
  if (has_ended_ || (recovered_from_ && !is_open_) || unsent_.bytes.size() > kMaxUnsentBytes)
    return;
  const auto stop = [&](std::string cause) {
    end(StoreError{StoreError::Kind::failed, {"replay " + id(), std::move(cause)}});
  };
  auto [chunks, state] = buffer_->collect();
  ReplayWrite more{.position = unsent_.end()};
  if (!chunks.empty() && more.position == 0) {
    more.bytes = replay_preamble(origin_, map_->bytes, *welcome_.joined());
  }
  for (auto& [chunk, messages] : chunks) {
    chunk.simulation = simulation_;
    if (!messages.empty()) chunk.messages = store::compress(messages, store::Effort::low);
    add_chunk(more, chunk);
  }
  if (more.end() > max_bytes) {
    return stop(fmt::format("a replay may have at most {} bytes", max_bytes));
  }

  unsent_.bytes.insert(unsent_.bytes.end(), more.bytes.begin(), more.bytes.end());
  unsent_.reels.insert(unsent_.reels.end(), more.reels.begin(), more.reels.end());
  if (!chunks.empty()) unsent_.entry.summary = std::move(more.entry.summary);
  if (state == ReplayBuffer::State::overflowed) stop("it cannot be stored fast enough");
  if (state == ReplayBuffer::State::ended) end(std::nullopt);
}

void Recording::mark_sent() {
  unsent_.position = unsent_.end();
  unsent_.bytes = store::Bytes();  // frees them
  unsent_.reels.clear();
}

void Recording::abandon(StoreError why) {
  end(std::move(why));
  unsent_.bytes.clear();
}

void Recording::release(ReplayStore& store) const {
  if (unsent_.fence.attempt == 0) return;  // it never made a claim
  store.release(id(), unsent_.fence, failure_ && failure_->kind == StoreError::Kind::failed);
}

void Recording::end(std::optional<StoreError> failure) {
  buffer_->end(/*for_good=*/false);
  has_ended_ = true;
  failure_ = std::move(failure);
}

}  // namespace redoubt::replay
