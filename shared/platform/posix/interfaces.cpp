#include "shared/platform/interfaces.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include "shared/core/text.hpp"

namespace redoubt::platform {

std::vector<std::string> lan_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> list(first, freeifaddrs);

  std::vector<std::string> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    if ((entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    if (getnameinfo(entry->ifa_addr, sizeof(sockaddr_in), text.data(), text.size(), nullptr, 0,
                    NI_NUMERICHOST) == 0) {
      addresses.emplace_back(text.data());
    }
  }
  return addresses;
}

// The resolver could wait on the network, so the aliases come from /etc/hosts alone.
std::vector<std::string> host_names() {
  std::array<char, 256> own{};
  if (gethostname(own.data(), own.size() - 1) != 0) return {};
  const std::string name = lower_case(own.data());
  std::vector<std::string> names{name};
  std::ifstream hosts("/etc/hosts");
  for (std::string line; std::getline(hosts, line);) {
    std::string_view rest = std::string_view(line).substr(0, line.find('#'));
    take_word(rest);  // the address
    std::vector<std::string> aliases;
    while (!trim(rest).empty()) aliases.push_back(lower_case(take_word(rest)));
    if (std::ranges::count(aliases, name) > 0) {
      names.insert(names.end(), aliases.begin(), aliases.end());
    }
  }
  return names;
}

}  // namespace redoubt::platform
