// Wires the network layer to the lobby and the metrics, which know nothing of each other.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/host/host.hpp"
#include "server/net/backend.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::serve {

// What invite links start with. Each is empty, or ends in a slash.
struct InviteSites {
  std::string public_url;
  std::string lan_url;

  // Without a public address it is the one that the client used, unless only this machine has that.
  [[nodiscard]] std::string for_peer(const net::Peer& peer) const;
};

struct BackendOptions {
  InviteSites sites;
  // For the account of a seat that is returned to, which the network layer does not know. It may
  // be empty.
  net::BanCheck banned;
  // Adds what others know to a scrape. It may be empty.
  std::function<void(telemetry::Readings& readings)> add_readings;
};

class ServerBackend final : public net::Backend {
 public:
  ServerBackend(host::Host& host, telemetry::Metrics& metrics, BackendOptions options);

  std::unique_ptr<net::ClientHandle> admit(const net::JoinRequest& request,
                                           const std::shared_ptr<net::Outbox>& outbox) override;
  void create_match(const net::CreateMatchRequest& order, Created created) override;
  std::vector<net::MatchListing> matches() override;
  net::CatalogListing catalog_listing() override;
  std::optional<std::string_view> map_preview(const std::string& name) override;
  bool is_ready() override { return !lobby_.is_draining(); }
  std::string metrics(const net::Traffic& traffic) override;

 private:
  [[nodiscard]] std::optional<std::string> ban_on_seat(const match::Room& room,
                                                       const std::string& token) const;
  // Null if there is none, in which case the client has been told why.
  [[nodiscard]] std::shared_ptr<match::Room> find_room(const net::JoinRequest& request,
                                                       const match::Client& client);

  host::Host& host_;
  host::Lobby& lobby_;
  telemetry::Metrics& metrics_;
  BackendOptions options_;
};

}  // namespace redoubt::serve
