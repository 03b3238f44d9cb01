// The addresses at which other machines on the local network can reach this server.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/config/environment.hpp"
#include "server/net/endpoint.hpp"

namespace redoubt::serve {

struct Lan {
  std::vector<std::string> urls;    // each ends in a slash
  std::vector<std::string> advice;  // lines for the log
};

// Whether Docker, Podman or Kubernetes runs this process. LXC does not count, since its containers
// are usually on the LAN as machines are.
[[nodiscard]] bool is_in_container(const config::Environment& environment,
                                   const std::filesystem::path& root = "/");

// `addresses` are those of the network interfaces. A container's are private to its machine, and
// its port may be published under another number, so none is offered there.
[[nodiscard]] Lan describe_lan(const net::Endpoint& play, const std::vector<std::string>& addresses,
                               bool in_container, const std::string& public_url);

}  // namespace redoubt::serve
