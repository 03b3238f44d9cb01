// A match whose tick throws, or takes the process with it.
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "server/host/crash_marks.hpp"
#include "shared/core/check.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::host {
namespace {

namespace fs = std::filesystem;
using How = Recovered::How;

struct BrokenLink final : match::Link {
  void send(stream::SharedMessage /*message*/) override { REDOUBT_CHECK(!is_broken); }
  [[nodiscard]] bool congested() const override { return false; }
  void dismiss(wire::Farewell /*reason*/, std::string_view /*why*/) override {}

  bool is_broken = false;
};

struct FailingMatch : match::MatchFixture {
  FailingMatch() {
    stored.open(small_ground(), tank_rules());
    stored.update();
  }

  How restart() { return StoredMatch(data.path(), catalog).recover(); }
  void crash_in_its_tick() const { data.write("matches/abc/crashed", ""); }

  ScratchFolder data;
  StoredMatch stored{data.path(), catalog};
  std::string mark = stored.folder.crash_mark_path().string();
};

TEST_F(FailingMatch, IsStoppedAndSetAsideWhileOthersPlayOn) {
  const auto link = std::make_shared<BrokenLink>();
  const match::JoinedClient player(*stored.room, "Ada");
  ASSERT_TRUE(stored.room->enter({.link = link, .spectator = true}));
  ticker.add(std::move(stored.match));
  const match::JoinedClient other(*open(), "Bob");
  update(4);
  link->is_broken = true;
  update(20);
  stored.workers.run_all();

  EXPECT_EQ(player.link->farewell, wire::Farewell::MatchClosed);
  EXPECT_EQ(ticker.failed_matches(), 1);
  EXPECT_EQ(games.at(0)->state().progress.tick, 24);
  EXPECT_TRUE(store::find_stored_matches(data.path()).value().empty());
  fs::rename(data.path("set-aside/abc"), stored.folder.path());
  EXPECT_EQ(restart(), How::exactly) << "its map was kept for it";
}

TEST_F(FailingMatch, IsNotResumedAfterTwoCrashesInARow) {
  crash_in_its_tick();
  EXPECT_EQ(restart(), How::exactly);
  EXPECT_EQ(restart(), How::exactly);
  crash_in_its_tick();
  EXPECT_EQ(restart(), How::exactly);
  crash_in_its_tick();
  EXPECT_EQ(restart(), How::set_aside);

  fs::rename(data.path("set-aside/abc"), stored.folder.path());
  EXPECT_EQ(restart(), How::exactly);
}

TEST_F(FailingMatch, ALongTickIsMarkedUntilItEnds) {
  {
    const CrashScope scope(mark, now);
    mark_long_scopes(now + kSuspiciousTick - kTickPeriod);
    EXPECT_FALSE(fs::exists(mark));
    mark_long_scopes(now + kSuspiciousTick);
    EXPECT_TRUE(fs::exists(mark));
  }
  EXPECT_FALSE(fs::exists(mark));
}

#ifndef _WIN32  // where a death test starts afresh, with another scratch folder
void crash_within(const std::string& mark, int signal, bool on_another_thread) {
  std::stop_source stopped;
  stopped.request_stop();
  watch_crash_scopes(stopped.get_token());
  const CrashScope scope(mark, {});
  on_another_thread ? std::thread(std::raise, signal).join() : void(std::raise(signal));
}

TEST_F(FailingMatch, AFatalSignalMarksItButAKillDoesNot) {
  EXPECT_EXIT(crash_within(mark, SIGKILL, false), testing::KilledBySignal(SIGKILL), "");
  EXPECT_FALSE(fs::exists(mark));
  EXPECT_EXIT(crash_within(mark, SIGSEGV, false), testing::KilledBySignal(SIGSEGV), "");
  EXPECT_TRUE(fs::remove(mark));
  EXPECT_EXIT(crash_within(mark, SIGABRT, true), testing::KilledBySignal(SIGABRT), "");
  EXPECT_TRUE(fs::remove(mark));
}
#endif

}  // namespace
}  // namespace redoubt::host
