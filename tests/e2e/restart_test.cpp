// A real server that is killed, or drained, and started again on the same data folder.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <set>

#include "server/store/match_folder.hpp"
#include "tests/e2e/harness.hpp"
#include "tests/support/wine.hpp"

namespace redoubt::e2e {
namespace {

using wire::Refusal;

struct Restart : testing::Test {
  void start(const std::string& drain_seconds = "0") {
    server.emplace(Words{"--data-dir", data.path(), "--allow-load-test", "--map",
                         "tests/e2e/browser/fixtures/yard.toml", "--drain-seconds", drain_seconds});
    if (match_id.empty()) match_id = server->open_match(R"({"enemies":150,"seed":3})");
    for (int tries = 0; tries < 10'000; ++tries) {
      ada.emplace(server->play_port);
      if (ada->join(match_id, "Ada", false, {token}) || ada->goodbye != wire::Farewell::Recovering)
        break;
    }
    ASSERT_NE(ada->world.welcome(), nullptr) << server->log();
    token = ada->token();
  }

  ScratchFolder data;
  std::optional<TestServer> server;
  std::optional<TestClient> ada;
  std::string match_id;
  std::string token;
};

// Old journals are removed as a match goes on, so this gathers them after every run.
void gather_steps(const store::MatchFolder& folder, std::map<Tick, store::Step>& steps) {
  for (const Tick start : folder.journals()) {
    std::ifstream stream(folder.journal_path(start), std::ios::binary);
    const store::JournalFile journal = store::read_journal(stream, "").value();
    for (const store::Entry& entry : journal.entries) {
      if (entry.step) steps.emplace(entry.step->tick, *entry.step);
    }
  }
}

// Returns how many recorded hashes it met.
int run_without_interruption(const store::MatchFolder& folder, std::map<Tick, store::Step>& steps) {
  SerialFork fork;
  const store::Origin origin = folder.read_origin().value();
  const terrain::Map map =
      store::unpack_map(folder.read_map(origin.map_digest).value().bytes, "").value();
  game::Game game(
      store::setup_of(origin, game::bake_level(map, fork).value(),
                      std::make_shared<game::Rules>(game::parse_rules(origin.rules, "").value())));
  int hashes = 0;
  for (Tick tick = 0; tick <= steps.rbegin()->first; ++tick) {
    const store::Step& step = steps.try_emplace(tick, store::Step{tick}).first->second;
    EXPECT_TRUE(store::run_again(game, step, engine::kSerial)) << "at tick " << tick;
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

// Builds and sells, remembers what was acknowledged, and sends again what was not.
struct Builder {
  void send_one(TestClient& client) {
    const std::uint32_t sequence = ++last_sequence;
    if (standing.size() >= 3) {
      unanswered[sequence] =
          client::sell_message(sequence, standing.extract(standing.begin()).value());
      sales.insert(sequence);
    } else {
      const Cell cell{static_cast<int>(2 + (random() % 28)), static_cast<int>(10 + (random() % 8))};
      unanswered[sequence] = client::build_message(sequence, 2, cell);
    }
    client.connection.send(unanswered[sequence]);
  }

  void take_answers(TestClient& client) {
    for (const auto& [sequence, answer] : std::exchange(client.answers, {})) {
      EXPECT_TRUE(answer.durable);
      unanswered.erase(sequence);
      acknowledged[sequence] = answer;
      const bool built = answer.refusal == Refusal::Accepted && !sales.contains(sequence);
      if (built) standing.insert(answer.structure);
    }
  }

  std::mt19937 random{20};
  std::uint32_t last_sequence = 0;
  std::map<std::uint32_t, client::Bytes> unanswered;
  std::map<std::uint32_t, TestClient::Answer> acknowledged;
  std::set<std::uint32_t> sales;
  std::set<EntityId> standing;
};

TEST_F(Restart, TwentyKillsLoseNoAcknowledgedCommandAndChangeNoHash) {
  Builder builder;
  std::map<Tick, store::Step> steps;
  const auto resume = [&] {
    start();
    // Asked again, the server must remember each answer that it gave.
    for (const auto& [sequence, first] : builder.acknowledged) {
      if (sequence + 4 < builder.last_sequence) continue;
      const TestClient::Answer again = ada->command(client::start_message(sequence));
      EXPECT_EQ(std::tie(again.tick, again.structure), std::tie(first.tick, first.structure));
    }
    ada->answers.clear();
    for (const auto& [sequence, message] : builder.unanswered) ada->connection.send(message);
  };

  // Every sixth run ends in a drain, so that later ones recover from a checkpoint.
  for (int run = 1, kills = 0; kills < 20; ++run) {
    ASSERT_NO_FATAL_FAILURE(resume());
    for (auto commands = 1 + (builder.random() % 5); commands > 0; --commands) {
      ASSERT_TRUE(
          eventually([&] { return builder.take_answers(*ada), builder.unanswered.empty(); }));
      builder.send_one(*ada);
    }
    // Somewhere between that command's sending and its answer, or just after.
    const auto moment =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(builder.random() % 60);
    ASSERT_TRUE(eventually([&] { return std::chrono::steady_clock::now() >= moment; }));
    const bool drains = run % 6 == 0;
    server->process().signal(drains ? Signal::terminate : Signal::kill);
    ASSERT_EQ(server->status(), drains ? 0 : 137);
    kills += drains ? 0 : 1;
    ASSERT_TRUE(reads_the_rest(*ada, !drains));
    builder.take_answers(*ada);
    gather_steps(store::MatchFolder(data.path(), match_id), steps);
    for (const auto& [sequence, answer] : builder.acknowledged) {
      ASSERT_TRUE(steps.contains(answer.tick - 1)) << "command " << sequence << " is lost";
    }
  }

  ASSERT_NO_FATAL_FAILURE(resume());
  ASSERT_TRUE(eventually([&] { return builder.take_answers(*ada), builder.unanswered.empty(); }));
  EXPECT_EQ(server->metric(R"(redoubt_recoveries_total{outcome="exact"})"), 1);
  server.reset();
  const store::MatchFolder folder(data.path(), match_id);
  gather_steps(folder, steps);
  std::size_t orders = 0;
  for (const auto& [tick, step] : steps) {
    orders += std::ranges::count_if(step.commands, &game::Command::sequence);
  }
  EXPECT_EQ(orders, builder.last_sequence);
  EXPECT_GT(builder.sales.size(), 5);
  EXPECT_GT(run_without_interruption(folder, steps), 3);
}

TEST_F(Restart, ADrainFailsReadinessWarnsThePlayersAndKeepsTheirMatch) {
  ASSERT_NO_FATAL_FAILURE(start("600"));
  const EntityId wall = ada->command(client::build_message(1, 2, {4, 12})).structure;
  server->process().signal(Signal::terminate);
  ASSERT_TRUE(eventually([&] { return !ada->notices.empty(); }));
  EXPECT_PRED2(contains, ada->notices.front(), "goes on when it is back");
  EXPECT_EQ(request(server->ops_port, "GET /readyz").status, 503);
  EXPECT_EQ(request(server->ops_port, "GET /healthz").status, 200);
  EXPECT_PRED2(contains, request(server->play_port, "POST /api/matches").body, "draining");
  EXPECT_TRUE(ada->plays_on());

  server->process().signal(Signal::terminate);
  EXPECT_EQ(ada->farewell(), wire::Farewell::ShuttingDown);
  EXPECT_EQ(server->status(), 0);
  const Tick tick = ada->world.status().tick;
  ASSERT_NO_FATAL_FAILURE(start());
  EXPECT_GE(ada->world.status().tick, tick);
  EXPECT_TRUE(ada->world.structures().contains(wall));
}

TEST_F(Restart, ASecondServerIsRefusedTheSameFolder) {
  ASSERT_NO_FATAL_FAILURE(start());
  const Program second("redoubt", serve_with({"--data-dir", data.path()}));
  EXPECT_EQ(second.status(), 1);
  EXPECT_PRED2(contains, second.log(), "another server is using this data folder");
}

}  // namespace
}  // namespace redoubt::e2e
