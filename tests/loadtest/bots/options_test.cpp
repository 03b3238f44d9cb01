#include "loadtest/bots/options.hpp"

#include <gtest/gtest.h>

namespace redoubt::loadtest {
namespace {

TEST(Options, ReadTheAddressThatTheServerPrints) {
  EXPECT_EQ(parse_url("http://127.0.0.1:7777/")->text(), "http://127.0.0.1:7777");
  EXPECT_EQ(parse_url("HTTP://Example.org")->text(), "http://example.org:80");
  EXPECT_EQ(parse_url("http://[::1]:9")->host, "::1");
  EXPECT_EQ(parse_url("https://a")->text(), "https://a:443");
  EXPECT_EQ(parse_url("https://a/Games/TD/")->text(), "https://a:443/Games/TD");
  for (const char* text : {"127.0.0.1:7777", "ftp://a", "http://", "http://a:0", "http://a:70000",
                           "http://a/b?c", "http://a/#b", "http://u@a", "http://[::1"}) {
    EXPECT_FALSE(parse_url(text)) << text;
  }
}

}  // namespace
}  // namespace redoubt::loadtest
