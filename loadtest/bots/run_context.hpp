// What the clients of one thread share.
#pragma once

#include <set>
#include <string>

#include "loadtest/bots/options.hpp"

namespace redoubt::loadtest {

struct RunContext {
  boost::asio::io_context& io;
  const Options& options;
  Stats stats;  // of the present second
  // From the start of the warm-up to the end. Neither is set until the first clients have joined.
  Clock::time_point start = Clock::time_point::max();
  Clock::time_point end = Clock::time_point::max();
  std::set<std::string> known_good_servers;  // the servers that have opened a match
};

}  // namespace redoubt::loadtest
