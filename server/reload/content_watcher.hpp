// Keeps the catalog in step with the operator's maps, rules, scripts and mode packs.
#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "server/host/catalog.hpp"
#include "server/reload/loader.hpp"
#include "server/reload/shared_packs.hpp"
#include "server/reload/watched_folder.hpp"

namespace redoubt::reload {

inline constexpr std::chrono::milliseconds kPollPeriod{500};

struct WatchOptions {
  std::filesystem::path data_dir;  // may be empty
  std::string map;                 // these two are the defaults, each a name or a path
  std::string rules;
  sql::Postgres* cluster = nullptr;
  std::function<Clock::time_point()> now = Clock::now;
  Footprint pack_limit = kMaxFootprintOfAllPacks;
};

// The names of the default game's defaults. They stay on offer, even if their files go.
struct Defaults {
  std::string map;
  std::string rules;
  const game::GameType* map_owner = nullptr;  // set if the map in the options is another game's own
};

// One thread at a time uses it. For one name, a file that the options name wins over one in the
// data folder, that over a pack's, and that over the bundled one.
class ContentWatcher {
 public:
  ContentWatcher(host::Catalog& catalog, WatchOptions options);
  ContentWatcher(const ContentWatcher&) = delete;
  ContentWatcher& operator=(const ContentWatcher&) = delete;

  // Fills the catalog, and bakes the default map and the operator's maps. A bad file gets a note,
  // and a bad default is an error. Call it once, before the others.
  [[nodiscard]] Result<Defaults> load(Fork& fork);
  // A change takes effect at the second poll that sees it. Once stopped, it only finishes the map
  // that it is baking.
  void poll(Fork& fork, const std::stop_token& stop = {});
  // Polls until it is stopped.
  void run(const std::stop_token& stop);

 private:
  [[nodiscard]] WatchedFolder::Load map_loader();
  void poll_packs(const Poll& poll);
  [[nodiscard]] LocalPacks local_packs();
  [[nodiscard]] Result<std::string> choose_rules(Fork& fork);
  [[nodiscard]] Result<std::string> choose_map(const std::string& name_or_path, Fork& fork);
  [[nodiscard]] Result<Defaults> choose_defaults(Fork& fork);
  [[nodiscard]] Result<Content> watch_default(std::deque<WatchedFolder>& among, WatchedFolder file,
                                              Fork& fork);
  [[nodiscard]] host::Offer current_offer();
  void keep_defaults(host::Offer& offer) const;
  void publish();

  host::Catalog& catalog_;
  const WatchOptions options_;
  Loader loader_;
  host::Offer bundled_;
  std::deque<WatchedFolder> rules_;  // these two in order of precedence
  std::deque<WatchedFolder> maps_;
  std::optional<WatchedFolder> packs_;
  std::optional<SharedPacks> shared_;
  std::vector<host::ContentNote> stray_packs_;
  std::optional<Defaults> defaults_;
  host::Offer published_;
};

}  // namespace redoubt::reload
