#include "shared/platform/interfaces.hpp"

#include "shared/platform/windows/api.hpp"
// These need winsock2.h first.
#include <iphlpapi.h>
#include <ws2tcpip.h>

#include <array>

namespace redoubt::platform {

std::vector<std::string> lan_addresses() {
  constexpr ULONG kFlags =
      GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER;
  ULONG bytes = 0;
  GetAdaptersAddresses(AF_INET, kFlags, nullptr, nullptr, &bytes);
  std::vector<IP_ADAPTER_ADDRESSES> room((bytes / sizeof(IP_ADAPTER_ADDRESSES)) + 1);
  if (GetAdaptersAddresses(AF_INET, kFlags, nullptr, room.data(), &bytes) != NO_ERROR) return {};

  std::vector<std::string> addresses;
  for (const auto* adapter = room.data(); adapter != nullptr; adapter = adapter->Next) {
    if (adapter->OperStatus != IfOperStatusUp || adapter->IfType == IF_TYPE_SOFTWARE_LOOPBACK)
      continue;
    for (const auto* entry = adapter->FirstUnicastAddress; entry != nullptr; entry = entry->Next) {
      const auto* address = reinterpret_cast<const sockaddr_in*>(entry->Address.lpSockaddr);
      std::array<char, INET_ADDRSTRLEN> text{};
      if (inet_ntop(AF_INET, &address->sin_addr, text.data(), text.size()) != nullptr)
        addresses.emplace_back(text.data());
    }
  }
  return addresses;
}

std::vector<std::string> host_names() {
  std::vector<std::string> names;
  for (const COMPUTER_NAME_FORMAT format :
       {ComputerNameDnsHostname, ComputerNameDnsFullyQualified, ComputerNameNetBIOS}) {
    std::array<char, 256> name{};
    auto size = static_cast<DWORD>(name.size());
    if (GetComputerNameExA(format, name.data(), &size) != FALSE) names.emplace_back(name.data());
  }
  return names;
}

}  // namespace redoubt::platform
