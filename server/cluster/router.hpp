// Finds the server of each joining client's match, and relays the client to it. A client whose
// match is between two owners is kept waiting, which is quicker than having it try again. Only the
// I/O thread touches it.
#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <memory>

#include "server/cluster/directory.hpp"
#include "server/host/lobby.hpp"

namespace redoubt::cluster {

inline constexpr std::chrono::seconds kLongestJoinWait{5};

class Router {
 public:
  // Whether quick play would find the client a match on this server, without opening one.
  using HasMatchFor = std::function<bool(const net::JoinRequest& request)>;

  Router(const Membership& membership, Directory& directory, host::Lobby& lobby,
         boost::asio::io_context& io, HasMatchFor has_match_for);

  // As Backend::route().
  [[nodiscard]] std::shared_ptr<net::Relay> route(const net::JoinRequest& request,
                                                  const std::shared_ptr<net::Outbox>& outbox,
                                                  const net::Relay::JoinHere& join_here);
  // Call it often. It retries joins, and ends the relays to servers whose lease has lapsed.
  void poll();

 private:
  class ClientRelay;

  [[nodiscard]] bool is_here(const std::string& match_id);
  void report_unreachable(const Server& server, const std::string& why);

  const Membership& membership_;
  Directory& directory_;
  host::Lobby& lobby_;
  boost::asio::io_context& io_;
  HasMatchFor has_match_for_;
  std::list<std::weak_ptr<ClientRelay>> relays_;
  Clock::time_point next_warning_;
};

}  // namespace redoubt::cluster
