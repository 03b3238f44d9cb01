#include "loadtest/bots/server_api.hpp"

#include <gtest/gtest.h>

namespace redoubt::loadtest {
namespace {

TEST(MatchRequest, NamesTheGameOnlyIfItIsNotTheDefault) {
  EXPECT_EQ(match_request_body({}, 7), R"({"seed":7})");
  EXPECT_EQ(match_request_body({.game = "chess"}, 7), R"({"game":"chess","seed":7})");
}

TEST(Request, CarriesCredentialsOnlyToTheApi) {
  using Headers = decltype(client::HttpRequest::headers);
  Options options{.password = "a b"};
  EXPECT_EQ(request_to("/app.js", options).headers, Headers());
  EXPECT_EQ(request_to("/api/matches", options).headers,
            (Headers{{"Authorization", "Bearer a%20b"}}));
  options.tickets.secret = std::string(32, 's');
  EXPECT_TRUE(request_to("/api/matches", options).headers.at(0).second.starts_with("Bearer eyJ"));
}

}  // namespace
}  // namespace redoubt::loadtest
