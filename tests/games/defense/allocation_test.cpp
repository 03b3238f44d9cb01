// A program of its own, since it replaces the global allocator.
#include <gtest/gtest.h>

#include <atomic>
#include <boost/align/aligned_alloc.hpp>
#include <new>

#include "server/bench/scene.hpp"
#include "server/engine/pool.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;

void* allocate(std::size_t bytes, std::size_t alignment) {
  ++allocations;
  void* block = boost::alignment::aligned_alloc(alignment, bytes + 1);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void release(void* block) { boost::alignment::aligned_free(block); }

}  // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}

namespace redoubt::defense {
namespace {

// Buffers keep their memory, so only a tick that sets a new record for one of them allocates. Those
// die out; an allocation for each tick, snapshot, blast, kill or build never would.
TEST(Allocation, ASiegeSettlesIntoTicksThatMakeNone) {
  engine::Pool(1).run([] {
    const auto scene =
        bench::Scene::make({.enemies = 1500, .bodies = 20, .towers = 20, .map = "meadow"}).value();
    ASSERT_GT(allocations, 0) << "the count is not connected";
    const Totals& totals = scene->game().state().totals;
    Totals before;
    std::uint64_t bytes_before = 0;
    for (int stretch = 0; stretch < 100 && allocations > 0; ++stretch) {
      before = totals;
      bytes_before = scene->bytes_published();
      allocations = 0;
      for (Tick tick = 0; tick < to_ticks(5); ++tick) scene->tick(engine::kForkJoin);
    }
    EXPECT_EQ(allocations, 0);
    EXPECT_GT(totals.kills, before.kills);
    EXPECT_GT(totals.blasts, before.blasts);
    EXPECT_GT(totals.tiles_rebuilt, before.tiles_rebuilt);
    EXPECT_GT(scene->bytes_published(), bytes_before);
  });
}

}  // namespace
}  // namespace redoubt::defense
