// A catalog that follows a data folder, and is polled by hand.
#pragma once

#include <gmock/gmock.h>

#include <chrono>

#include "server/games/rally/rally.hpp"
#include "server/pack/mode_pack.hpp"
#include "server/reload/content_watcher.hpp"
#include "tests/support/defense.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/small_mode.hpp"

namespace redoubt::reload {

// The rules "siege" with that description, and the map "ford".
inline std::string siege_pack(const std::string& description) {
  return pack::encode({"defense",
                       "rules/siege.toml",
                       {"maps/ford.toml"},
                       {{"rules/siege.toml", test::small_rules(description)},
                        {"maps/ford.toml", test::map_on("ford.map", "rules = 'siege'")},
                        {"maps/ford.map", test::flat_grid(32)}}});
}

// Each file is a minute newer than the last, however coarse the file system's clock is.
inline std::string save(const ScratchFolder& folder, std::string_view name,
                        std::string_view bytes) {
  static auto time = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  std::string path = folder.write(name, bytes);
  std::filesystem::last_write_time(path, time += std::chrono::minutes(1));
  return path;
}

struct WatchedServer {
  Result<Defaults> start(const std::string& map = "", const std::string& rules = "classic",
                         sql::Postgres* cluster = nullptr) {
    // Quicker to bake than the bundled default.
    const std::string small = elsewhere.write("small.toml", test::small_map(32));
    return watcher
        .emplace(catalog, WatchOptions{data.path(), map.empty() ? small : map, rules, cluster,
                                       [this] { return now += clock_step; }, pack_limit})
        .load(fork);
  }

  void poll(int times = 2) {
    for (int i = 0; i < times; ++i) watcher->poll(fork);
  }
  void remove(std::string_view name) const { std::filesystem::remove(data.path(name)); }

  // The description, or "none".
  [[nodiscard]] std::string rules(const std::string& name) const {
    const auto found = catalog.offer()->find_rules(defense::game_type(), name);
    return found ? found->description : "none";
  }
  [[nodiscard]] std::shared_ptr<const host::OfferedMap> map(const std::string& name) const {
    return catalog.offer()->find_map(defense::game_type(), name);
  }
  // Zero if it is not on offer.
  [[nodiscard]] float length_m(const std::string& name) {
    if (!map(name)) return 0;
    return map(name)->load(defense::game_type(), fork).value().level->map().terrain->size_m.x;
  }
  // A line for each.
  [[nodiscard]] std::string notes() const {
    std::string lines;
    const auto offer = catalog.offer();
    for (const host::ContentNote& note : offer->notes) {
      lines += (note.is_warning ? "warning " : "error ") + note.file + ": " + note.message + '\n';
    }
    return lines;
  }

  const ScratchFolder data;
  const ScratchFolder elsewhere;
  Clock::time_point now;
  Clock::duration clock_step{};  // that the clock moves by whenever it is read
  Footprint pack_limit = kMaxFootprintOfAllPacks;
  SerialFork fork;
  host::Catalog catalog{game::Registry({&defense::game_type(), &rally::game_type()})};
  std::optional<ContentWatcher> watcher;
};

}  // namespace redoubt::reload
