// Recovers one match from storage, with every command that is still readable.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "server/engine/pool.hpp"
#include "server/host/catalog.hpp"
#include "server/match/match.hpp"
#include "server/store/saved_match.hpp"

namespace redoubt::host {

struct Recovered {
  enum class How : std::uint8_t {
    exactly,      // replayed to the last entry, and every hash matched
    reapplied,    // the journal is intact, but the game state diverged
    with_losses,  // some of the journal is damaged or missing, and the rest was applied
    set_aside,    // nothing was usable, so there is no match
    interrupted,  // the server is stopping or has lost the match, and nothing has changed
  };

  How how = How::set_aside;
  std::shared_ptr<match::Room> room;
  std::unique_ptr<match::Match> match;  // waiting for its players
};

// Builds a match's services around the given journal. `recovered_from` is for the observer.
using MakeServices = std::function<match::Services(
    const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
    std::shared_ptr<store::Journal> journal, std::optional<Tick> recovered_from)>;

// One thread at a time uses it. It logs what it does.
class Recovery {
 public:
  using Now = std::function<Clock::time_point()>;

  Recovery(Catalog& catalog, engine::Pool& pool, store::JournalWorkers& workers,
           MakeServices make_services, Now now);

  [[nodiscard]] Recovered recover(const std::shared_ptr<const store::MatchStore>& store,
                                  const std::stop_token& stop);

 private:
  struct Stored;

  [[nodiscard]] Result<Recovered> resume(const std::shared_ptr<const store::MatchStore>& store,
                                         const std::stop_token& stop,
                                         std::optional<Error> divergence = {});
  [[nodiscard]] Result<Stored> load(const std::shared_ptr<const store::MatchStore>& store);
  [[nodiscard]] Result<LoadedMap> map_of(const store::MatchStore& store,
                                         const store::Origin& origin, const game::GameType& type);
  // Without a reapplier it compares hashes, and returns the first tick whose hash differs.
  [[nodiscard]] std::optional<Tick> replay_entries(match::Match& match,
                                                   std::span<store::Entry> entries,
                                                   match::CommandReapplier* reapplier,
                                                   const std::stop_token& stop);

  Catalog& catalog_;
  engine::Pool& pool_;
  store::JournalWorkers& workers_;
  MakeServices make_services_;
  Now now_;
};

}  // namespace redoubt::host
