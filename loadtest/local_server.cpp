#include "loadtest/local_server.hpp"

#include <fmt/format.h>

#include <csignal>
#include <utility>

#include "shared/platform/process.hpp"

namespace redoubt::loadtest {

using namespace std::chrono_literals;

Result<> LocalServer::stop() const {
  process->signal(SIGTERM);
  const std::optional<int> status = process->wait(10s);
  if (!status) return fail("the local server", "it did not stop when asked");
  if (*status != 0)
    return fail("the local server", fmt::format("it ended with status {}", *status));
  return {};
}

Result<LocalServer> start_local_server(const Options& options) {
  const Result<std::filesystem::path> self = platform::executable_path();
  if (!self) return fail(self.error());
  // Twice the need leaves room for a match and its successor to overlap.
  const int clients = options.matches * (options.players + options.spectators + 1);
  platform::Launch launch{
      self->parent_path() / "redoubt",
      {"serve", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--allow-load-test",
       "--log-level=warning", fmt::format("--max-matches={}", 2 * options.matches),
       fmt::format("--max-clients={}", 2 * clients)}};
  if (!options.map.empty()) launch.arguments.push_back("--map=" + options.map);
  if (!options.rules.empty()) launch.arguments.push_back("--rules=" + options.rules);

  auto process = platform::ChildProcess::start(launch);
  if (!process) {
    return fail(process.error().place, process.error().cause,
                "give the address of a running server with --url");
  }
  constexpr std::string_view kReady = "play: ";
  const std::string line = (*process)->read_line(5min).value_or("");
  if (!line.starts_with(kReady)) return fail(launch.program.string(), "the server did not start");
  const Result<Url> url = parse_url(line.substr(kReady.size()));
  if (!url) return fail(url.error());
  fmt::print(stderr, "started a local server at {}\n", url->text());
  return LocalServer{std::move(*process), *url};
}

}  // namespace redoubt::loadtest
