// Holds the region byte format fixed. The fixture has a short match's bytes, each followed by what
// was encoded; the browser's decoder is tested against the same file.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <sstream>

#include "shared/core/random.hpp"
#include "shared/replication/decoder.hpp"
#include "shared/replication/region_encoder.hpp"

namespace redoubt::replication {
namespace {

constexpr const char* kFixture = "tests/replication/fixtures/regions_v1.txt";
constexpr PartitionGrid kGrid{2, 2};
constexpr Tick kLastTick = 42;

struct Moment {
  Entities entities;
  std::vector<Event> events;
};

// Regions 0 and 1 trade rates at tick 24. Region 2 has heights, and region 3 is a density.
Rate rate_at(Tick tick, PartitionId region) {
  if (region >= 2) return region == 2 ? Rate::fast : Rate::density;
  return (tick < 24) == (region == 0) ? Rate::fast : Rate::slow;
}

// Whatever meets a slow region goes straight, so interpolation has one right answer.
Moment moment_at(Tick tick) {
  const auto t = static_cast<float>(tick);
  Moment moment;
  auto& [enemies, bodies] = moment.entities;
  for (EntityId i = 0; i < 3; ++i) {
    const auto lag = static_cast<float>(i);
    enemies.push_back({10 + i, 0, 1, {30.5F - (lag * 1.1F) + (t * 0.11F), 0, 4 + lag}});
    enemies.push_back({20 + i, 1, 1, {33.3F + (lag * 1.1F) - (t * 0.11F), 0, 9 + (t * 0.05F)}});
    Random random(i, tick);
    enemies.push_back({UINT32_MAX - (i * 1000),
                       2,
                       1 - (t / 64),
                       {5 + lag + random.unit(), -3 + (t * 0.1F), 40 + random.unit()}});
    enemies.push_back({30 + i, 0, 1, {41 + (lag * 3), 0, tick < 20 ? 41.0F : 57.0F}});
  }
  if (tick < 16) enemies.push_back({40, 0, 1, {8, 0, 8}});
  if (tick >= 10 && tick < 14) {
    bodies.push_back({41, Role::thrown_soldier, 0, 0.5F, {9, t - 9, 20}});
  } else {
    enemies.push_back({41, 0, tick < 10 ? 1 : 0.5F, {9, 0, 20}});
  }
  bodies.push_back({50, Role::crate, 0, 0, {3, 0.5F, 50}});
  bodies.push_back({51,
                    tick < 20 ? Role::vehicle : Role::wreck,
                    1,
                    1,
                    {t * 0.2F, 1, 55},
                    glm::normalize(Quat{1 - (t / 16), 0, 0.75F, 0.25F})});
  if (tick == 16) {
    moment.events = {{15, EventKind::shot, 7, {40, 3, 2}, {8, 1, 8}},
                     {16, EventKind::death, 40, {8, 0, 8}, {8, 0, 8}},
                     {16, EventKind::blast, 70'000, {50, -2, 9}, {50, -2, 9}, 4.5F}};
  }
  return moment;
}

void add_what_is_in(PartitionId region, const Moment& moment, RegionEncoder& encoder) {
  const auto inside = [&](Vec3 point) { return kGrid.at(flat(point)) == region; };
  for (const auto& [id, kind, health, at] : moment.entities.enemies) {
    if (!inside(at)) continue;
    const float full = 1;
    const std::span height(&at.y, region == 2 ? 1 : 0);
    SerialFork fork;
    encoder.add({{&id, 1}, {&kind, 1}, {&at.x, 1}, {&at.z, 1}, height, {&health, 1}, {&full, 1}},
                fork);
  }
  for (const Body& body : moment.entities.bodies) {
    if (inside(body.position)) encoder.add(body);
  }
  for (const Event& event : moment.events) {
    if (inside(event.to)) encoder.add(event);
  }
}

std::string describe(const Moment& moment) {
  const auto point = [](Vec3 p) { return fmt::format("{:.3f} {:.3f} {:.3f}", p.x, p.y, p.z); };
  std::string text;
  for (const Enemy& e : moment.entities.enemies) {
    const char* noun = kGrid.at(flat(e.position)) == 3 ? "counted" : "enemy";
    text += fmt::format("{} {} {} {:.3f} {}\n", noun, e.id, e.kind, e.health, point(e.position));
  }
  for (const Body& b : moment.entities.bodies) {
    text += fmt::format("body {} {} {:.3f} {} {} {:.3f} {:.3f} {:.3f} {:.3f}\n", b.id, b.kind,
                        b.health, point(b.position), static_cast<int>(b.role), b.rotation.x,
                        b.rotation.y, b.rotation.z, b.rotation.w);
  }
  for (const Event& e : moment.events) {
    text += fmt::format("event {} {} {} {} {} {}\n", e.tick, static_cast<int>(e.kind), e.source,
                        point(e.from), point(e.to), e.radius_m);
  }
  return text;
}

std::string encode_match() {
  std::vector<RegionEncoder> encoders;
  encoders.reserve(kGrid.count());
  for (PartitionId id = 0; id < kGrid.count(); ++id) encoders.emplace_back(kGrid, id);
  SerialFork fork;
  std::string text;
  for (Tick tick = 6; tick <= kLastTick; tick += kTicksPerSnapshot) {
    const Moment moment = moment_at(tick);
    const Flags flags{.beat = tick % kTicksPerBeat == 0, .restart = tick == 6 || tick == 36};
    Bytes bytes;
    RecordWriter out(bytes, flags);
    for (PartitionId id = 0; id < kGrid.count(); ++id) {
      const Rate rate = rate_at(tick, id);
      const bool joins = flags.restart || rate != rate_at(tick - kTicksPerSnapshot, id);
      Demand demand;
      demand.add(rate, joins);
      encoders[id].begin(tick, flags.beat, demand);
      add_what_is_in(id, moment, encoders[id]);
      encoders[id].encode(fork);
      encoders[id].write(out, rate, joins);
      if (tick == 8) out.write({id, RecordType{11}, Bytes{1, 2, 3}});  // of a later release
    }
    text += fmt::format("snapshot {} {:02x}\n{}", tick, fmt::join(bytes, ""), describe(moment));
  }
  return text;
}

std::string fixture_text() {
  std::ostringstream text;
  text << std::ifstream(kFixture).rdbuf();
  return text.str();
}

std::map<Tick, Bytes> fixture_snapshots() {
  std::map<Tick, Bytes> snapshots;
  std::istringstream words(fixture_text());
  for (std::string word; words >> word;) {
    Tick tick = 0;
    if (word != "snapshot" || !(words >> tick >> word)) continue;
    for (std::size_t i = 0; i < word.size(); i += 2) {
      snapshots[tick].push_back(static_cast<std::uint8_t>(std::stoi(word.substr(i, 2), {}, 16)));
    }
  }
  return snapshots;
}

float level_ground(Vec2 /*point*/) { return 0; }

TEST(Version1, TheEncoderStillWritesTheFixture) {
  const std::string text = encode_match();
  if (text == fixture_text()) return;
  const std::string path = testing::TempDir() + "regions_v1.txt";
  std::ofstream(path) << text;
  FAIL() << "the bytes have changed: compare " << path << " with " << kFixture;
}

TEST(Version1, TheDecoderStillReadsTheFixture) {
  const auto snapshots = fixture_snapshots();
  ASSERT_EQ(snapshots.size(), 19U);
  Decoder decoder(kGrid);
  for (const auto& [tick, bytes] : snapshots) {
    SCOPED_TRACE(tick);
    ASSERT_EQ(decoder.apply(tick, bytes).desyncs, 0U);
    Moment truth = moment_at(tick);
    EXPECT_EQ(describe({.events = {decoder.events().begin(), decoder.events().end()}}),
              describe({.events = truth.events}));

    auto& enemies = truth.entities.enemies;
    std::erase_if(enemies, [](const Enemy& e) { return kGrid.at(flat(e.position)) == 3; });
    std::ranges::sort(enemies, {}, &Enemy::id);
    const Entities seen = decoder.entities(level_ground);
    if (tick % kTicksPerBeat != 0) continue;
    EXPECT_TRUE(std::ranges::equal(seen.enemies, enemies, [](const Enemy& a, const Enemy& b) {
      return a.id == b.id && a.kind == b.kind && glm::distance(a.position, b.position) < 0.03F;
    }));
    EXPECT_TRUE(std::ranges::equal(seen.bodies, truth.entities.bodies, [](auto& a, auto& b) {
      return a.id == b.id && a.role == b.role && glm::distance(a.position, b.position) < 0.03F &&
             std::abs(glm::dot(a.rotation, b.rotation)) > 0.9999F;
    }));
  }
}

TEST(Version1, TheExampleInTheManualDecodes) {
  Decoder decoder(kGrid);
  const auto place_after = [&](Tick tick, const Bytes& bytes) {
    EXPECT_EQ(decoder.apply(tick, bytes).desyncs, 0U);
    const Enemy soldier = decoder.entities(level_ground).enemies.at(0);
    EXPECT_EQ(soldier.id, 7U);
    return flat(soldier.position);
  };
  EXPECT_EQ(
      place_after(6, {3, 0, 1, 3, 1, 9, 0xB4, 0x25, 0xFF, 0xE2, 0x04, 0x83, 0xF0, 0xF4, 0x3C}),
      (Vec2{17, 15.5F}));
  EXPECT_EQ(place_after(8, {0, 1, 5, 0x99, 0x49, 0x96, 0x2B, 0x80}), (Vec2{17.25F, 15.5F}));
}

TEST(Version1, MangledBytesNeverCrashAndARestartRecovers) {
  const auto snapshots = fixture_snapshots();
  int caught = 0;
  constexpr int kRuns = 2000;
  for (int seed = 0; seed < kRuns; ++seed) {
    Random random(seed);
    const Tick victim = 6 + (2 * random.below(15));
    Decoder decoder(kGrid);
    std::uint32_t desyncs = 0;
    for (auto [tick, bytes] : snapshots) {
      for (int n = 0; tick == victim && n < 3; ++n) {
        bytes[random.below(static_cast<std::uint32_t>(bytes.size()))] ^= 1 + random.below(255);
      }
      const std::uint32_t now = decoder.apply(tick, bytes).desyncs;
      desyncs += now;
      const std::size_t enemies = decoder.entities(level_ground).enemies.size();
      ASSERT_TRUE(tick < 36 || (now == 0 && enemies == 10 && !decoder.density().empty())) << seed;
    }
    caught += desyncs > 0 ? 1 : 0;
  }
  // The rest hit only flags, padding and unknown records.
  EXPECT_GT(caught, kRuns * 98 / 100);
}

}  // namespace
}  // namespace redoubt::replication
