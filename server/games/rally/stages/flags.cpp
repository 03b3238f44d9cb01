#include <algorithm>

#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

constexpr int kCandidates = 6;
constexpr float kFairM = 35;
// A new flag keeps away from this many of those that came in the same tick.
constexpr std::size_t kRecentFlags = 32;

// How far a site is from the nearest car, flag or home, up to kFairM. The index lacks `added`.
float room_at(const Setup& setup, const Index& index, std::span<const Flag> added, Vec3 site) {
  float room_m = std::min(index.cars.distance_to_nearest(site, kFairM),
                          index.flags.distance_to_nearest(site, kFairM));
  for (const Flag& flag : added.last(std::min(added.size(), kRecentFlags))) {
    room_m = std::min(room_m, glm::distance(site, flag.at));
  }
  for (const Team team : {1, 2}) {
    if (setup.rules.teams)
      room_m = std::min(room_m, glm::distance(site, setup.course.home_of(team)) / 2);
  }
  return room_m;
}

}  // namespace

// A new flag should be a race, so it goes to the roomiest of a few random sites.
void add_flags(const Setup& setup, const Progress& progress, const Index& index, Flags& flags,
               Ids& ids) {
  std::vector<Tick>& due = flags.replacements_due;
  const auto later = std::ranges::upper_bound(due, progress.tick);
  const std::size_t indexed = flags.list.size();
  for (auto count = later - due.begin(); count > 0; --count) {
    Flag flag{.id = ids.next()};
    Random random(setup.seed, progress.tick, flag.id);
    float most_m = -1;
    for (int i = 0; i < kCandidates && most_m < kFairM; ++i) {
      const Vec3 site = setup.random_site(random);
      const float room_m = room_at(setup, index, std::span(flags.list).subspan(indexed), site);
      if (room_m > most_m) std::tie(flag.at, most_m) = std::tie(site, room_m);
    }
    flags.list.push_back(flag);
  }
  due.erase(due.begin(), later);
}

}  // namespace redoubt::rally
