#include "tests/replay/recorded_match.hpp"

#include <fmt/format.h>

#include <utility>

#include "protocol/finish.hpp"
#include "server/terrain/generate.hpp"

namespace redoubt::replay {
namespace {

constexpr const char* kRules = R"(
version = 1
duration_s = 25
base_health = 10000
starting_credits = 500
enemy = [
  { name = "soldier", gait = "foot", health = 20, speed_mps = 4, bounty = 1 },
  { name = "tank", gait = "vehicle", health = 200, speed_mps = 3, bounty = 5 },
]

[[structure]]
name = "gun"
cost = 100
health = 200
height_m = 2.4
weapon = "gun"
damage = 20
range_m = 20
reload_s = 0.5

[[structure]]
name = "cannon"
cost = 100
health = 200
height_m = 2.4
weapon = "cannon"
damage = 15
range_m = 30
reload_s = 2
blast_radius_m = 3

[[wave]]
start_s = 0
spread_s = 20
enemies = { soldier = 60, tank = 2 }
)";

terrain::Map yard() {
  return {.name = "yard",
          .terrain = terrain::flat_ground({64, 32}),
          .base = terrain::Marker{{57, 16}},
          .spawns = {{{7, 16}}}};
}

std::unique_ptr<game::Game> game_for(const store::Origin& origin) {
  static const auto level = [] {
    SerialFork fork;
    terrain::Map map = yard();
    return defense::game_type().load_level(map, fork, {}).value();
  }();
  return level->create_game(origin.settings()).value();
}

stream::SharedMessage roster_of(const char* name) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector seats{wire::CreateSeatDirect(builder, 0, name, true)};
  const std::vector participants{wire::CreateParticipantDirect(builder, 1, name)};
  const auto seat_list = builder.CreateVector(seats);
  const auto participant_list = builder.CreateVector(participants);
  wire::RosterBuilder roster(builder);
  roster.add_seats(seat_list);
  roster.add_participants(participant_list);
  return wire::finish_server_message(builder, roster.Finish());
}

stream::SharedMessage survey() {
  flatbuffers::FlatBufferBuilder builder;
  return wire::finish_server_message(builder, wire::CreateSurvey(builder));
}

}  // namespace

store::Origin skirmish(std::string id) {
  return {.match_id = std::move(id),
          .opened_unix_s = 1'700'000'000,
          .map = "yard",
          .rules = {{"skirmish", kRules}},
          .seed = 7};
}

RecordedMatch::RecordedMatch(Archive& archive, const store::Origin& origin,
                             const std::optional<SavedState>& recovered, std::int64_t epoch)
    : observer(archive.record(origin, std::make_shared<store::PackedMap>(store::pack_map(yard())),
                              recovered ? std::optional(recovered->tick) : std::nullopt, epoch)),
      game(game_for(origin)),
      archive_(archive) {
  EXPECT_TRUE(!recovered || game->restore(recovered->bytes));
  if (observer) observer->on_open(*game);
}

void RecordedMatch::tick(const std::vector<defense::Command>& commands) {
  store::Step step{now(), std::exchange(saved_, false)};
  for (const defense::Command& command : commands) step.commands.push_back(to_engine(command));
  game->tick(step.commands, schedule);
  if (now() % kSecond == 0) step.hash = game->state_hash();
  observer->on_step(step, *game);
}

// Ticks run far faster here than in a match, and so must the writing.
void RecordedMatch::run_to(Tick tick) {
  while (now() < tick) {
    this->tick();
    if (now() % kSecond == 0) flush();
  }
}

void RecordedMatch::open() {
  observer->on_message(roster_of("Ada"));
  observer->on_message(survey());
  tick({{0, 0, game::Join{}}});
  tick({{0, 1, defense::Build{0, {20, 4}}}});
  tick({{0, 2, defense::Build{1, {20, 12}}}});
  tick({{0, 3, game::Start{}}});
}

void RecordedMatch::chat(const std::string& text) {
  flatbuffers::FlatBufferBuilder builder;
  observer->on_message(wire::finish_server_message(
      builder, wire::CreateNoticeDirect(builder, wire::NoticeKind::Chat, 0, "Ada", text.c_str())));
}

SavedState RecordedMatch::save() {
  saved_ = true;
  return {now(), game->saved_state()};
}

void RecordedMatch::part(bool for_good) {
  observer->on_close(*game, for_good);
  flush();
}

Verified ReplayBytes::verify() {
  SerialFork fork;
  return reader ? verify_replay(*reader, defense::only_defense(), fork, engine::kSerial)
                : Verified{.fault = reader.error()};
}

client::World ReplayBytes::spectator() {
  client::World world;
  EXPECT_TRUE(world.apply(reader->welcome().value()));
  return world;
}

void ReplayBytes::play(std::size_t reel, client::World& world,
                       const std::function<void(const wire::ServerMessage&)>& after) {
  const store::Bytes framed = reader->reel(index(), reel).value();
  const auto messages = split_messages(framed).value_or(std::vector<store::ByteView>{});
  EXPECT_FALSE(messages.empty());
  for (const store::ByteView bytes : messages) {
    const wire::ServerMessage* message = world.apply(bytes).value();
    if (after) after(*message);
  }
  EXPECT_EQ(world.counts().desyncs, 0);
}

client::World ReplayBytes::play_all() {
  client::World world = spectator();
  const std::size_t reels = index().reels.size();
  for (std::size_t reel = 0; reel < reels; ++reel) play(reel, world);
  return world;
}

std::string picture_of(const client::World& world) {
  std::string text =
      fmt::format("{} alive, {} events;", world.status().enemies_alive, world.events().size());
  const auto add = [&](EntityId id, Vec3 at, float health) {
    text += fmt::format(" {}@{},{},{}:{}", id, at.x, at.y, at.z, health);
  };
  for (const auto& enemy : world.enemies()) add(enemy.id, enemy.position, enemy.health);
  for (const auto& body : world.bodies()) add(body.id, body.position, body.health);
  for (const auto& [id, structure] : world.structures()) add(id, {}, structure.health());
  for (const auto& cell : world.density()) add(cell.enemies, at_height(cell.centre, 0), 0);
  return text;
}

void record(Archive& archive, const store::Origin& origin, Tick ticks) {
  RecordedMatch recorded(archive, origin);
  recorded.open();
  recorded.run_to(ticks);
  recorded.part(true);
}

}  // namespace redoubt::replay
