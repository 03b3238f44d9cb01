// Fuzzes what lists, plays, rewinds and verifies a replay.
#include <algorithm>

#include "protocol/finish.hpp"
#include "server/games/defense/rules_file.hpp"
#include "server/replay/verify.hpp"
#include "server/store/compression.hpp"
#include "server/store/packed_map.hpp"
#include "shared/core/check.hpp"
#include "tests/fuzz/sealed_records.hpp"
#include "tests/fuzz/small_match.hpp"

namespace redoubt::fuzz {
namespace {

using namespace replay;
using namespace store;

// A replay may ask for more than these, but would then take seconds under sanitizers.
constexpr float kMaxSideM = 64;
constexpr std::uint32_t kMaxEnemiesInAWave = 100;
constexpr Tick kMaxTicks = 70;

class Replay {
 public:
  explicit Replay(std::string_view file) : stream_(std::string(file)) {}

  [[nodiscard]] bool opens() const { return accepted(reader_); }
  ReplayReader& operator*() { return reader_.value(); }
  ReplayReader* operator->() { return &reader_.value(); }

 private:
  std::istringstream stream_;
  Result<ReplayReader> reader_ = ReplayReader::open(stream_, "a.rdr");
};

std::string written(const Origin& origin, ByteView map, const std::vector<Chunk>& chunks) {
  static const Bytes kWelcome = copy_of(fixture("tests/client/fixtures/welcome_v1.bin"));
  Bytes file = replay_preamble(origin, map, kWelcome);
  for (const Chunk& chunk : chunks) append_chunk(file, chunk);
  return as_string(file);
}

const Bytes& small_packed_map() {
  static const Bytes kBytes = pack_map(small_map()).bytes;
  return kBytes;
}

// As a recovery leaves it.
std::string rewound(std::string_view file, Tick tick) {
  const Rewind rewind = Replay(file)->rewind(tick).value();
  Bytes rest = copy_of(file.substr(0, rewind.kept.end));
  if (rewind.remnant) append_chunk(rest, *rewind.remnant);
  return as_string(rest);
}

// An index that was made while the file grew is as good as a new one.
void check_growth(std::string_view file, const ReplayIndex& whole) {
  const ReplayIndex earlier =
      Replay(file.substr(0, (whole.last_chunk + whole.end) / 2))->index().value();
  const ReplayIndex grown = Replay(file)->index(earlier).value();
  REDOUBT_CHECK(grown.end == whole.end && grown.ending == whole.ending);
  REDOUBT_CHECK(grown.summary == whole.summary && grown.reels.size() == whole.reels.size());
}

bool read_file(std::string_view file) {
  Replay replay(file);
  if (!replay.opens()) return false;
  REDOUBT_CHECK(is_match_id(replay->origin().match_id) && !replay->origin().rules.empty());
  const auto unpack = [](const Bytes& map) { return unpack_map(map, "a.rdr"); };
  bool sound = accepted(replay->packed_map().and_then(unpack));
  sound = accepted(replay->welcome()) && sound;
  sound = accepted(replay->summary()) && sound;
  const Result<ReplayIndex> index = replay->index();
  if (!accepted(index) || index->last_chunk == 0) return false;

  REDOUBT_CHECK(index->end <= file.size());
  REDOUBT_CHECK(index->summary.opening_tick() <= index->summary.last_tick);
  for (std::size_t i = 0; i < index->reels.size(); ++i) {
    REDOUBT_CHECK(i == 0 || index->reels[i - 1].tick < index->reels[i].tick);
    const Result<Bytes> reel = replay->reel(*index, i);
    sound = accepted(reel) && sound;
    REDOUBT_CHECK(!reel || split_messages(*reel));
  }
  check_growth(file, *index);

  // Whatever the file held, a match that goes on from there can be recorded after it.
  const Tick tick = index->to_tick / 2;
  const ReplayIndex kept = Replay(rewound(file, tick))->index().value();
  REDOUBT_CHECK(kept.ending == Ending::clean && kept.to_tick <= tick);
  REDOUBT_CHECK(kept.summary.last_tick <= tick);
  return sound && index->ending == Ending::clean;
}

// The origin, the map and the Welcome, then each chunk and its messages, with nothing compressed.
bool read_records(std::string_view bytes) {
  const std::vector<std::string_view> pieces = pieces_of(bytes);
  if (pieces.size() < 3) return false;
  Bytes file = copy_of(sealed(kReplayFormat, std::span(pieces).first(1)));
  for (const int i : {1, 2}) append_record(file, compress(copy_of(pieces[i])));
  for (std::size_t i = 3; i < pieces.size(); i += 2) {
    std::optional<Chunk> chunk = unpack_chunk(copy_of(pieces[i]));
    if (chunk && i + 1 < pieces.size()) {
      chunk->messages = compress(copy_of(pieces[i + 1]));
      append_chunk(file, *chunk);
    } else {
      append_record(file, copy_of(pieces[i]));
    }
  }
  return read_file(as_string(file));
}

std::string records_of(const std::string& file) {
  const std::vector<std::string> payloads = payloads_of(file);
  const auto plain = [](ByteView frame) {
    return as_string(decompress(frame, kMaxReelBytes).value_or(Bytes{}));
  };
  std::vector pieces{payloads[0], plain(copy_of(payloads[1])), plain(copy_of(payloads[2]))};
  for (const std::string& payload : std::span(payloads).subspan(3)) {
    pieces.insert(pieces.end(), {payload, plain(unpack_chunk(copy_of(payload)).value().messages)});
  }
  return joined(pieces);
}

// One chunk for each piece, as a recorder would write them.
std::vector<Chunk> forge_chunks(std::string_view bytes) {
  std::vector<Chunk> chunks;
  Summary summary{.players = {"Ann", "Bo"}};
  Tick tick = 0;
  for (std::string_view choices : pieces_of(bytes)) {
    Chunk chunk{.simulation = 1, .from_tick = tick};
    const bool opens_reel = choose(choices, 1) == 0 || !summary.first_tick;
    Bytes framed;
    while (!choices.empty()) {
      const auto has = take<std::uint8_t>(choices);
      if ((has & 3U) == 3) chunk.steps.push_back(forge_step(tick, choices));
      if ((has & 60U) == 60) summary.start_tick = summary.start_tick.value_or(tick);
      ++tick;
      if ((has & 64U) == 0) continue;
      if (opens_reel && framed.empty()) chunk.reel_tick = tick;
      flatbuffers::FlatBufferBuilder builder;
      frame_message(framed, *finish_server_message(builder, wire::CreateSnapshot(builder, tick)));
      summary.add_snapshot(tick);
    }
    if (!framed.empty()) chunk.messages = compress(framed);
    chunk.to_tick = tick;
    chunk.summary = summary;
    chunks.push_back(std::move(chunk));
  }
  return chunks;
}

// The ticks of its steps, and of the snapshots in its reels.
std::array<std::vector<Tick>, 2> ticks_in(std::string_view file) {
  std::array<std::vector<Tick>, 2> ticks;
  Replay replay(file);
  const Result<ReplayIndex> index = replay->scan([&](const Chunk& chunk) {
    for (const Step& step : chunk.steps) ticks[0].push_back(step.tick + 1);
    return true;
  });
  REDOUBT_CHECK(index.value().summary == replay->summary().value());
  for (std::size_t i = 0; i < index->reels.size(); ++i) {
    const Bytes reel = replay->reel(*index, i).value();
    const std::vector<ByteView> messages = split_messages(reel).value();
    for (const ByteView message : messages) ticks[1].push_back(as_snapshot(message)->tick());
  }
  return ticks;
}

// A rewind keeps all that came before its tick, and nothing else.
bool read_chunks(std::string_view bytes) {
  const Tick tick = take<std::uint8_t>(bytes);
  const std::vector<Chunk> chunks = forge_chunks(bytes);
  if (chunks.empty()) return false;
  const std::string file = written(small_origin(), small_packed_map(), chunks);
  REDOUBT_CHECK(read_file(file));
  auto wanted = ticks_in(file);
  for (std::vector<Tick>& ticks : wanted) std::erase_if(ticks, [&](Tick t) { return t > tick; });
  REDOUBT_CHECK(ticks_in(rewound(file, tick)) == wanted);
  return true;
}

// Plays the steps, and records them with their hashes. The verifier must come to the same.
void check_verifies(const Origin& origin, ByteView map, const game::Level& level,
                    std::vector<Step> steps) {
  const std::unique_ptr<game::Game> owned = level.create_game(origin.settings()).value();
  game::Game& game = *owned;
  for (Step& step : steps) {
    while (game.status().tick < step.tick) game.tick({}, engine::kSerial);
    REDOUBT_CHECK(replay_step(game, step, engine::kSerial));
    step.hash = game.state_hash();
  }
  game.tick({}, engine::kSerial);
  const Chunk chunk{.simulation = game.type().simulation_version(),
                    .to_tick = game.status().tick,
                    .steps = steps,
                    .final_hash = game.state_hash()};
  Replay replay(written(origin, map, {chunk}));
  SerialFork fork;
  const Verified verified = verify_replay(*replay, defense::only_defense(), fork, engine::kSerial);
  REDOUBT_CHECK(!verified.fault && verified.hashes == steps.size() + 1);
}

std::vector<Step> opening_moves(Tick last) {
  const std::vector<game::Command> commands{{0, 0, game::Join{}},
                                            {0, 1, to_action(defense::Build{1, {7, 6}})},
                                            {0, 2, to_action(defense::Build{2, {12, 6}})},
                                            {0, 3, game::Start{}}};
  return {{0, false, commands}, {last}};
}

bool read_commands(std::string_view choices) {
  std::vector<Step> steps{{0, false, {{0, 0, game::Join{}}, {1, 0, game::Join{}}}}};
  for (Tick tick = 1; tick < kMaxTicks && !choices.empty(); tick += 1 + choose(choices, 7)) {
    steps.push_back(forge_step(tick, choices));
  }
  check_verifies(small_origin(), small_packed_map(), small_level(), std::move(steps));
  return true;
}

bool read_rules(std::string_view text) {
  Origin origin = small_origin();
  origin.rules.front().text = text;
  const Result<defense::Rules> rules = defense::parse_rules(origin.rules, "a.rdr");
  if (!accepted(rules)) return false;
  for (const defense::Wave& wave : rules->waves) {
    if (std::ranges::max(wave.groups, {}, &defense::WaveGroup::count).count > kMaxEnemiesInAWave) {
      return false;
    }
  }
  check_verifies(origin, small_packed_map(), small_level(), opening_moves(20));
  return true;
}

bool read_map(std::string_view plain) {
  const Bytes packed = compress(copy_of(plain));
  Result<terrain::Map> map = unpack_map(packed, "a.rdr");
  if (!accepted(map)) return false;
  if (std::max(map->terrain.size_m.x, map->terrain.size_m.z) > kMaxSideM) return false;
  SerialFork fork;
  const auto level = defense::game_type().load_level(*map, fork, {});
  if (!accepted(level)) return false;
  check_verifies(small_origin(), packed, **level, opening_moves(10));
  return true;
}

}  // namespace

std::vector<Reader> readers() {
  Origin origin = small_origin();
  origin.rules = {{"a", "b"}};
  origin.enemies = 3;
  origin.difficulty = game::Difficulty::hard;
  const std::string file = written(origin, small_packed_map(), forge_chunks(noise(1, 4, 12)));
  terrain::Map bare = small_map();
  bare.spawns.clear();
  const auto plain = [](const terrain::Map& map) {
    return as_string(decompress(pack_map(map).bytes, kMaxReelBytes).value());
  };
  return {
      {"file", Form::binary, read_file, {file}},
      {"records", Form::tables, read_records, {records_of(file)}},
      {"chunks", Form::binary, read_chunks, {noise(2, 4, 20)}},
      {"commands", Form::binary, read_commands, {noise(3, 1, 60), noise(4, 1, 200)}},
      {"rules", Form::text, read_rules, {small_origin().rules.front().text}},
      {"map", Form::tables, read_map, {plain(small_map()), plain(bare)}},
  };
}

}  // namespace redoubt::fuzz
