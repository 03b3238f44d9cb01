// Wires the network layer to the lobby and the metrics, which know nothing of each other.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/match/lobby.hpp"
#include "server/net/backend.hpp"
#include "server/telemetry/metrics.hpp"

namespace redoubt::app {

// What invite links start with. Each is empty, or ends in a slash.
struct InviteSites {
  std::string public_url;
  std::string lan_url;

  // Without a public address it is the one that the client used, unless only this machine has that.
  [[nodiscard]] std::string for_peer(const net::Peer& peer) const;
};

class FrontDesk final : public net::Backend {
 public:
  FrontDesk(match::Lobby& lobby, telemetry::Metrics& metrics, InviteSites sites);

  std::unique_ptr<net::Guest> admit(const net::Introduction& introduction,
                                    const std::shared_ptr<net::Outbox>& outbox) override;
  void create_match(const net::MatchOrder& order, Created created) override;
  std::vector<net::MatchListing> matches() override;
  net::Offer offer() override;
  std::optional<std::string> map_preview(const std::string& name) override;
  bool is_ready() override { return true; }
  std::string metrics(const net::Traffic& traffic) override;

 private:
  match::Lobby& lobby_;
  telemetry::Metrics& metrics_;
  InviteSites sites_;
};

}  // namespace redoubt::app
