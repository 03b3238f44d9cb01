#include "server/net/host_name.hpp"

#include <gtest/gtest.h>

namespace redoubt::net {
namespace {

using Names = std::vector<std::string>;

TEST(HostNames, AddressesAndLocalhostNeedNoPattern) {
  for (const char* host : {"127.0.0.1", "192.0.2.1:7777", "[::1]", "[2001:DB8::1]:80", "localhost",
                           "LocalHost.:7777", "game.localhost"}) {
    EXPECT_TRUE(is_allowed_host(host, {})) << host;
  }
  for (const char* host : {"example.org", "127.0.0.1.example.org", "localhost.example.org",
                           "notlocalhost", "localhost:x", "localhost:1@example.org", "[localhost]",
                           "::1", "[::1]x", "localhost..", ":", "["}) {
    EXPECT_FALSE(is_allowed_host(host, {})) << host;
  }
}

TEST(HostNames, APatternIsOneNameOrAllBelowOne) {
  const Names patterns{parse_host_pattern("Play.Example.org.:443").value(),
                       parse_host_pattern("*.example.net").value()};
  for (const char* host : {"play.example.org", "PLAY.example.org.:7777", "a.b.example.net"}) {
    EXPECT_TRUE(is_allowed_host(host, patterns)) << host;
  }
  for (const char* host : {"example.org", "a.play.example.org", "play.example.org.example",
                           "example.net", "anexample.net"}) {
    EXPECT_FALSE(is_allowed_host(host, patterns)) << host;
    EXPECT_TRUE(is_allowed_host(host, Names{"*"})) << host;
  }
  for (const char* text : {"https://example.org", "*example.org", "*.", "a.*", ".example.org",
                           "\"example.org\"", "bücher.example"}) {
    EXPECT_FALSE(parse_host_pattern(text)) << text;
  }
}

TEST(HostNames, AMachineAnswersToItsNamesOnAHomeNetwork) {
  const Names patterns = own_host_patterns(Names{"Den.corp.example", ""});
  for (const char* host : {"den.corp.example", "den:7777", "Den.local", "den.lan"}) {
    EXPECT_TRUE(is_allowed_host(host, patterns)) << host;
  }
  for (const char* host : {"den.example.org", "other.local", "no name"}) {
    EXPECT_FALSE(is_allowed_host(host, patterns)) << host;
  }
}

}  // namespace
}  // namespace redoubt::net
