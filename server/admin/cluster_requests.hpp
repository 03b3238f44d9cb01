// Passes admin requests on to a cluster's other servers, and merges their answers.
#pragma once

#include <chrono>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "server/admin/peers.hpp"

namespace redoubt::admin {

[[nodiscard]] net::Response between_owners(const std::string& match_id);

// Has the match's owner answer the request, or calls `run_here` if this server is the owner.
void route_to_owner(Peers& peers, const std::string& match_id, const net::Request& request,
                    std::chrono::seconds timeout, const net::Respond& respond,
                    std::function<void()> run_here);

struct ServerAnswer {
  std::string server;
  std::string body;  // empty if it refused, or did not answer
};

// Calls back once every other live server has answered, or has had 3 s to.
void ask_other_servers(Peers& peers, const net::Request& request,
                       std::function<void(std::vector<ServerAnswer> answers)> done);

// Makes one `status`, `matches` or `players` of this server's view and the others'.
[[nodiscard]] nlohmann::ordered_json merge_views(std::string_view command,
                                                 const std::string& own_id,
                                                 nlohmann::ordered_json own,
                                                 const std::vector<ServerAnswer>& others);

}  // namespace redoubt::admin
