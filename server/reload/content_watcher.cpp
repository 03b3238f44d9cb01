#include "server/reload/content_watcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "server/content/content.hpp"
#include "server/pack/mode_pack.hpp"
#include "server/reload/bundled.hpp"
#include "server/reload/compose.hpp"
#include "server/terrain/map_file.hpp"
#include "shared/core/guarded.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"
#include "shared/platform/sleep.hpp"

namespace redoubt::reload {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxNoteBytes = 2000;

WatchedFolder::List lister(content::FileKind kind) {
  return [kind](const fs::path& folder) { return content::list_folder(folder, kind); };
}

WatchedFolder::Load rules_loader(const game::GameType& game) {
  return [&game](const fs::path& file, const Poll& /*poll*/) {
    return LoadAttempt{load_rules(game, file.string())};
  };
}

Paths just_itself(const fs::path& path) { return {path}; }

// As in ContentFinder, the exact name wins over one in another letter case. Others stay as they
// are.
std::string spelling_among(const std::vector<std::string>& names, const std::string& wanted) {
  if (std::ranges::count(names, wanted) > 0) return wanted;
  const auto found = std::ranges::find(names, lower_case(wanted), lower_case);
  return found == names.end() ? wanted : *found;
}

std::string map_spelling(const host::Offer& offer, const std::string& wanted) {
  const auto names = std::views::keys(offer.maps);
  return spelling_among({names.begin(), names.end()}, wanted);
}

// If the map in the options is another game's own, the default game needs its usual one.
DefaultMaps default_maps_of(const game::Registry& games, const std::string& map) {
  DefaultMaps defaults{games.default_game(), {lower_case(map)}};
  if (games.owner_of_map(map) != nullptr) defaults.names.push_back(content::default_map({}));
  return defaults;
}

// A pack that was dropped beside modes/ would otherwise be ignored in silence.
std::vector<host::ContentNote> find_stray_packs(const fs::path& data_dir) {
  std::vector<host::ContentNote> notes;
  for (const fs::path& folder : {data_dir, data_dir / content::kMapsFolder,
                                 data_dir / content::rules_folder(game::kDefaultGame)}) {
    for (const fs::path& file : pack::list_packs(folder).value_or(Paths())) {
      notes.push_back({false, file.string(),
                       fmt::format("a mode pack is offered only from {}; move it there",
                                   (data_dir / pack::kModesFolder).string())});
    }
  }
  return notes;
}

// Notes become valid UTF-8 of a limited length, in order, and each only once.
void tidy(std::vector<host::ContentNote>& notes) {
  for (host::ContentNote& note : notes) {
    note.file = printable(note.file);
    note.message = printable(note.message.substr(0, kMaxNoteBytes));
  }
  std::ranges::sort(notes);
  notes.erase(std::ranges::unique(notes).begin(), notes.end());
}

}  // namespace

ContentWatcher::ContentWatcher(host::Catalog& catalog, WatchOptions options)
    : catalog_(catalog),
      options_(std::move(options)),
      loader_(catalog.games(), options_.pack_limit) {
  if (options_.cluster != nullptr) shared_.emplace(*options_.cluster);
  const fs::path& data_dir = options_.data_dir;
  if (data_dir.empty()) return;
  for (const game::GameType* game : catalog_.games().all()) {
    rules_.emplace_back(data_dir / content::rules_folder(game->name()),
                        lister(content::FileKind::rules), content::files_of_rules,
                        rules_loader(*game));
  }
  maps_.emplace_back(data_dir / content::kMapsFolder, lister(content::FileKind::map),
                     terrain::files_of_map, map_loader());
  packs_.emplace(data_dir / pack::kModesFolder, pack::list_packs, just_itself,
                 [this](const fs::path& file, const Poll& poll) {
                   const Result<std::string> bytes = read_file(file, pack::kMaxPackBytes);
                   if (!bytes) return LoadAttempt{fail(bytes.error()), /*may_pass=*/true};
                   return loader_.load_pack(*bytes, file.string(), poll.fork, poll.stop);
                 });
}

