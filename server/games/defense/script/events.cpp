#include "server/games/defense/script/events.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "server/games/defense/script/calls.hpp"
#include "server/games/defense/wave_schedule.hpp"

namespace redoubt::defense {
namespace {

constexpr Tick kAreaCheckTicks = kTicksPerSecond / 2;

// By StructureChange::Kind.
constexpr std::array<std::string_view, 4> kStructureEvents{"build", "upgrade", "sell", "destroy"};

struct EventGatherer {
  ScriptContext& context;
  const script::Runtime& runtime;
  std::vector<script::Event> events;

  template <class MakeData>
  void add(std::string_view name, const std::string& subject, MakeData make_data) {
    if (runtime.has_hook(name, subject)) events.push_back({name, subject, make_data()});
  }

  void add_phases() {
    Reported& reported = context.mode.reported;
    const auto nothing = [] { return Value(); };
    if (!std::exchange(reported.init, true)) add("init", {}, nothing);
    add_joins();
    if (context.progress.phase == Phase::running && !std::exchange(reported.start, true))
      add("start", {}, nothing);
    while (reported.wave < context.progress.wave) add_wave("wave", ++reported.wave);
  }

  // One who gives up a seat in the lobby loses all that they had, and joins anew if they return.
  void add_joins() {
    const Players& players = context.players;
    std::vector<std::uint32_t>& known = context.mode.reported.players;
    if (context.progress.phase == Phase::preparing)
      std::erase_if(known,
                    [&](std::uint32_t id) { return id < kFirstSeatId && !players.find(id); });
    for (std::size_t seat = 0; seat < players.seats.size(); ++seat) {
      const std::uint32_t id = player_id(players, seat);
      if (!players.seats[seat].seated || std::ranges::count(known, id) > 0) continue;
      known.push_back(id);
      add("join", {}, [&] { return describe(players, seat); });
    }
  }

  void add_wave(std::string_view name, std::uint32_t number) {
    add(name, {}, [&] { return script::Record{{"number", number}}; });
  }

  void add_structure_changes() {
    const Rules& rules = *context.setup.rules;
    for (const StructureChange& change : context.changes.list) {
      add(kStructureEvents.at(static_cast<std::size_t>(change.kind)),
          context.names.structures[rules.built_as(change.structure.kind)],
          [&] { return describe(rules, change.structure); });
    }
  }

  // One event for each kind, however many died. Returns whether any enemy left the field.
  bool add_casualties() {
    struct Batch {
      std::uint32_t count = 0;
      Vec3 at{};
    };
    std::array<Batch, kMaxKinds> killed{};
    std::array<Batch, kMaxKinds> arrived{};
    bool has_casualties = false;
    context.casualties.for_each([&](const Casualty& casualty) {
      has_casualties = true;
      if (casualty.fate == Fate::strayed) return;
      Batch& batch = (casualty.fate == Fate::killed ? killed : arrived).at(casualty.kind);
      batch = {batch.count + 1, casualty.at};
    });
    const auto add_batch = [&](std::string_view name, const std::string& kind, const Batch& batch) {
      if (batch.count == 0) return;
      add(name, kind,
          [&] { return with_position({{"kind", kind}, {"count", batch.count}}, batch.at); });
    };
    for (std::size_t kind = 0; has_casualties && kind < context.names.enemies.size(); ++kind) {
      add_batch("deaths", context.names.enemies[kind], killed.at(kind));
      add_batch("arrivals", context.names.enemies[kind], arrived.at(kind));
    }
    return has_casualties;
  }

  void add_cleared() {
    const Progress& progress = context.progress;
    Mode& mode = context.mode;
    if (mode.reported.knows_field_is_clear(progress.wave) ||
        !is_field_clear(*context.setup.rules, progress, context.totals, mode))
      return;
    mode.reported.cleared_wave = progress.wave;
    mode.reported.has_sent_enemies = false;
    add_wave("cleared", progress.wave);
  }

  void add_areas() {
    for (WatchedArea& area : context.mode.display.areas) {
      const Circle circle{flat(area.centre), area.radius_m};
      const auto is_tower_inside = [&](const Structure& each) {
        return circle.contains(centre_of(each.cell)) &&
               context.setup.rules->structures[each.kind].weapon != Weapon::none;
      };
      const auto towers = static_cast<std::uint32_t>(
          std::ranges::count_if(context.structures.list, is_tower_inside));
      const std::uint32_t enemies = count_enemies(context, std::nullopt, circle);
      if (enemies == area.enemies && towers == area.towers) continue;
      area.enemies = enemies;
      area.towers = towers;
      add("area", area.name, [&] {
        return script::Record{{"name", area.name}, {"enemies", enemies}, {"towers", towers}};
      });
    }
  }

  void add_choices() {
    const Players& players = context.players;
    std::erase_if(context.mode.display.choices, [&](const Choice& choice) {
      return choice.player >= players.seats.size() ||
             players.seats[choice.player].holder.id != choice.holder;
    });
    const auto is_decided = [&](const Choice& choice) {
      return choice.picked != Choice::kUndecided || choice.expires <= context.progress.tick;
    };
    for (const Choice& choice : context.mode.display.choices) {
      if (!is_decided(choice)) continue;
      const std::size_t option = choice.picked == Choice::kUndecided ? 0 : choice.picked;
      add("choice", choice.name, [&] {
        return script::Record{{"name", choice.name},
                              {"player", choice.player + 1},
                              {"player_id", player_id(players, choice.player)},
                              {"option", option + 1},
                              {"title", choice.options[option].title}};
      });
    }
    std::erase_if(context.mode.display.choices, is_decided);
  }
};

}  // namespace

std::vector<script::Interface::Event> script_events(const KindNames& names) {
  std::vector<script::Interface::Event> events{{"init"},
                                               {"join"},
                                               {"start"},
                                               {"wave"},
                                               {"cleared"},
                                               {"deaths", true, names.enemies},
                                               {"arrivals", true, names.enemies},
                                               {"area", true},
                                               {"choice", true}};
  for (const std::string_view name : kStructureEvents)
    events.push_back({std::string(name), true, names.structures});
  return events;
}

std::vector<script::Event> gather_events(ScriptContext& context, const script::Runtime& runtime) {
  EventGatherer gatherer{context, runtime};
  gatherer.add_phases();
  gatherer.add_choices();
  gatherer.add_structure_changes();
  // The dead may still split in this tick, so the field cannot be called clear before the next.
  if (!gatherer.add_casualties()) gatherer.add_cleared();
  if (context.progress.tick % kAreaCheckTicks == 0) gatherer.add_areas();
  return std::move(gatherer.events);
}

}  // namespace redoubt::defense
