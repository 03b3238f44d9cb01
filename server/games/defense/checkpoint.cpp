#include "server/games/defense/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "server/engine/stored_state.hpp"
#include "server/games/defense/seats.hpp"
#include "server/games/defense/shapes.hpp"

namespace redoubt::defense {
namespace {

constexpr std::uint32_t kMagic = 0x50434452;  // "RDCP"
// From version 4 the bytes state their own layout, so a new field needs no new version.
constexpr std::uint32_t kVersion = 4;

// The layouts of versions 1 to 3, which did not state theirs. Version 2 added the backlog, and
// version 3 added participants, former players and gifts.
std::string layout_of_version(std::uint32_t version) {
  const std::string backlog = version >= 2 ? " {u8 u8 u8}" : "";
  const std::string seats = "[{u1 i4 u4 i4 i4 i4 u4 {u4 i4}}]";
  const std::string players = version >= 3 ? "{" + seats + " {" + seats + "} {[{u1 u1 i8}]}}"
                                           : "{[{u1 i4 u4 i4 i4 i4 u4}]}";
  const std::string obstacles = "[{u4 {f12 f12} u1}] ";
  const std::string routes = "{" + obstacles + obstacles + obstacles + "u4}";
  return "{{{u4 u4 u1 u4 f4 u4 u4" + backlog + "} " + players +
         " {[{u4 u1 u1 {i4 i4} f4 f4 u4 u1}]}"                            // structures
         " {[{[u4] [u1] [f4] [f4] [f4] [f4] [f4] [f4] [f4] [u2] [u1]}]}"  // horde
         " {[{u4 u2 f12 f16 f12 f12 u4 u4 u2 u1 u1}]"                     // rigid bodies
         " [{u1 u1 u1 f4 f4 u4 u4 {f12 f12} u4}]}"                        // and their actors
         " {u4} {u8 u8 u8 u8 u8 u8 u8}} " +
         routes + " " + routes + "}";
}

// Skips the horde, whose partitions are hashed on their own.
struct HasherOfTheRest : engine::Hasher {
  [[nodiscard]] static bool skips(const Horde& /*horde*/) { return true; }
  [[nodiscard]] static bool skips(const ScriptFailure& /*failure*/) { return true; }
};

// Passes long columns straight to the hash, where engine::Hasher would copy them first.
struct ColumnHasher {
  std::uint64_t hash = 0;

  template <class T>
  void take(std::span<const T> values) {
    if (!values.empty()) hash = hash_bytes(std::as_bytes(values), hash);
  }
  void size(const auto& /*column*/) {}  // the hash covers its length
};

struct Header {
  std::uint32_t magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint64_t checksum = 0;
};

bool fits(const Players& players) {
  const auto is_valid = [&](const LobbyGift& gift) {
    constexpr std::int64_t kFarFromOverflow = std::int64_t{1} << 52U;
    return std::max(gift.from, gift.to) < players.seats.size() && gift.credits >= 0 &&
           gift.credits < kFarFromOverflow;
  };
  return players.seats.size() <= kMaxPlayers && players.former.list.size() <= kMaxFormerPlayers &&
         players.lobby_gifts.list.size() <= kMaxPlayers * kMaxPlayers &&
         std::ranges::all_of(players.lobby_gifts.list, is_valid);
}

bool fits(const PartitionSoldiers& soldiers, const Rules& rules) {
  const auto as_long = [&](const auto&... columns) {
    return ((columns.size() == soldiers.size()) && ...);
  };
  return as_long(soldiers.kind, soldiers.x, soldiers.y, soldiers.z, soldiers.vx, soldiers.vz,
                 soldiers.health, soldiers.max_health, soldiers.polygon, soldiers.jostled) &&
         std::ranges::all_of(soldiers.kind,
                             [&](KindId kind) { return kind < rules.enemies.size(); });
}

}  // namespace

std::uint64_t hash_of(const State& state, const nav::RouterRecord& foot_routes,
                      const nav::RouterRecord& vehicle_routes, Fork& fork) {
  const std::vector<PartitionSoldiers>& partitions = state.horde.partitions;
  std::vector<std::uint64_t> hashes(partitions.size());
  fork.each(partitions.size(), [&](std::size_t id) {
    ColumnHasher hasher;
    engine::visit_fields(hasher, partitions[id]);
    hashes[id] = hasher.hash;
  });

  HasherOfTheRest hasher;
  engine::visit_fields(hasher, std::as_const(hashes));
  engine::visit_fields(hasher, state);
  engine::visit_fields(hasher, foot_routes);
  engine::visit_fields(hasher, vehicle_routes);
  return hasher.fold();
}

void encode(const Checkpoint& checkpoint, game::Bytes& bytes) {
  bytes.assign(sizeof(Header), 0);
  engine::save_state(checkpoint, bytes);
  const Header header{.checksum =
                          hash_bytes(std::as_bytes(std::span(bytes)).subspan(sizeof header))};
  std::memcpy(bytes.data(), &header, sizeof header);
}

game::Bytes encode(const Checkpoint& checkpoint) {
  game::Bytes bytes;
  encode(checkpoint, bytes);
  return bytes;
}

Result<Checkpoint> decode_checkpoint(game::ByteView bytes) {
  Header header{0, 0};
  engine::Reader header_reader(bytes);
  engine::visit_fields(header_reader, header);
  if (bytes.size() < sizeof header || header.magic != kMagic)
    return fail("checkpoint", "this is not a checkpoint");
  if (header.version == 0 || header.version > kVersion) {
    return fail(
        "checkpoint",
        fmt::format("it has version {}, and this program reads up to {}", header.version, kVersion),
        "use a newer Redoubt");
  }
  const game::ByteView body = bytes.subspan(sizeof header);
  if (hash_bytes(std::as_bytes(body)) != header.checksum) {
    return fail("checkpoint", "it is damaged or cut short");
  }
  Result<Checkpoint> checkpoint =
      header.version == kVersion
          ? engine::load_state<Checkpoint>(body)
          : engine::load_state<Checkpoint>(engine::Reader(body), layout_of_version(header.version));
  if (!checkpoint) checkpoint.error().place = "checkpoint";
  return checkpoint;
}

Result<> check_fit(const Checkpoint& checkpoint, const Setup& setup) {
  const State& state = checkpoint.state;
  const Rules& rules = *setup.rules;
  if (state.horde.partitions.size() != setup.level->grid.count()) {
    return fail("checkpoint",
                fmt::format("it is of a map with another size than {}", setup.level->name));
  }
  const auto is_owned = [&](const auto& thing) {
    return thing.kind < rules.structures.size() && state.players.has_owner(thing.owner);
  };
  const auto actor_fits = [&](const Actor& actor) {
    return actor.role == Role::shell ? is_owned(actor) : actor.kind < rules.enemies.size();
  };
  const bool fit = fits(state.players) && fits(state.mode, rules) &&
                   std::ranges::all_of(
                       state.horde.partitions,
                       [&](const PartitionSoldiers& soldiers) { return fits(soldiers, rules); }) &&
                   std::ranges::all_of(state.structures.list, is_owned) &&
                   std::ranges::all_of(state.bodies.actors, actor_fits) &&
                   state.bodies.actors.size() == state.bodies.size() &&
                   std::ranges::all_of(state.bodies.rigid, [](const physics::Body& body) {
                     return body.shape < kShapes.size();
                   });
  if (!fit)
    return fail("checkpoint",
                fmt::format("it holds things that the rules {} do not have", rules.name));
  return {};
}

}  // namespace redoubt::defense
