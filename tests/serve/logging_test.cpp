#include "server/serve/logging.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "shared/core/random.hpp"

namespace redoubt::serve {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::system_clock::time_point kTime{86'400s + 7ms};

TEST(Logging, ALineHasItsTimeItsLevelAndItsMatch) {
  EXPECT_EQ(text_line({kTime, "info", "k3", "\"Ada\" left"}),
            "1970-01-02T00:00:00.007Z info match k3: \"Ada\" left\n");
  EXPECT_EQ(
      json_line({kTime, "info", "k3", "\"Ada\" left"}),
      R"({"time":"1970-01-02T00:00:00.007Z","level":"info","match":"k3","message":"\"Ada\" left"})"
      "\n");
}

TEST(Logging, AMessageCannotClaimAMatch) {
  EXPECT_EQ(json_line({kTime, "info", "", "match k3: left"}),
            R"({"time":"1970-01-02T00:00:00.007Z","level":"info","message":"match k3: left"})"
            "\n");
}

TEST(Logging, NoBytesCanForgeALineOrAField) {
  const std::string forgery = "x\",\"level\":\"error\"}\n{\"message\":\"界\x1b[2J";
  EXPECT_EQ(nlohmann::json::parse(json_line({kTime, "info", "", forgery})).at("message"), forgery);

  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::string message = forgery;
    for (int i = 0; i < 20; ++i) message += static_cast<char>(random.next());
    const log::Entry entry{kTime, "info", message, message};
    for (const std::string& line : {text_line(entry), json_line(entry)}) {
      EXPECT_EQ(line.find_first_of("\n\r\x1b"), line.size() - 1);
    }
    EXPECT_EQ(nlohmann::json::parse(json_line(entry)).at("level"), "info");
  }
}

}  // namespace
}  // namespace redoubt::serve
