// This machine's own addresses and names, as the system has them. Nothing is contacted.
#pragma once

#include <string>
#include <vector>

namespace redoubt::platform {

// The IPv4 address of each interface that is running, other than loopback.
[[nodiscard]] std::vector<std::string> lan_addresses();

// Its host name, and the longer names and aliases that the system gives it.
[[nodiscard]] std::vector<std::string> host_names();

}  // namespace redoubt::platform
