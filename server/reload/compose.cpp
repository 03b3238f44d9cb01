#include "server/reload/compose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::reload {
namespace {

constexpr std::size_t kMaxWarningsOfRules = 16;

class Composer {
 public:
  Composer(const host::Offer& bundled, const DefaultMaps& defaults)
      : bundled_(bundled), defaults_(defaults) {}

  void add_rules(const Source& source, const Content& content) {
    const game::Rules& rules = *content.rules;
    const host::Offer::RulesKey key{content.game->name(), rules.texts.front().name};
    const auto [entry, is_first] = offer.rules.try_emplace(key, content.rules);
    if (is_first) {
      rules_files_[key] = source.file;
      if (bundled_.rules.contains(key)) note_replacement(source, content, "rules", key.second);
    } else if (entry->second->texts != rules.texts) {
      note_clash(source, "rules", key.second, rules_files_.at(key));
    }
    const std::size_t shown = std::min(rules.warnings.size(), kMaxWarningsOfRules);
    for (const std::string& warning : std::span(rules.warnings).first(shown)) warn(source, warning);
  }

  void add_maps(const Source& source, const Content& content) {
    for (const std::shared_ptr<const host::OfferedMap>& map : content.maps) {
      const std::string& name = map->name();
      if (content.rules && !map->is_for(defaults_.game) &&
          std::ranges::count(defaults_.names, lower_case(name)) > 0) {
        warn(source, fmt::format("its map {} is not offered, since that is the default map's name "
                                 "and it cannot be played in {}",
                                 quote(name), defaults_.game.name()));
        continue;
      }
      const auto [entry, is_first] = offer.maps.try_emplace(name, map);
      if (is_first) {
        map_files_[name] = source.file;
        if (bundled_.maps.contains(name)) note_replacement(source, content, "map", name);
      } else if (entry->second != map) {
        note_clash(source, "map", name, map_files_.at(name));
      }
      if (const Result<> known = offer.check_rules_of(*map); !known) {
        warn(source, known.error().message());
      }
      if (content.rules) continue;  // a pack is for one game
      for (const auto& [game, why] : map->refusals()) {
        warn(source, fmt::format("{:?} cannot be played in {}: {}", name, game, why));
      }
    }
  }

  host::Offer offer;

 private:
  void warn(const Source& source, std::string message) {
    offer.notes.push_back({true, source.file, std::move(message)});
  }

  void note_clash(const Source& source, std::string_view what, const std::string& name,
                  const std::string& winner) {
    warn(source, fmt::format("{} provides the {} {} instead", winner, what, quote(name)));
  }

  // A file's own name shows what it replaces, and a pack's does not.
  void note_replacement(const Source& source, const Content& content, std::string_view what,
                        const std::string& name) {
    if (content.pack_digest.empty()) return;
    warn(source, fmt::format("it replaces the bundled {} {}", what, quote(name)));
  }

  const host::Offer& bundled_;
  const DefaultMaps& defaults_;
  std::map<host::Offer::RulesKey, std::string> rules_files_;
  std::map<std::string, std::string> map_files_;
};

}  // namespace

host::Offer compose(std::span<Source* const> sources, const host::Offer& bundled,
                    const DefaultMaps& defaults) {
  Composer composer(bundled, defaults);
  host::Offer& offer = composer.offer;
  for (const Source* source : sources) {
    if (source->good && source->good->rules) composer.add_rules(*source, *source->good);
  }
  offer.rules.insert(bundled.rules.begin(), bundled.rules.end());
  for (Source* source : sources) {
    source->check_against(offer);
    if (source->good) composer.add_maps(*source, *source->good);
    if (!source->error) continue;
    const char* outcome = source->good ? " (the last good version stays in use)" : "";
    offer.notes.push_back({false, source->file, source->error->message() + outcome});
  }
  offer.maps.insert(bundled.maps.begin(), bundled.maps.end());
  return std::move(offer);
}

}  // namespace redoubt::reload
