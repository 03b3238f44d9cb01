// Everything here is in whole metres, so that no floating-point library can change a map.
#include "server/daily/candidate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "shared/core/random.hpp"

namespace redoubt::daily {
namespace {

struct Theme {
  std::string_view name;
  std::string_view country;
  std::array<std::string_view, 4> props;
};

constexpr std::array<Theme, 4> kThemes{
    {{"grass", "green hills", {"tree", "tree", "pine", "bush"}},
     {"desert", "the dunes", {"cactus", "cactus", "rock", "bush"}},
     {"snow", "the snow", {"pine", "pine", "pine", "rock"}},
     {"ash", "a burnt land", {"dead_tree", "dead_tree", "rock", "rock"}}}};

// The cosines of twelve directions, in thousandths.
constexpr std::array kCosines{1000, 866, 500, 0, -500, -866, -1000, -866, -500, 0, 500, 866};
constexpr int kSpawnInsetM = 12;
constexpr int kGateM = 10;  // wide enough for any vehicle

struct Spot {
  int x = 0;
  int z = 0;
};

bool is_within(Spot a, Spot b, int distance_m) {
  return ((a.x - b.x) * (a.x - b.x)) + ((a.z - b.z) * (a.z - b.z)) < distance_m * distance_m;
}

int on_grid(int metres) { return metres / 2 * 2; }

// Writes one map. No expression draws twice, since C++ leaves the order of operands open.
class MapWriter {
 public:
  MapWriter(Random random, const Theme& theme) : random_(random), theme_(theme) {}

