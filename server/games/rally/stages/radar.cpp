#include <algorithm>
#include <numeric>

#include "server/games/rally/stages/stages.hpp"

namespace redoubt::rally {
namespace {

constexpr std::size_t kRadarFlags = 8;
constexpr std::size_t kRadarCars = 24;

// The indices of the nearest few, nearest first.
template <class PlaceOf>
void list_nearest(std::vector<std::uint32_t>& nearest, std::size_t count, std::size_t most,
                  Vec3 from, PlaceOf place_of) {
  nearest.resize(count);
  std::iota(nearest.begin(), nearest.end(), 0);
  most = std::min(most, count);
  std::ranges::partial_sort(
      nearest, nearest.begin() + static_cast<std::ptrdiff_t>(most), {},
      [&](std::uint32_t i) { return std::pair(length_squared(flat(place_of(i) - from)), i); });
  nearest.resize(most);
}

}  // namespace

void scan_radar(const Vehicles& vehicles, const Drivers& drivers, const Flags& flags, Radar& radar,
                Fork& fork) {
  std::array<CarIndex, kSeats> seated{};
  std::size_t count = 0;
  for (CarIndex car = 0; car < drivers.size(); ++car) {
    if (drivers[car].seat != kNoPlayer) seated.at(count++) = car;
  }
  fork.each(count, [&](std::size_t i) {
    RadarPicture& picture = radar[drivers[seated[i]].seat];
    const Vec3 from = vehicles[seated[i]].body.position;
    list_nearest(picture.flags, flags.list.size(), kRadarFlags, from,
                 [&](std::uint32_t flag) { return flags.list[flag].at; });
    list_nearest(picture.cars, vehicles.size(), kRadarCars + 1, from,
                 [&](CarIndex car) { return vehicles[car].body.position; });
    std::erase(picture.cars, seated[i]);
  });
}

}  // namespace redoubt::rally
