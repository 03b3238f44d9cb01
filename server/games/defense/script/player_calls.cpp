// The calls that reward players, show them something, or end their match.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/games/defense/script/calls.hpp"
#include "server/script/limits.hpp"

namespace redoubt::defense {
namespace {

constexpr std::size_t kMaxMessagesPerTick = 8;
constexpr std::size_t kMaxTitleBytes = 40;

// Visits the one that `player` names, or without that key, every player. A seat may have been given
// up since the script heard of it, so an empty one is passed over.
template <class Visit>
void for_players(ScriptContext& context, const Arguments& arguments, Visit visit) {
  const auto number = arguments.integer<std::size_t>("player", {1, kMaxPlayers}, 0);
  for (std::size_t seat = 0; seat < context.players.seats.size(); ++seat) {
    Player& player = context.players.seats[seat];
    if (player.seated && (number == 0 || number == seat + 1))
      visit(static_cast<PlayerId>(seat), player);
  }
}

Value pay_players(ScriptContext& context, const Arguments& arguments) {
  const int credits = arguments.integer("credits", {-1e6, 1e6});
  for_players(context, arguments, [&](PlayerId /*seat*/, Player& player) {
    player.earn(std::max(credits, -player.credits));
  });
  return {};
}

Value add_base_health(ScriptContext& context, const Arguments& arguments) {
  const float health = context.progress.base_health + arguments.number("health", {-1e6, 1e6});
  context.progress.base_health = std::clamp(health, 0.0F, context.setup.rules->base_health);
  return {};
}

void multiply(Boost& boost, Boost by) {
  boost = {scaled(boost.damage, by.damage), scaled(boost.range, by.range),
           scaled(boost.rate, by.rate)};
}

// A tower that is gone is passed over.
void boost_one_tower(ScriptContext& context, EntityId id, Boost by) {
  if (!std::ranges::binary_search(context.structures.list, id, {}, &Structure::id)) return;
  std::vector<StructureBoost>& boosts = context.mode.modifiers.single_towers;
  auto found = std::ranges::lower_bound(boosts, id, {}, &StructureBoost::id);
  if (found == boosts.end() || found->id != id) found = boosts.insert(found, {id});
  multiply(found->boost, by);
}

Value modify_towers(ScriptContext& context, const Arguments& arguments) {
  const std::optional<KindId> kind = read_kind(arguments, context.names.structures);
  const Boost by{arguments.number("damage", kFactorRange, 1),
                 arguments.number("range", kFactorRange, 1),
                 arguments.number("rate", kFactorRange, 1)};
  const auto boost_kinds = [&](std::vector<Boost>& by_kind) {
    by_kind.resize(context.names.structures.size());
    for (std::size_t i = 0; i < by_kind.size(); ++i) {
      if (!kind || i == *kind) multiply(by_kind[i], by);
    }
  };
  if (arguments.has("id")) {
    if (kind || arguments.has("player")) arguments.reject("id cannot go with kind or player");
    boost_one_tower(context, arguments.integer<EntityId>("id", {1, UINT32_MAX}), by);
  } else if (arguments.has("player")) {
    for_players(context, arguments,
                [&](PlayerId /*seat*/, Player& player) { boost_kinds(player.boosts); });
  } else {
    boost_kinds(context.mode.modifiers.towers);
  }
  context.has_changed_boosts = true;
  return {};
}

// Nobody could read more, so the rest are dropped.
Value announce_text(ScriptContext& context, const Arguments& arguments) {
  std::string text = arguments.text("text", kMaxTextBytes);
  if (context.messages.size() < kMaxMessagesPerTick) context.messages.push_back(std::move(text));
  return {};
}

template <class Item>
void set_by_name(std::vector<Item>& items, Item item, std::size_t most,
                 const Arguments& arguments) {
  const auto same = std::ranges::find(items, item.name, &Item::name);
  if (same == items.end() && items.size() >= most)
    arguments.reject(fmt::format("there can be {} at once", most));
  (same != items.end() ? *same : items.emplace_back()) = std::move(item);
}

template <auto List>
Value remove_by_name(ScriptContext& context, const Arguments& arguments) {
  const std::string name = arguments.text("name", script::kMaxNameBytes);
  std::erase_if(context.mode.display.*List, [&](const auto& item) { return item.name == name; });
  return {};
}

Value set_objective(ScriptContext& context, const Arguments& arguments) {
  Objective objective{arguments.text("name", script::kMaxNameBytes),
                      arguments.text("text", kMaxTextBytes)};
  if (arguments.has("progress"))
    objective.progress = std::clamp(arguments.number("progress", {-1e9, 1e9}), 0.0F, 1.0F);
  set_by_name(context.mode.display.objectives, std::move(objective), kMaxObjectives, arguments);
  return {};
}

Value set_area(ScriptContext& context, const Arguments& arguments) {
  const std::optional<std::int32_t> colour =
      parse_colour(arguments.text("colour", kMaxTitleBytes, "#ffd34d"));
  if (!colour) arguments.reject(R"(a colour is written like "#ff8800")");
  WatchedArea area{arguments.text("name", script::kMaxNameBytes),
                   arguments.text("label", kMaxTitleBytes, ""),
                   read_point(*context.setup.level, arguments.table("at")),
                   arguments.number("radius_m", {1, kMaxRangeM}), *colour};
  std::vector<WatchedArea>& areas = context.mode.display.areas;
  if (const auto same = std::ranges::find(areas, area.name, &WatchedArea::name);
      same != areas.end()) {
    area.enemies = same->enemies;
    area.towers = same->towers;
  }
  set_by_name(areas, std::move(area), kMaxAreas, arguments);
  return {};
}

Value offer_choice(ScriptContext& context, const Arguments& arguments) {
  Choice choice{
      .name = arguments.text("name", script::kMaxNameBytes, ""),
      .prompt = arguments.text("prompt", kMaxTextBytes, ""),
      .expires = context.progress.tick + to_ticks(arguments.number("timeout_s", {1, 3600}, 30))};
  for (const Arguments& option : arguments.tables("options", {2, kMaxOptions}, {})) {
    choice.options.push_back(
        {option.text("title", kMaxTitleBytes), option.text("text", kMaxTextBytes, "")});
  }
  std::vector<Choice>& choices = context.mode.display.choices;
  for_players(context, arguments, [&](PlayerId seat, Player& player) {
    // Players decide how many pile up, so that is no error: the oldest expires early.
    const auto is_open = [&](const Choice& each) {
      return each.player == seat && each.expires > context.progress.tick;
    };
    if (std::cmp_greater_equal(std::ranges::count_if(choices, is_open), kMaxChoicesPerSeat))
      std::ranges::find_if(choices, is_open)->expires = context.progress.tick;
    if (choices.size() >= 2 * kMaxChoicesPerSeat * kMaxPlayers)
      arguments.reject("too many choices were offered in one tick");
    choice.id = ++context.mode.last_choice;
    choice.player = seat;
    choice.holder = player.holder.id;
    choices.push_back(choice);
  });
  return {};
}

// The first call counts.
Value finish_match(ScriptContext& context, const Arguments& arguments) {
  const bool won = arguments.flag("won");
  std::string text = arguments.text("text", kMaxTextBytes, "");
  if (context.progress.over()) return {};
  context.progress.phase = won ? Phase::won : Phase::lost;
  context.mode.display.ending = std::move(text);
  return {};
}

}  // namespace

std::vector<Call> player_calls() {
  return {{{"pay", {"credits", "player"}}, pay_players},
          {{"add_base_health", {"health"}}, add_base_health},
          {{"modify_towers", {"kind", "player", "id", "damage", "range", "rate"}}, modify_towers},
          {{"announce", {"text"}}, announce_text},
          {{"set_objective", {"name", "text", "progress"}}, set_objective},
          {{"remove_objective", {"name"}}, remove_by_name<&Display::objectives>},
          {{"set_area", {"name", "at", "radius_m", "label", "colour"}}, set_area},
          {{"remove_area", {"name"}}, remove_by_name<&Display::areas>},
          {{"offer", {"name", "player", "prompt", "options", "timeout_s"}}, offer_choice},
          {{"finish", {"won", "text"}}, finish_match}};
}

}  // namespace redoubt::defense
