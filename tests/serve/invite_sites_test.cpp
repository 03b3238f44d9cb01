#include <gtest/gtest.h>

#include "server/serve/server_backend.hpp"

namespace redoubt::serve {
namespace {

TEST(InviteSites, PreferThePublicAddressThenOneThatFriendsCanOpen) {
  const net::Peer local{.host = "localhost:7777", .direct_loopback = true};
  const net::Peer remote{.host = "den.example:7777"};
  const std::string lan = "http://192.0.2.7:7777/";
  EXPECT_EQ(InviteSites{}.for_peer(local), "http://localhost:7777/");
  EXPECT_EQ((InviteSites{"", lan}.for_peer(local)), lan);
  EXPECT_EQ((InviteSites{"", lan}.for_peer(remote)), "http://den.example:7777/");
  EXPECT_EQ((InviteSites{"https://example.org/", lan}.for_peer(local)), "https://example.org/");
}

TEST(InviteSites, KeepThePortAndPathOfAProxy) {
  const InviteSites sites{"", "http://192.0.2.7:7777/"};
  EXPECT_EQ(sites.for_peer({.host = "den.example:8080", .prefix = "/td"}),
            "http://den.example:8080/td/");
  const std::string page = "https://den.example:8443/td/";
  EXPECT_EQ(sites.for_peer({.host = "den.example", .direct_loopback = true, .page = page}), page);
  EXPECT_EQ(InviteSites{"https://example.org/"}.for_peer({.page = page}), "https://example.org/");
}

}  // namespace
}  // namespace redoubt::serve
