// Shows the network layer the whole cluster, where ServerBackend shows it one server.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/cluster/link_client.hpp"
#include "server/cluster/listing_writer.hpp"
#include "server/cluster/router.hpp"
#include "server/serve/cluster_member.hpp"
#include "server/serve/server_backend.hpp"

namespace redoubt::serve {

class ClusterBackend final : public ServerBackend {
 public:
  // The member claims matches for the host until this is destroyed.
  ClusterBackend(ClusterMember& member, net::Server& server, host::Host& host,
                 telemetry::Metrics& metrics, BackendOptions options);
  ~ClusterBackend() override;

  [[nodiscard]] admin::Peers& peers() { return link_; }
  // A Drain::HandOver.
  [[nodiscard]] bool hand_over();

  std::shared_ptr<net::Relay> route(const net::JoinRequest& request,
                                    const std::shared_ptr<net::Outbox>& outbox,
                                    const net::Relay::JoinHere& join_here) override {
    return router_.route(request, outbox, join_here);
  }
  void create_match(const net::CreateMatchRequest& order, Created created) override;
  void list_matches(Listed listed) override;
  void find_match(const std::string& id, Listed listed) override;
  // One that drains with nobody to take over stays in the balancer, or its matches would be cut
  // off.
  bool is_ready() override { return !storage_.is_handing_over() && membership_.is_in_touch(); }

 private:
  // A request for a match, on its way to a server that opens it.
  struct Placement {
    net::CreateMatchRequest order;
    Created created;
    std::vector<cluster::OpenMatch> open;  // the requester's
    std::vector<std::string> servers;      // still to try, the best last
  };

  void add_readings(const net::Traffic& traffic, telemetry::Readings& readings) override;
  void poll();
  void publish_listings();
  void place(Placement placement);
  void try_next_server(Placement placement);
  void open_here(const net::CreateMatchRequest& order, Created created);
  [[nodiscard]] bool serve_link(const net::Request& request, const net::Respond& respond);

  store::PostgresStorage& storage_;
  cluster::Membership& membership_;
  host::Lobby& lobby_;
  boost::asio::io_context& io_;
  cluster::Directory directory_;
  cluster::ListingWriter listings_;
  cluster::LinkClient link_;
  cluster::Router router_;
  cluster::ServerList loads_;  // the last list, with the matches that this server has placed since
  std::optional<Clock::time_point> draining_since_;
};

}  // namespace redoubt::serve
