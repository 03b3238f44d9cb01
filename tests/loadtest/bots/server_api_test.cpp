#include "loadtest/bots/server_api.hpp"

#include <gtest/gtest.h>

namespace redoubt::loadtest {
namespace {

TEST(MatchRequest, NamesTheGameOnlyIfItIsNotTheDefault) {
  EXPECT_EQ(match_request_body({}, 7), R"({"seed":7})");
  EXPECT_EQ(match_request_body({.game = "chess"}, 7), R"({"game":"chess","seed":7})");
}

}  // namespace
}  // namespace redoubt::loadtest