Result<Defaults> ContentWatcher::load(Fork& fork) {
  Result<host::Offer> bundled = bundled_offer(catalog_.games(), fork);
  if (!bundled) return fail(bundled.error());
  bundled_ = std::move(*bundled);
  const Poll at_once{fork, options_.now};
  for (WatchedFolder& folder : rules_) folder.poll(at_once);
  poll_packs(at_once);
  for (WatchedFolder& folder : maps_) folder.poll(at_once);
  Result<Defaults> defaults = choose_defaults(fork);
  publish();
  if (!defaults) return defaults;
  const auto ground = catalog_.map(catalog_.games().default_game(), defaults->map, fork);
  if (!ground) return fail(ground.error());
  defaults_ = *defaults;
  return defaults;
}

// Rules come first, since they are quick and a map may name them. They are polled again between
// bakes, so that they do not wait for all of those.
void ContentWatcher::poll(Fork& fork, const std::stop_token& stop) {
  const auto poll_with = [&](std::function<void()> loaded) {
    return Poll{fork, options_.now, /*waits=*/true, stop, std::move(loaded)};
  };
  Clock::time_point rules_due = options_.now();
  const auto poll_rules = [&] {
    if (options_.now() < rules_due) return;
    for (WatchedFolder& folder : rules_) folder.poll(poll_with([this] { publish(); }));
    rules_due = options_.now() + kPollPeriod;
  };
  poll_rules();
  poll_packs(poll_with(poll_rules));
  const Poll of_maps = poll_with([&] {
    publish();
    poll_rules();
  });
  for (WatchedFolder& folder : maps_) folder.poll(of_maps);
  publish();
}

void ContentWatcher::run(const std::stop_token& stop) {
  platform::name_thread("content");
  SerialFork fork;  // in the pool, a tick could steal a tile of a bake and be held up by it
  while (platform::sleep_unless_stopped(kPollPeriod, stop)) {
    const Result<> polled = guarded([&] { poll(fork, stop); });
    if (!polled) log::error("cannot look for new maps and rules: {}", polled.error().message());
  }
}

WatchedFolder::Load ContentWatcher::map_loader() {
  return [this](const fs::path& file, const Poll& poll) {
    return LoadAttempt{loader_.load_map(file.string(), poll.fork)};
  };
}

void ContentWatcher::poll_packs(const Poll& poll) {
  if (packs_) {
    packs_->poll(poll);
    stray_packs_ = find_stray_packs(options_.data_dir);
  }
  if (shared_ && !poll.stop.stop_requested()) shared_->sync(local_packs(), loader_, poll);
}

LocalPacks ContentWatcher::local_packs() {
  LocalPacks local;
  if (!packs_) return local;
  for (auto& [path, entry] : packs_->entries()) {
    local[lower_case(pack::offered_name(path))] = &entry;
  }
  return local;
}

Result<std::string> ContentWatcher::choose_rules(Fork& fork) {
  const game::GameType& game = catalog_.games().default_game();
  const host::Offer offer = current_offer();
  std::string wanted = spelling_among(offer.rules_names(game), options_.rules);
  if (offer.find_rules(game, wanted)) return wanted;
  const Result<Content> rules =
      content::is_path(wanted)
          ? watch_default(rules_, {wanted, content::files_of_rules, rules_loader(game)}, fork)
          : load_rules(game, wanted);
  return rules.map([](const Content& content) { return content.rules->texts.front().name; });
}

Result<std::string> ContentWatcher::choose_map(const std::string& name_or_path, Fork& fork) {
  const auto offered = current_offer().find_map(name_or_path);
  if (offered && offered != bundled_.find_map(name_or_path)) return name_or_path;
  const bool is_path = content::is_path(name_or_path);
  const Result<Content> map =
      is_path ? watch_default(maps_, {name_or_path, terrain::files_of_map, map_loader()}, fork)
              : loader_.load_map(name_or_path, fork);
  if (!map) return fail(map.error());
  const std::shared_ptr<const host::OfferedMap>& baked = map->maps.front();
  if (!is_path) bundled_.maps[baked->name()] = baked;
  return baked->name();
}

