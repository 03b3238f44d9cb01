// Plays small matches with a recorder attached, as Host would, and reads back what it wrote.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "client/cpp/world.hpp"
#include "server/replay/archive.hpp"
#include "server/replay/folder_store.hpp"
#include "server/replay/verify.hpp"
#include "tests/support/defense.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::replay {

inline constexpr const char* kFixture = "tests/replay/fixtures/replay_v1.rdr";
inline constexpr Tick kSecond = kTicksPerSecond;
inline constexpr Tick kSkirmishTicks = 25 * kSecond;  // from the start until it is won

// Soldiers and tanks cross 64 x 32 m of flat ground.
store::Origin skirmish(std::string id = "abc");

struct SavedState {
  Tick tick = 0;
  game::Bytes bytes;
};

class RecordedMatch {
 public:
  RecordedMatch(Archive& archive, const store::Origin& origin,
                const std::optional<SavedState>& recovered = {}, std::int64_t epoch = 0);

  void tick(const std::vector<defense::Command>& commands = {});
  void run_to(Tick tick);
  // Ada joins, builds a gun and a cannon, and starts the match: one tick for each.
  void open();
  void chat(const std::string& text);
  [[nodiscard]] SavedState save();
  // Both wait until the store has it all.
  void flush() { archive_.write_all(); }
  void part(bool for_good);

  [[nodiscard]] Tick now() const { return game->status().tick; }

  engine::Schedule schedule = engine::kSerial;
  std::unique_ptr<match::MatchObserver> observer;
  std::unique_ptr<game::Game> game;

 private:
  Archive& archive_;
  bool saved_ = false;
};

// A replay in memory.
struct ReplayBytes {
  explicit ReplayBytes(const std::string& bytes) : stream(bytes) {}

  [[nodiscard]] ReplayIndex index() { return reader->index().value(); }
  [[nodiscard]] Verified verify();
  // Why it does not verify; empty if it does.
  [[nodiscard]] std::string fault() { return verify().fault.value_or(Error{}).cause; }
  // A client world that has received only the Welcome.
  [[nodiscard]] client::World spectator();
  // Calls `after` for each message.
  void play(std::size_t reel, client::World& world,
            const std::function<void(const wire::ServerMessage&)>& after = {});
  [[nodiscard]] client::World play_all();

  std::istringstream stream;
  Result<ReplayReader> reader = ReplayReader::open(stream, "a.rdr");
};

// All that the world shows, as text to compare.
std::string picture_of(const client::World& world);

inline constexpr ArchiveOptions kRoomyArchive{std::uint64_t{1} << 30U};

// Records `ticks` ticks of a match, and ends it.
void record(Archive& archive, const store::Origin& origin, Tick ticks);

struct ReplayTest : testing::Test {
  [[nodiscard]] std::string file(const std::string& id = "abc") const {
    return folder.read(id + ".rdr");
  }

  ScratchFolder folder;
  FolderStore files{folder.path()};
};

}  // namespace redoubt::replay
