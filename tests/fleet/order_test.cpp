#include "server/fleet/order.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "shared/core/file.hpp"

namespace redoubt::fleet {
namespace {

using testing::HasSubstr;

TEST(Order, EveryFieldReachesTheRequest) {
  const host::MatchRequest request =
      parse_order(R"({"id":"abcdefghijk1","map":"ford","rules":"blitz","difficulty":"hard",
                      "private":false,"seed":18446744073709551615})")
          .value();
  EXPECT_EQ(request.id, "abcdefghijk1");
  EXPECT_EQ(request.map, "ford");
  EXPECT_EQ(request.rules, "blitz");
  EXPECT_EQ(request.difficulty, game::Difficulty::hard);
  EXPECT_FALSE(request.is_private);
  EXPECT_EQ(request.seed, UINT64_MAX);
}

TEST(Order, IsPrivateUnlessItSaysOtherwise) {
  const host::MatchRequest request = parse_order(R"({"id":"abcdefghijk1","map":null})").value();
  EXPECT_TRUE(request.is_private);
  EXPECT_FALSE(request.map);
}

TEST(Order, AnIdCanNameNoOtherFolderAndIsHardToGuess) {
  for (const char* id : {R"("../../abcdefghijkl")", R"("abcdefghijk")", R"("ABCDEFGHIJKL")",
                         R"("abcdefghijkl\u0000")", R"("abcdefghijklmnopqrstuvwxyz0123456")",
                         "123456789012", "null"}) {
    const auto order = parse_order(std::string(R"({"id":)") + id + "}");
    ASSERT_FALSE(order) << id;
    EXPECT_EQ(order.error().message(), "id must be 12 to 32 small letters and digits");
  }
}

TEST(Order, AMistakeIsNamedWithItsId) {
  for (const auto& [field, complaint] :
       std::map<std::string, std::string>{{R"("map":7)", "map must be a name"},
                                          {R"("difficulty":"brutal")", "easy, normal or hard"},
                                          {R"("difficulty":[])", "easy, normal or hard"},
                                          {R"("private":"yes")", "true or false"},
                                          {R"("seed":-1)", "0 or more"},
                                          {R"("enemies":2000000)", "unknown field \"enemies\""}}) {
    const auto order = parse_order(R"({"id":"abcdefghijk1",)" + field + "}");
    ASSERT_FALSE(order) << field;
    EXPECT_EQ(order.error().place, "abcdefghijk1");
    EXPECT_THAT(order.error().cause, HasSubstr(complaint));
  }
}

TEST(Order, IsOneSmallObject) {
  std::string text = R"({"id":"abcdefghijk1"})";
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_FALSE(parse_order(text.substr(0, size)));
  }
  EXPECT_FALSE(parse_order(std::string(kMaxOrderBytes, '[')));
  text.resize(kMaxOrderBytes, ' ');
  EXPECT_TRUE(parse_order(text));
  EXPECT_THAT(parse_order(text + " ").error().cause, HasSubstr("may have 1024"));
}

TEST(Order, EachSlotHasOneName) {
  for (const char* name : {"0", "7", "255"}) EXPECT_TRUE(is_slot(name)) << name;
  for (const char* name : {"", "256", "-1", "07", "+7", "a"}) EXPECT_FALSE(is_slot(name)) << name;
}

TEST(Order, TheExampleAllocationHoldsOne) {
  const std::string text = read_file("deploy/kubernetes/allocation.yaml", kMebibyte).value();
  const std::string lead = "redoubt/order-0: '";
  const std::size_t start = text.find(lead) + lead.size();
  EXPECT_TRUE(parse_order(text.substr(start, text.find('\'', start) - start)));
}

}  // namespace
}  // namespace redoubt::fleet
