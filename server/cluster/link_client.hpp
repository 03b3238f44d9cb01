// Sends HTTP requests to the other servers' link listeners. Only the I/O thread touches it.
#pragma once

#include <list>
#include <memory>

#include "server/admin/peers.hpp"
#include "server/cluster/directory.hpp"

namespace redoubt::cluster {

class LinkClient final : public admin::Peers {
 public:
  LinkClient(const Membership& membership, Directory& directory, boost::asio::io_context& io)
      : membership_(membership), directory_(directory), io_(io) {}

  [[nodiscard]] std::string own_id() const override { return membership_.id(); }
  [[nodiscard]] std::vector<admin::LiveServer> servers() const override;
  void find_owner(const std::string& match_id, Found found) override;
  void send(const std::string& server_id, const net::Request& request, std::chrono::seconds timeout,
            Answered answered) override;

  // Fails the requests to servers whose lease has lapsed, since a frozen one never hangs up.
  void poll();

 private:
  struct Call {
    std::string server_id;
    Clock::time_point began;
    Answered answered;  // empty once called
  };

  const Membership& membership_;
  Directory& directory_;
  boost::asio::io_context& io_;
  std::list<std::shared_ptr<Call>> calls_;
};

}  // namespace redoubt::cluster
