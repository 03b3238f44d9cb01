// This machine's own addresses, as its network interfaces list them. Nothing is contacted.
#pragma once

#include <string>
#include <vector>

namespace redoubt::platform {

// The IPv4 address of each interface that is running, other than loopback.
[[nodiscard]] std::vector<std::string> lan_addresses();

}  // namespace redoubt::platform
