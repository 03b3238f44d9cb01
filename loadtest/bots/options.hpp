// What one run is given: a load, the servers to put it on, and the way in to them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/cpp/http.hpp"
#include "loadtest/metrics/stats.hpp"
#include "loadtest/scenario/scenario.hpp"

namespace redoubt::loadtest {

using client::parse_url;
using client::Url;

struct Options {
  Scenario scenario;
  std::vector<Url> servers;  // matches are dealt out to them in turn; none asks for a local one
  std::vector<Url> ops;      // whose metrics are scraped
  client::Trust trust;
  std::string password;
  std::string load_test_token;
  std::string version;  // of this program
  // May be empty. It gets what each second added, and the clients who are playing at its end.
  std::function<void(const Tally& second, int clients)> on_second;
};

}  // namespace redoubt::loadtest