  std::string write(int enemy_health_percent) {
    size_.x = 8 * between(20, 25);
    size_.z = 8 * between(18, 22);
    relief_m_ = between(3, 10);
    const std::string_view attack = place_base_and_spawns();
    const bool is_fort = between(0, 2) > 0;
    line("version = 1");
    line("description = \"{} in {}, attacked {}.\"", is_fort ? "A ruined fort" : "An open camp",
         theme_.country, attack);
    line("theme = \"{}\"", theme_.name);
    line("enemy_health = {}e-2", enemy_health_percent);
    line("[generator]\nsize_m = [{}, {}]\nrelief_m = {}", size_.x, size_.z, relief_m_);
    line("feature_m = {}", between(44, 68));
    line("seed = {}", between(1, 1'000'000'000));
    line("[base]\nat = [{}, {}]", base_.x, base_.z);
    for (const Spot spawn : spawns_) write_spawn(spawn);
    if (is_fort) write_fort();
    write_hills(between(1, 3));
    write_rocks(between(7, 11) + (is_fort ? 0 : 4));
    write_groves(between(10, 14));
    return std::move(text_);
  }

 private:
  struct Clearing {
    Spot centre;
    int radius_m = 0;
  };

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  // Both ends are included.
  int between(int low, int high) {
    return low + static_cast<int>(random_.below(static_cast<std::uint32_t>(high - low + 1)));
  }

  // `percent` of the way from the centre to the ellipse on which the spawns lie.
  [[nodiscard]] Spot towards(int direction, int percent) const {
    const auto along = [&](int side_m, int turn) {
      const int cosine = kCosines.at(static_cast<std::size_t>(direction + turn) % kCosines.size());
      return on_grid((side_m / 2) + (((side_m / 2) - kSpawnInsetM) * cosine * percent / 100'000));
    };
    return {along(size_.x, 0), along(size_.z, 9)};
  }

  // Returns the words for the layout.
  std::string_view place_base_and_spawns() {
    struct Layout {
      int base_percent;  // away from the first direction
      std::vector<int> turns;
      std::string_view words;
    };
    const std::array<Layout, 4> layouts{{{0, {0, 4, 8}, "from three sides"},
                                         {0, {0, 6}, "from opposite sides"},
                                         {40, {2, 10}, "on two flanks"},
                                         {40, {0, 2, 10}, "along a wide front"}}};
    const Layout& layout = layouts.at(between(0, 3));
    const int direction = between(0, 11);
    base_ = towards(direction + 6, layout.base_percent);
    taken_.push_back({base_, 16});
    for (const int turn : layout.turns) {
      spawns_.push_back(towards(direction + turn, 100));
      taken_.push_back({spawns_.back(), 14});
    }
    return layout.words;
  }

  // A place that is a gate's width from all else, or nothing if a few tries find none.
  std::optional<Spot> claim_spot(int radius_m) {
    for (int tries = 0; tries < 20; ++tries) {
      const Spot spot{on_grid(between(radius_m, size_.x - radius_m)),
                      on_grid(between(radius_m, size_.z - radius_m))};
      const auto overlaps = [&](const Clearing& other) {
        return is_within(spot, other.centre, radius_m + other.radius_m + kGateM);
      };
      if (std::ranges::any_of(taken_, overlaps)) continue;
      taken_.push_back({spot, radius_m});
      return spot;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_near_a_route(Spot spot, int distance_m) const {
    constexpr int kSteps = 12;
    for (const Spot spawn : spawns_) {
      for (int step = 0; step <= kSteps; ++step) {
        const Spot on_route{spawn.x + ((base_.x - spawn.x) * step / kSteps),
                            spawn.z + ((base_.z - spawn.z) * step / kSteps)};
        if (is_within(spot, on_route, distance_m)) return true;
      }
    }
    return false;
  }

  void write_block(Spot from, Spot to, int least_height_m) {
    const int height_dm = (10 * least_height_m) + (5 * between(0, 3));
    line("[[block]]\nfrom = [{}, {}]\nto = [{}, {}]\nheight_m = {}e-1", from.x, from.z, to.x, to.z,
         height_dm);
  }

  void write_prop(std::string_view model, Spot at, int count = 1, int spread_m = 0) {
    line("[[prop]]\nmodel = \"{}\"\nat = [{}, {}]\ncount = {}\nspread_m = {}", model, at.x, at.z,
         count, spread_m);
  }

  void write_spawn(Spot at) {
    line("[[spawn]]\nat = [{}, {}]", at.x, at.z);
    // The tents stand to either side of the way out.
    const bool leads_along_x = std::abs(base_.x - at.x) > std::abs(base_.z - at.z);
    for (const int side : {-9, 9}) {
      write_prop("tent", leads_along_x ? Spot{at.x, at.z + side} : Spot{at.x + side, at.z});
    }
  }

  // Four corners of wall, with a gate in each side.
  void write_fort() {
    const Spot half{on_grid(between(18, 26)), on_grid(between(18, 26))};
    taken_.push_back({base_, std::max(half.x, half.z) + 4});
    for (const Spot sign : {Spot{-1, -1}, Spot{1, -1}, Spot{1, 1}, Spot{-1, 1}}) {
      const auto at = [&](int x, int z) {
        return Spot{base_.x + (sign.x * x), base_.z + (sign.z * z)};
      };
      const int gate_x = on_grid(between(kGateM / 2, half.x - 8));
      const int gate_z = on_grid(between(kGateM / 2, half.z - 8));
      write_block(at(gate_x, half.z - 2), at(half.x - 2, half.z), 2);
      write_block(at(half.x - 2, gate_z), at(half.x, half.z - 2), 2);
      write_block(at(half.x - 2, half.z - 2), at(half.x + 2, half.z + 2), 4);
      write_prop("banner", at(half.x, half.z));
      write_prop("torch", at(gate_x + 1, half.z - 1));
    }
  }

  // They are too steep to climb.
  void write_hills(int count) {
    constexpr int kBankM = 7;
    for (int i = 0; i < count; ++i) {
      const int top_radius_m = between(4, 8);
      const std::optional<Spot> at = claim_spot(top_radius_m + kBankM + 2);
      if (!at) continue;
      const int y = relief_m_ + between(4, 7);
      const Spot reach{between(-4, 4), between(-4, 4)};
      line("[[earthwork]]\nfrom = [{}, {}, {}]\nto = [{}, {}, {}]\nwidth_m = {}\nbank_m = {}",
           at->x - reach.x, y, at->z - reach.z, at->x + reach.x, y, at->z + reach.z,
           2 * top_radius_m, kBankM);
      write_prop(between(0, 1) == 0 ? "ruin" : theme_.props.front(), *at);
    }
  }

  void write_rocks(int count) {
    for (int i = 0; i < count; ++i) {
      const Spot half{on_grid(between(3, 7)), on_grid(between(3, 7))};
      const std::optional<Spot> at = claim_spot(std::max(half.x, half.z) + 2);
      if (!at) continue;
      write_block({at->x - half.x, at->z - half.z}, {at->x + half.x, at->z + half.z}, 3);
      const int side = between(0, 1) == 0 ? -1 : 1;
      write_block({at->x - 2, at->z + (side * half.z)}, {at->x + 2, at->z + (side * (half.z + 2))},
                  1);
      write_prop("rock", *at, 6, std::max(half.x, half.z) + 5);
    }
  }

  // Nothing collides with props, so they keep clear of the fighting.
  void write_groves(int count) {
    for (int tries = 0; tries < 100 && count > 0; ++tries) {
      const Spot at{between(2, size_.x - 2), between(2, size_.z - 2)};
      const int spread_m = between(10, 22);
      if (is_near_a_route(at, spread_m + 16) || is_within(at, base_, spread_m + 36)) continue;
      write_prop(theme_.props.at(between(0, 3)), at, spread_m * spread_m / 16, spread_m);
      --count;
    }
  }

  Random random_;
  const Theme& theme_;
  Spot size_;
  int relief_m_ = 0;
  Spot base_;
  std::vector<Spot> spawns_;
  std::vector<Clearing> taken_;
  std::string text_;
};

}  // namespace

Candidate candidate_for(admin::Day day, int attempt) {
  constexpr std::uint64_t kDailyKey = 0x6461696c79;  // "daily"
  const auto number = static_cast<std::uint64_t>(day);
  Random random(kDailyKey, number, static_cast<std::uint64_t>(attempt));
  const std::uint64_t seed = random.next();
  const int enemy_health_percent = std::max(100 - (5 * attempt), 40);
  return {MapWriter(random, kThemes.at(number % kThemes.size())).write(enemy_health_percent), seed};
}

}  // namespace redoubt::daily
