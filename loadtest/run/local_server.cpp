#include "loadtest/run/local_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* kName = "the local server";

// In variables, since flags are visible to other users.
void require_tickets(const TicketIssuer& tickets) {
  if (tickets.secret.empty()) return;
  platform::set_variable("REDOUBT_TICKET_SECRET_FILE", "");
  platform::set_variable("REDOUBT_TICKET_SECRET", tickets.secret);
  platform::set_variable("REDOUBT_TICKET_AUDIENCE", tickets.audience);
  platform::set_variable("REDOUBT_TICKET_ISSUER", tickets.issuer);
  platform::set_variable("REDOUBT_TICKET_TYPE", tickets.type);
}

}  // namespace

LocalServer::~LocalServer() = default;

std::optional<std::size_t> LocalServer::default_kind(const Scenario& scenario) {
  const std::vector<MatchPlan>& kinds = scenario.kinds;
  if (std::ranges::count(kinds, kDefaultGame, &MatchPlan::game) != 1) return std::nullopt;
  return std::ranges::find(kinds, kDefaultGame, &MatchPlan::game) - kinds.begin();
}

Result<> LocalServer::start(const Options& options) {
  const Scenario& scenario = options.scenario;
  const Result<fs::path> self = platform::executable_path();
  if (!self) return fail(self.error());
  // Matches linger after their clients leave, and a client's old socket may overlap its new one.
  const int clients = 2 * scenario.peak_matches() * (scenario.clients_per_match() + 1);
  platform::Launch launch{
      self->parent_path() / "redoubt",
      {"serve", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--allow-load-test",
       "--log-level=warning", "--max-matches=100000", fmt::format("--max-clients={}", clients)}};
  if (const auto kind = default_kind(scenario)) {
    const MatchPlan& match = scenario.kinds[*kind];
    if (!match.map.empty()) launch.arguments.push_back("--map=" + match.map);
    if (!match.rules.empty()) launch.arguments.push_back("--rules=" + match.rules);
  }
  if (scenario.record) {
    auto made = platform::TemporaryFolder::make("redoubt-loadtest");
    if (!made) return fail(made.error());
    data_folder_ = std::move(*made);
    launch.arguments.push_back("--data-dir=" + data_folder_->path().string());
  } else {
    launch.arguments.emplace_back("--ephemeral");
  }
  // These describe a real server.
  for (const char* variable :
       {"REDOUBT_CONFIG", "REDOUBT_DATA_DIR", "REDOUBT_PUBLIC_URL", "REDOUBT_TRUSTED_PROXIES"})
    platform::set_variable(variable, "");
  require_tickets(options.tickets);

  auto process = platform::ChildProcess::start(launch);
  if (!process) {
    return fail(process.error().place, process.error().cause,
                "give the address of a running server with --url");
  }
  process_ = std::move(*process);
  return read_address("play: ", play_)
      .and_then([&] { return read_address("ops: ", ops_); })
      .map([&] {
        fmt::print(stderr, "started a local server at {}, with ops at {}\n", play_.text(),
                   ops_.text());
      });
}

Result<> LocalServer::stop() const {
  process_->signal(platform::Signal::terminate);
  const std::optional<int> status = process_->wait(60s);
  if (!status) return fail(kName, "it did not stop when asked");
  if (*status != 0) return fail(kName, fmt::format("it ended with status {}", *status));
  return {};
}

Result<> LocalServer::read_address(std::string_view label, Url& url) const {
  const std::string line = process_->read_line(5min).value_or("");
  if (!line.starts_with(label)) return fail(kName, "it did not start");
  return parse_url(line.substr(label.size())).map([&](const Url& parsed) { url = parsed; });
}

}  // namespace redoubt::loadtest
