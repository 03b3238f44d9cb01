// A real server with one match of tanks and one player, which is started again on its data folder.
#pragma once

#include <gtest/gtest.h>

#include "server/store/match_folder.hpp"
#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {

struct RestartingServer {
  [[nodiscard]] Words flags() const {
    return {"--data-dir",      data.path(),
            "--map",           "tests/e2e/browser/fixtures/yard.toml",
            "--rules",         "tests/match/fixtures/tanks.toml",
            "--drain-seconds", drain_seconds};
  }

  // The first call opens the match and starts it, with the sequence 1.
  void start() {
    server.emplace(flags());
    const bool is_new = match_id.empty();
    if (is_new) match_id = server->open_match(R"({"seed":3})");
    const std::uint32_t sequence = ada ? ada->sequence : 1;
    for (int tries = 0; tries < 10'000; ++tries) {
      ada.emplace(server->play_port);
      if (ada->join(match_id, "Ada", false, {token}) || ada->goodbye != wire::Farewell::Recovering)
        break;
    }
    ASSERT_NE(ada->world.welcome(), nullptr) << server->log();
    token = ada->token();
    ada->sequence = sequence;
    if (is_new) durably(client::start_message(1));
  }

  void stop(Signal signal) const {
    server->process().signal(signal);
    EXPECT_EQ(server->status(), signal == Signal::kill ? 137 : 0);
  }

  // A busy disk may need to be asked more than once.
  TestClient::Answer durably(const client::Bytes& message) {
    TestClient::Answer answer;
    for (int tries = 0; tries < 400 && !answer.durable; ++tries) {
      ada->answers.clear();
      answer = ada->command(message);
    }
    EXPECT_TRUE(answer.durable);
    return answer;
  }

  [[nodiscard]] store::MatchFolder folder() const { return {data.path(), match_id}; }
  [[nodiscard]] double recoveries(const std::string& outcome) const {
    return server->metric("redoubt_recoveries_total{outcome=\"" + outcome + "\"}");
  }

  ScratchFolder data;
  std::string drain_seconds = "0";
  std::optional<TestServer> server;
  std::optional<TestClient> ada;
  std::string match_id;
  std::string token;
};

}  // namespace redoubt::e2e
