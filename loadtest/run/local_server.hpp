// The server that a load test starts for itself when it is given no address.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "loadtest/bots/options.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/platform/temporary_folder.hpp"

namespace redoubt::loadtest {

class LocalServer {
 public:
  LocalServer() = default;
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  // Ends the server, and removes what it recorded.
  ~LocalServer();

  // The kind whose map and rules start() makes the server's defaults, which lets them be files. The
  // server's --map and --rules are the default game's, so it must be that game's only kind.
  [[nodiscard]] static std::optional<std::size_t> default_kind(const Scenario& scenario);

  // Runs the `redoubt` beside this program on free loopback ports.
  [[nodiscard]] Result<> start(const Options& options);
  // Fails if it had died, or does not exit cleanly.
  [[nodiscard]] Result<> stop() const;

  [[nodiscard]] const Url& play() const { return play_; }
  [[nodiscard]] const Url& ops() const { return ops_; }

 private:
  Result<> read_address(std::string_view label, Url& url) const;

  std::unique_ptr<platform::TemporaryFolder> data_folder_;  // outlives the process
  std::unique_ptr<platform::ChildProcess> process_;
  Url play_;
  Url ops_;
};

}  // namespace redoubt::loadtest
