// A real server that is killed at seeded moments. docs/testing.md says how to ask for more kills.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <thread>

#include "server/games/defense/defense.hpp"
#include "tests/e2e/restarting_server.hpp"
#include "tests/support/variable.hpp"
#include "tests/support/wine.hpp"

namespace redoubt::e2e {
namespace {

using wire::Refusal;

constexpr std::uint32_t kKillsPerMatch = 50;

// Old journals are removed as a match goes on, so this gathers them after every run.
void gather_steps(const store::MatchFolder& folder, std::map<Tick, store::Step>& steps) {
  const store::MatchFolder::Contents contents = folder.contents().value();
  for (const Tick start : contents.journals) {
    const store::Bytes file = folder.files().read(folder.journal_path(start)).value();
    const store::JournalFile journal = store::read_journal(file, start, "").value();
    for (const store::Entry& entry : journal.entries) {
      if (entry.step) steps.emplace(entry.step->tick, *entry.step);
    }
  }
}

// Returns how many recorded hashes it met.
int run_without_interruption(const store::MatchFolder& folder, std::map<Tick, store::Step>& steps) {
  SerialFork fork;
  const store::Origin origin = folder.read_origin().value();
  terrain::Map map =
      store::unpack_map(folder.read_map(origin.map_digest).value().bytes, "").value();
  const auto game = defense::game_type()
                        .load_level(map, fork, {})
                        .value()
                        ->create_game(origin.settings())
                        .value();
  int hashes = 0;
  for (Tick tick = 0; tick <= steps.rbegin()->first; ++tick) {
    const store::Step& step = steps.try_emplace(tick, store::Step{tick}).first->second;
    EXPECT_TRUE(store::replay_step(*game, step, engine::kSerial)) << "at tick " << tick;
    hashes += step.hash ? 1 : 0;
  }
  return hashes;
}

// Of a server that has gone. False if the connection should have ended by now, and has not.
bool reads_the_rest(const TestClient& client, bool was_killed) {
  const bool will_end = !was_killed || closes_sockets_of_the_killed();
  const auto enough = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  return eventually([&] {
    return client.closed_in_order || (!will_end && std::chrono::steady_clock::now() >= enough);
  });
}

void run_clients_for(std::chrono::microseconds time) {
  const auto moment = std::chrono::steady_clock::now() + time;
  EXPECT_TRUE(eventually([&] { return std::chrono::steady_clock::now() >= moment; }));
}

// Builds and sells, remembers what was acknowledged, and sends again what was not.
class KilledMatch : RestartingServer {
 public:
  explicit KilledMatch(std::uint32_t seed) : random_(seed) {}

