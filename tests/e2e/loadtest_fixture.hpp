// Runs `redoubt-loadtest`, and reads its report.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/e2e/harness.hpp"

namespace redoubt::e2e {

struct LoadTest : testing::Test {
  [[nodiscard]] Program start(Words flags) const {
    flags.insert(flags.end(), {"--json", folder.path("report.json")});
    return {"redoubt-loadtest", flags};
  }

  [[nodiscard]] nlohmann::json report() const {
    return nlohmann::json::parse(folder.read("report.json"));
  }

  // On a busy machine it may rightly say that it lagged, which no test should hang on.
  void expect_status(const Program& program, int status) const {
    const std::optional<int> actual = program.process().wait(10 * kPatience);  // qemu bakes slowly
    EXPECT_EQ(actual, report().at("generator_lag_ms").at("p99") > 100 ? 3 : status)
        << program.log();
  }

  nlohmann::json play_cleanly(const Words& flags) const { return ends_cleanly(start(flags)); }

  // For a run that would go on for an hour, once it has done what the test waits for.
  nlohmann::json stop_cleanly(const Program& program) const {
    program.process().signal(Signal::interrupt);
    return ends_cleanly(program);
  }

  void expect_complaint(const Words& flags, const std::string& complaint, int status = 1) const {
    const Program program = start(flags);
    EXPECT_EQ(program.status(), status);
    EXPECT_PRED2(contains, program.log(), complaint);
  }

  nlohmann::json ends_cleanly(const Program& program) const {
    expect_status(program, 0);
    nlohmann::json json = report();
    for (const char* key : {"errors", "disconnects", "desyncs"})
      EXPECT_EQ(json.at(key), 0) << json.at("problems");
    EXPECT_GE(json.at("builds_accepted").get<int>() * 5, json.at("commands").get<int>())
        << json.at("problems");
    EXPECT_GT(json.at("snapshots"), 0);
    return json;
  }

  ScratchFolder folder;
};

}  // namespace redoubt::e2e
