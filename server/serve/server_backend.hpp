// Wires the network layer to the lobby and the metrics, which know nothing of each other.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/daily/challenge_service.hpp"
#include "server/host/host.hpp"
#include "server/net/backend.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::serve {

// Base URLs for invite links. Each is empty, or ends in a slash.
struct InviteSites {
  std::string public_url;
  std::string lan_url;

  // Without a public URL, returns the one the client used, unless that works only on this machine.
  [[nodiscard]] std::string for_peer(const net::Peer& peer) const;
};

struct BackendOptions {
  InviteSites sites;
  // Checks the account of a returning player, which the network layer does not know. Optional.
  net::BanCheck banned;
  // Adds other components' readings to a scrape. Optional.
  std::function<void(telemetry::Readings& readings)> add_readings;
  daily::ChallengeService* daily = nullptr;  // optional
};

// The network that a new match counts against, or empty.
[[nodiscard]] std::string opener_of(const net::Peer& peer);

class ServerBackend : public net::Backend {
 public:
  ServerBackend(host::Host& host, telemetry::Metrics& metrics, BackendOptions options);

  std::unique_ptr<net::ClientHandle> admit(const net::JoinRequest& request,
                                           const std::shared_ptr<net::Outbox>& outbox) override;
  void create_match(const net::CreateMatchRequest& order, Created created) override;
  void list_matches(Listed listed) override;
  void find_match(const std::string& id, Listed listed) override;
  net::CatalogListing catalog_listing() override;
  std::optional<std::string> map_preview(const std::string& name) override;
  bool is_ready() override { return !lobby_.is_draining(); }
  std::string metrics(const net::Traffic& traffic) override;

 protected:
  // Whether quick play would find the client a match, without opening one.
  [[nodiscard]] bool has_match_for(const net::JoinRequest& request);
  virtual void add_readings(const net::Traffic& /*traffic*/, telemetry::Readings& /*readings*/) {}

 private:
  void open_match(const net::CreateMatchRequest& order, Created created);
  [[nodiscard]] match::Client client_of(const net::JoinRequest& request) const;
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
