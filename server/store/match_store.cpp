#include "server/store/match_store.hpp"

#include <fmt/format.h>

#include <utility>

namespace redoubt::store {

std::string Part::name() const {
  if (kind == Kind::origin) return "origin";
  if (kind == Kind::map) return fmt::format("{:016x}.terrain", number);
  return fmt::format("{:010}.{}", number, kind == Kind::journal ? "journal" : "checkpoint");
}

Result<Origin> MatchStore::read_origin() const {
  const std::string where = place(Part::origin());
  Result<Origin> origin = read(Part::origin()).and_then([&](const Bytes& file) {
    return read_origin_file(file, where);
  });
  if (!origin || origin->match_id == match_id()) return origin;
  return fail(where, "this is the origin of match " + origin->match_id,
              "give the folder that name");
}

Result<PackedMap> MatchStore::read_map(std::uint64_t digest) const {
  const Part part = Part::map(digest);
  return read(part)
      .and_then([&](const Bytes& file) { return read_map_file(file, place(part)); })
      .map([&](Bytes bytes) { return PackedMap{std::move(bytes), digest}; });
}

Result<Checkpoint> MatchStore::read_checkpoint(Tick tick) const {
  const Part part = Part::checkpoint(tick);
  Result<Checkpoint> checkpoint = read(part).and_then(
      [&](const Bytes& file) { return read_checkpoint_file(file, place(part)); });
  if (!checkpoint || checkpoint->head.tick == tick) return checkpoint;
  return fail(place(part), "it is of another tick than its name");
}

}  // namespace redoubt::store
