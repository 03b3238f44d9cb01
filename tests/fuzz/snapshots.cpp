// Fuzzes what the headless client does with a server's messages, down to the region decoder.
#include <charconv>
#include <functional>

#include "client/cpp/world.hpp"
#include "protocol/finish.hpp"
#include "shared/core/check.hpp"
#include "shared/core/text.hpp"
#include "tests/fuzz/forged_frames.hpp"
#include "tests/fuzz/target.hpp"

namespace redoubt::fuzz {
namespace {

using namespace replication;

constexpr PartitionGrid kGrid{2, 2};

bool is_finite(Vec3 point) { return std::isfinite(point.x + point.y + point.z); }

template <class Entity>
void check_entities(const std::vector<Entity>& list) {
  REDOUBT_CHECK(std::ranges::adjacent_find(list, std::greater_equal(), &Entity::id) == list.end());
  for (const Entity& each : list) {
    REDOUBT_CHECK(is_finite(each.position) && each.health >= 0 && each.health <= 1);
  }
}

void check_view(const Entities& entities, std::span<const DensityCell> density,
                std::span<const Event> events, Tick tick) {
  check_entities(entities.enemies);
  check_entities(entities.bodies);
  for (const Body& body : entities.bodies) {
    REDOUBT_CHECK(std::abs(glm::length(body.rotation) - 1) < 1e-3F);
  }
  for (const DensityCell& cell : density) REDOUBT_CHECK(cell.enemies > 0);
  for (const Event& event : events) {
    REDOUBT_CHECK(event.tick <= tick && is_finite(event.from) && is_finite(event.to));
  }
}

void check_view(const Decoder& decoder, Tick tick) {
  check_view(decoder.entities([](Vec2) { return 0.0F; }), decoder.density(), decoder.events(),
             tick);
}

bool read_messages(std::string_view bytes) {
  client::World world;
  for (const std::string_view message : pieces_of(bytes)) {
    if (!accepted(world.apply(copy_of(message)))) return false;
    check_view(world.entities(), world.density(), world.events(), world.status().tick);
  }
  return world.counts().snapshots > 0 && world.counts().desyncs == 0;
}

// The `regions` of one snapshot after another.
bool read_regions(std::string_view bytes) {
  Decoder decoder(kGrid);
  Tick tick = kTicksPerBeat;
  std::uint32_t desyncs = 0;
  for (const std::string_view regions : pieces_of(bytes)) {
    desyncs += decoder.apply(tick, copy_of(regions)).desyncs;
    check_view(decoder, tick);
    tick += kTicksPerSnapshot;
  }
  return desyncs == 0;
}

struct ForgedRegion {
  Rate rate = Rate::none;
  ForgedTable<kGroundedChannels> grounded;
  ForgedTable<kElevatedChannels> elevated;
  ForgedTable<kBodyChannels> bodies;
  ForgedTable<kDensityChannels> density;

  void advance(PartitionId id, Tick tick, std::string_view& choices, RecordWriter& out) {
    const auto types = take<std::uint8_t>(choices);
    const auto sends = [&](RecordType type) {
      return (types >> static_cast<unsigned>(type) & 1U) != 0;
    };
    if (sends(RecordType::follow)) {
      *this = {static_cast<Rate>(types >> 6U)};
      out.follow(id, rate);
    }
    Bytes frame;
    const auto send = [&](RecordType type, auto& table) {
      if (!sends(type)) return;
      table.advance({choices, frame});
      out.write({id, type, frame});
    };
    if (rate >= Rate::slow) {
      send(RecordType::grounded, grounded);
      send(RecordType::elevated, elevated);
      send(RecordType::bodies, bodies);
    }
    if (rate == Rate::density) send(RecordType::density, density);
    if (!sends(RecordType::events)) return;
    forge_events({choices, frame}, tick);
    out.write({id, RecordType::events, frame});
  }
};

// Each piece directs one snapshot. Whatever it chooses is well formed, so the decoder must agree.
bool read_forgeries(std::string_view bytes) {
  Decoder decoder(kGrid);
  std::vector<ForgedRegion> regions(kGrid.count());
  for (std::string_view choices : pieces_of(bytes)) {
    const auto flags = take<std::uint8_t>(choices);
    const auto tick = take<Tick>(choices);
    const bool restart = flags == UINT8_MAX;
    if (restart) regions.assign(kGrid.count(), {});
    Bytes snapshot;
    RecordWriter out(snapshot, {.beat = flags % 2 == 1, .restart = restart});
    for (PartitionId id = 0; id < kGrid.count(); ++id) regions[id].advance(id, tick, choices, out);
    REDOUBT_CHECK(decoder.apply(tick, snapshot).desyncs == 0);
    check_view(decoder, tick);
  }
  return true;
}

// The first snapshots of the short match that holds the format fixed.
std::vector<std::string> recorded_regions(std::size_t count) {
  std::vector<std::string> snapshots;
  LineReader lines(fixture("tests/replication/fixtures/regions_v1.txt"));
  while (snapshots.size() < count) {
    std::string_view line = lines.next().value().text;
    if (take_word(line) != "snapshot") continue;
    take_word(line);
    std::string& bytes = snapshots.emplace_back();
    for (std::string_view hex = trim(line); !hex.empty(); hex.remove_prefix(2)) {
      std::uint8_t byte = 0;
      const std::string_view pair = hex.substr(0, 2);
      std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16);
      bytes += static_cast<char>(byte);
    }
  }
  return snapshots;
}

std::string snapshot_with_every_list() {
  flatbuffers::FlatBufferBuilder builder;
  builder.ForceDefaults(true);
  const std::vector<wire::Score> scores(2);
  const std::vector<wire::Structure> structures(2);
  const std::vector<EntityId> removed{9};
  const Bytes regions{0};
  const std::vector<wire::Figures> figures(1);
  const std::vector<wire::WaveGroup> next_wave(1);
  const auto snapshot =
      wire::CreateSnapshotDirect(builder, 4, wire::Phase::Won, 4, 1, 1, 3, &scores, false,
                                 &structures, &removed, &regions, &figures, &next_wave);
  return as_string(*wire::finish_server_message(builder, snapshot));
}

}  // namespace

std::vector<Reader> readers() {
  const std::string start = joined({fixture("tests/client/fixtures/welcome_v1.bin"),
                                    fixture("tests/client/fixtures/snapshot_v1.bin")});
  return {
      {"messages", Form::tables, read_messages, {start, start + snapshot_with_every_list()}},
      {"regions",
       Form::binary,
       read_regions,
       {joined(recorded_regions(2)), joined(recorded_regions(10))}},
      {"forgeries", Form::binary, read_forgeries, {noise(1, 4, 120), noise(2, 4, 120)}},
  };
}

}  // namespace redoubt::fuzz
