// Brings one match back from its folder, as far as what is there can be trusted.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stop_token>

#include "server/engine/pool.hpp"
#include "server/match/catalog.hpp"
#include "server/match/match.hpp"

namespace redoubt::match {

// After this many recoveries that never ended, a match is taken for their cause.
inline constexpr std::uintmax_t kMaxRecoveryAttempts = 2;

struct Recovered {
  enum class How : std::uint8_t {
    exactly,          // to the journal's last entry, with every recorded hash met
    from_checkpoint,  // its journal was set aside
    set_aside,        // all of it was, and there is no match
    interrupted,      // the server is stopping, and nothing has changed
  };

  How how = How::set_aside;
  std::shared_ptr<Room> room;
  std::unique_ptr<Match> match;  // waiting for its players
};

// What a match needs besides its journal, which is given. `recovered_from` is for its witness.
using MakeServices = std::function<Services(
    const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
    std::shared_ptr<Journal> journal, std::optional<Tick> recovered_from)>;

// One thread at a time uses it. It logs what it does.
class Recovery {
 public:
  Recovery(Catalog& catalog, engine::Pool& pool, Scribes& scribes, MakeServices make_services);

  [[nodiscard]] Recovered recover(const store::MatchFolder& folder, const std::stop_token& stop);

 private:
  [[nodiscard]] Result<Recovered> resume(const store::MatchFolder& folder,
                                         const std::stop_token& stop,
                                         std::optional<Error> divergence = {});
  [[nodiscard]] Result<Ground> ground_of(const store::MatchFolder& folder,
                                         const store::Origin& origin);
  // The first tick whose hash differs, if any does.
  [[nodiscard]] std::optional<Tick> run_again(Match& match, std::span<const store::Entry> entries,
                                              const std::stop_token& stop);

  Catalog& catalog_;
  engine::Pool& pool_;
  Scribes& scribes_;
  MakeServices make_services_;
  std::map<std::uint64_t, Ground> retired_;  // maps that the catalog no longer has, by digest
};

}  // namespace redoubt::match
