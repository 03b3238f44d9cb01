// A Hello with whatever credentials a test wants to show.
#pragma once

#include <string>

#include "client/cpp/messages.hpp"

namespace redoubt::net {

struct Credentials {
  std::string match_id;
  std::string token;
  std::string password;
  std::string ticket;
  bool spectator = false;
};

inline client::Bytes hello_of(const Credentials& knock) {
  return client::hello_message(knock.match_id, "Typed", knock.spectator, 255,
                               {knock.token, knock.password, knock.ticket});
}

}  // namespace redoubt::net
