// The server that a load test starts for itself when it is given no address.
#pragma once

#include <memory>

#include "loadtest/options.hpp"
#include "shared/platform/child_process.hpp"

namespace redoubt::loadtest {

struct LocalServer {
  std::unique_ptr<platform::ChildProcess> process;
  Url url;

  // Fails if it had died, or does not exit cleanly.
  [[nodiscard]] Result<> stop() const;
};

// Runs the `redoubt` beside this program on a free loopback port, with the options' map and rules.
[[nodiscard]] Result<LocalServer> start_local_server(const Options& options);

}  // namespace redoubt::loadtest