Result<Defaults> ContentWatcher::choose_defaults(Fork& fork) {
  const Result<std::string> rules = choose_rules(fork);
  if (!rules) return fail(rules.error());
  const host::Offer offer = current_offer();
  const std::string wanted = map_spelling(offer, options_.map);
  const bool is_own = offer.find_map(wanted) != bundled_.find_map(wanted);
  const game::GameType* owner = is_own ? nullptr : catalog_.games().owner_of_map(wanted);
  return choose_map(owner != nullptr ? content::default_map({}) : wanted, fork)
      .map([&](const std::string& map) { return Defaults{map, *rules, owner}; });
}

Result<Content> ContentWatcher::watch_default(std::deque<WatchedFolder>& among, WatchedFolder file,
                                              Fork& fork) {
  file.poll({fork, options_.now});
  Source& source = file.entries().begin()->second.source;
  source.check_against(current_offer());
  if (!source.good) return fail(source.error.value_or(Error{}));
  Content content = *source.good;
  among.push_front(std::move(file));
  return content;
}

host::Offer ContentWatcher::current_offer() {
  std::vector<Source*> sources;
  std::vector<host::ContentNote> notes = stray_packs_;
  for (std::deque<WatchedFolder>* kind : {&rules_, &maps_}) {
    for (WatchedFolder& folder : *kind) {
      for (auto& entry : std::views::values(folder.entries())) sources.push_back(&entry.source);
      if (const auto note = folder.note()) notes.push_back(*note);
    }
  }
  if (const auto note = packs_ ? packs_->note() : std::nullopt) notes.push_back(*note);
  const LocalPacks local = local_packs();
  if (shared_) {
    for (Source* source : shared_->sources(local, notes)) sources.push_back(source);
  } else {
    for (auto* entry : std::views::values(local)) sources.push_back(&entry->source);
  }
  host::Offer offer = compose(sources, bundled_, default_maps_of(catalog_.games(), options_.map));
  offer.notes.insert(offer.notes.end(), notes.begin(), notes.end());
  return offer;
}

void ContentWatcher::keep_defaults(host::Offer& offer) const {
  if (!defaults_) return;
  const game::GameType& game = catalog_.games().default_game();
  const auto note = [&](const char* setting, const std::string& name) {
    offer.notes.push_back({true, setting,
                           fmt::format("no file provides the default {} any more, so its last "
                                       "version stays until the server stops",
                                       quote(name))});
  };
  const auto keep_rules = [&](const std::string& name, const char* setting) {
    offer.rules[{game.name(), name}] = published_.find_rules(game, name);
    note(setting, name);
  };
  if (!offer.find_rules(game, defaults_->rules)) keep_rules(defaults_->rules, "--rules");
  if (!offer.find_map(game, defaults_->map)) {
    offer.maps[defaults_->map] = published_.find_map(defaults_->map);
    note("--map", defaults_->map);
  }
  // Quick play needs the default map's own rules too.
  const host::OfferedMap& map = *offer.maps.at(defaults_->map);
  const std::string own = published_.rules_of(map, game);
  if (!own.empty() && !offer.check_rules_of(map)) keep_rules(own, "--map");
}

void ContentWatcher::publish() {
  host::Offer offer = current_offer();
  keep_defaults(offer);
  tidy(offer.notes);
  if (offer.maps == published_.maps && offer.rules == published_.rules &&
      offer.notes == published_.notes) {
    return;
  }
  catalog_.set_content(offer);
  for (const host::ContentNote& note : offer.notes) {
    if (std::ranges::binary_search(published_.notes, note)) continue;
    log::warn("{}{:?}: {}", note.is_warning ? "" : "skipped ", note.file, note.message);
  }
  published_ = std::move(offer);
}

}  // namespace redoubt::reload
