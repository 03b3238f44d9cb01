// The contact impulses of one step, used to warm-start the next. They are the only state that the
// simulation keeps outside the plain data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/core/ids.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::physics {

// Two bodies, or a body and the scenery, which is kNoEntity.
constexpr std::uint64_t key_of(EntityId mover, EntityId other) {
  return (std::uint64_t{mover} << 32U) | other;
}

struct Impulse {
  Vec3 arm;  // from the mover's centre to the contact
  Vec3 normal;
  float newton_seconds;
};

class Impulses {
 public:
  void clear() {
    runs_.clear();
    impulses_.clear();
  }

  // Those of one key must be added together.
  void add(std::uint64_t key, const Impulse& impulse) {
    if (runs_.empty() || runs_.back().key != key) {
      runs_.push_back({key, static_cast<std::uint32_t>(impulses_.size()), 0});
    }
    ++runs_.back().count;
    impulses_.push_back(impulse);
  }

  // Call it between adding and finding.
  void sort() { std::ranges::sort(runs_, {}, &Run::key); }

  [[nodiscard]] std::span<const Impulse> find(std::uint64_t key) const {
    const auto run = std::ranges::lower_bound(runs_, key, {}, &Run::key);
    if (run == runs_.end() || run->key != key) return {};
    return std::span(impulses_).subspan(run->first, run->count);
  }

 private:
  struct Run {
    std::uint64_t key;
    std::uint32_t first;
    std::uint32_t count;
  };

  std::vector<Run> runs_;
  std::vector<Impulse> impulses_;
};

}  // namespace redoubt::physics
