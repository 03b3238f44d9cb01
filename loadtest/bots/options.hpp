// The options of one run: its scenario, its servers and their credentials.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/cpp/http.hpp"
#include "loadtest/bots/history_file.hpp"
#include "loadtest/bots/tickets.hpp"
#include "loadtest/metrics/stats.hpp"
#include "loadtest/scenario/scenario.hpp"

namespace redoubt::loadtest {

using client::parse_url;
using client::Url;

inline constexpr int kMaxThreads = 64;

struct Options {
  Scenario scenario;
  std::vector<Url> servers;  // used round-robin; if empty, a local server is started
  std::vector<Url> ops;      // whose metrics are scraped
  client::Trust trust;
  std::string password;
  std::string load_test_token;
  TicketIssuer tickets;
  std::shared_ptr<HistoryFile> history;  // may be null
  int threads = 1;
  std::string version;  // of this program
  // May be empty. It gets what each second added, and the clients who are playing at its end.
  std::function<void(const Stats& second, int clients)> on_second;
};

}  // namespace redoubt::loadtest
