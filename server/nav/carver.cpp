#include "server/nav/carver.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "server/nav/links.hpp"

namespace redoubt::nav {
namespace {

void sort_and_drop_repeats(std::vector<PartitionId>& ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

}  // namespace

Carver::Carver(std::shared_ptr<const Bake> bake, Cut cut)
    : bake_(std::move(bake)), cut_(cut), mesh_(bake_->mesh), own_(mesh_.grid().count()) {}

void Carver::carve(std::span<const Obstacle> wanted, Fork& fork) {
  find_changed_tiles(obstacles_, wanted, rebuilt_);
  if (rebuilt_.empty()) return;
  ++version_;
  obstacles_.assign(wanted.begin(), wanted.end());
  find_tiles_to_relink();

  drafts_.resize(relinked_.size());
  std::ranges::generate(drafts_, [this] { return spare_tile(); });
  fork.each(relinked_.size(), [&](std::size_t i) {
    const PartitionId id = relinked_[i];
    if (std::ranges::binary_search(rebuilt_, id)) {
      drafts_[i]->layers = mesh_.tile(id).layers;
      cut_polygons(*drafts_[i], obstacles_, bake_->agent, cut_);
    } else {
      *drafts_[i] = mesh_.tile(id);
    }
  });

  for (std::size_t i = 0; i < relinked_.size(); ++i) {
    std::shared_ptr<Tile>& own = own_[relinked_[i]];
    if (own) retired_.push_back(std::move(own));
    own = std::move(drafts_[i]);
    mesh_.set_tile(relinked_[i], own);
  }
  mesh_.renumber();
  fork.each(relinked_.size(),
            [&](std::size_t i) { link_tile(mesh_, relinked_[i], *own_[relinked_[i]]); });
}

void Carver::find_changed_tiles(std::span<const Obstacle> before, std::span<const Obstacle> after,
                                std::vector<PartitionId>& tiles) const {
  tiles.clear();
  const auto changed = [&](const Obstacle& obstacle) {
    for_each_tile_of(obstacle, [&](PartitionId id) { tiles.push_back(id); });
  };
  auto old = before.begin();
  for (const Obstacle& obstacle : after) {
    while (old != before.end() && old->id <= obstacle.id && *old != obstacle) changed(*old++);
    if (old != before.end() && old->id == obstacle.id) {
      ++old;
    } else {
      changed(obstacle);
    }
  }
  std::for_each(old, before.end(), changed);
  sort_and_drop_repeats(tiles);
}

void Carver::find_tiles_to_relink() {
  const PartitionGrid& grid = mesh_.grid();
  relinked_.clear();
  for (const PartitionId id : rebuilt_) {
    grid.for_each_around(id, [&](PartitionId other) {
      const bool diagonal =
          grid.row_of(other) != grid.row_of(id) && grid.column_of(other) != grid.column_of(id);
      if (!diagonal) relinked_.push_back(other);
    });
  }
  sort_and_drop_repeats(relinked_);
}

std::shared_ptr<Tile> Carver::spare_tile() {
  const auto unused =
      std::ranges::find_if(retired_, [](const auto& tile) { return tile.use_count() == 1; });
  if (unused == retired_.end()) return std::make_shared<Tile>();
  std::atomic_thread_fence(std::memory_order_acquire);  // its last reader may be another thread
  std::swap(*unused, retired_.back());
  std::shared_ptr<Tile> tile = std::move(retired_.back());
  retired_.pop_back();
  return tile;
}

}  // namespace redoubt::nav