  // The kill comes in play, in a drain or in the start that follows. Some runs end on a checkpoint.
  void play_and_kill() {
    ASSERT_NO_FATAL_FAILURE(resume());
    for (auto commands = 1 + (random_() % 5); commands > 0; --commands) {
      ASSERT_TRUE(eventually([&] { return take_answers(), unanswered_.empty(); }));
      send_one();
    }
    run_clients_for(std::chrono::microseconds(random_() % 60'000));

    const auto moment = random_() % 8;
    if (moment < 2) server->process().signal(Signal::interrupt);
    if (moment == 0) std::this_thread::sleep_for(std::chrono::microseconds(random_() % 4000));
    if (moment != 1) server->process().signal(Signal::kill);
    const std::optional<int> status = server->status();
    ASSERT_TRUE(status == 137 || (status == 0 && moment < 2)) << server->log();
    kills_ += status == 137 ? 1 : 0;
    ASSERT_TRUE(reads_the_rest(*ada, status == 137));
    take_answers();
    gather_steps(folder(), steps_);
    for (const auto& [sequence, answer] : acknowledged_) {
      ASSERT_TRUE(steps_.contains(answer.tick - 1)) << "command " << sequence << " is lost";
    }

    if (moment != 1 && moment != 2) return;
    server.emplace(flags());
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % 40'000));
    stop(Signal::kill);
    ++kills_;
  }

  void check_the_whole_match() {
    ASSERT_NO_FATAL_FAILURE(resume());
    ASSERT_TRUE(eventually([&] { return take_answers(), unanswered_.empty(); }));
    server.reset();
    gather_steps(folder(), steps_);
    std::size_t orders = 0;
    for (const auto& [tick, step] : steps_) {
      orders += std::ranges::count_if(step.commands, &game::Command::sequence);
    }
    EXPECT_EQ(orders, ada->sequence);
    EXPECT_GT(run_without_interruption(folder(), steps_), 0);
  }

  [[nodiscard]] std::uint32_t kills() const { return kills_; }
  [[nodiscard]] std::size_t commands() const { return acknowledged_.size(); }

 private:
  void resume() {
    const bool recovers = !match_id.empty();
    ASSERT_NO_FATAL_FAILURE(start());
    ASSERT_EQ(recoveries("exact"), recovers ? 1 : 0) << server->log();
    for (const EntityId wall : standing_) ASSERT_TRUE(ada->world.structures().contains(wall));
    // Asked again, the server must remember each answer that it gave.
    for (const auto& [sequence, first] : acknowledged_) {
      if (sequence + 2 < ada->sequence) continue;
      const TestClient::Answer again = ada->command(client::start_message(sequence));
      EXPECT_EQ(std::tie(again.tick, again.structure), std::tie(first.tick, first.structure));
    }
    ada->answers.clear();
    for (const auto& [sequence, message] : unanswered_) ada->connection.send(message);
  }

  void send_one() {
    const std::uint32_t sequence = ada->next();
    if (standing_.size() >= 8) {
      const EntityId wall = standing_.extract(standing_.begin()).value();
      unanswered_[sequence] = client::sell_message(sequence, wall);
      sales_.insert(sequence);
    } else {
      const Cell cell{static_cast<int>(2 + (random_() % 28)),
                      static_cast<int>(10 + (random_() % 8))};
      unanswered_[sequence] = client::build_message(sequence, 0, cell);
    }
    ada->connection.send(unanswered_[sequence]);
  }

  void take_answers() {
    for (const auto& [sequence, answer] : std::exchange(ada->answers, {})) {
      if (!answer.durable) {
        ada->connection.send(unanswered_.at(sequence));
        continue;
      }
      unanswered_.erase(sequence);
      acknowledged_[sequence] = answer;
      const bool built = answer.refusal == Refusal::Accepted && !sales_.contains(sequence);
      if (built) standing_.insert(answer.structure);
    }
  }

  std::mt19937 random_;
  std::uint32_t kills_ = 0;
  std::map<Tick, store::Step> steps_;
  std::map<std::uint32_t, client::Bytes> unanswered_;
  std::map<std::uint32_t, TestClient::Answer> acknowledged_;
  std::set<std::uint32_t> sales_;
  std::set<EntityId> standing_;
};

TEST(Kills, LoseNoAcknowledgedCommandAndChangeNoHash) {
  const std::uint32_t wanted = number_in_variable("REDOUBT_TEST_KILLS", 20);
  std::uint32_t kills = 0;
  std::size_t commands = 0;
  for (std::uint32_t seed = number_in_variable("REDOUBT_TEST_SEED", 1); kills < wanted; ++seed) {
    SCOPED_TRACE("REDOUBT_TEST_SEED=" + std::to_string(seed));
    KilledMatch match(seed);
    while (match.kills() < std::min(wanted, kKillsPerMatch)) {
      ASSERT_NO_FATAL_FAILURE(match.play_and_kill());
    }
    ASSERT_NO_FATAL_FAILURE(match.check_the_whole_match());
    kills += match.kills();
    commands += match.commands();
  }
  fmt::print("{} kills, {} acknowledged commands\n", kills, commands);
}

}  // namespace
}  // namespace redoubt::e2e
