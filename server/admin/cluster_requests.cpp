#include "server/admin/cluster_requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/admin/handlers.hpp"
#include "server/net/routes.hpp"
#include "shared/core/guarded.hpp"
#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

// The admin page waits 5 s for a view.
constexpr std::chrono::seconds kGatherTimeout{3};

net::Response cluster_problem(const char* code, std::string message) {
  return net::error_response({net::Status::unavailable, code, std::move(message)});
}

void forward_request(Peers& peers, const std::string& server, const net::Request& request,
                     std::chrono::seconds timeout, const net::Respond& respond) {
  const bool is_action = request.method == "POST";
  peers.send(server, request, timeout, [=](Result<net::Response> response) {
    if (response) return respond(std::move(*response));
    respond(cluster_problem(
        "owner_unreachable",
        fmt::format("server {}, which has the match, did not answer: {}{}", server,
                    response.error().cause,
                    is_action ? "; the audit log shows whether it carried this out" : "")));
  });
}

// These two throw if the view has another form, and then leave `merged` as it was.
void add_status(Json& merged, const Json& status) {
  Json sum = merged;
  for (const char* count : {"matches", "players", "spectators", "unsaved_changes"}) {
    sum[count] = sum.at(count).get<std::int64_t>() + status.at(count).get<std::int64_t>();
  }
  merged = std::move(sum);
}

void add_rows(Json& merged, const std::string& server, const Json& rows) {
  Json::array_t named;
  for (const Json& row : rows) {
    named.push_back({{"server", server}});
    named.back().update(row);
  }
  for (Json& row : named) merged.push_back(std::move(row));
}

}  // namespace

net::Response between_owners(const std::string& match_id) {
  return cluster_problem(
      "between_owners",
      fmt::format("match {} is moving to another server; try again in a moment", quote(match_id)));
}

void route_to_owner(Peers& peers, const std::string& match_id, const net::Request& request,
                    std::chrono::seconds timeout, const net::Respond& respond,
                    std::function<void()> run_here) {
  peers.find_owner(lower_case(match_id),
                   [=, &peers, run_here = std::move(run_here)](const Result<MatchOwner>& owner) {
                     if (!owner) {
                       respond(cluster_problem("database", owner.error().message()));
                     } else if (!owner->match_exists) {
                       respond(net::error_response(no_such_match(match_id)));
                     } else if (owner->server.empty()) {
                       respond(between_owners(match_id));
                     } else if (owner->server == peers.own_id()) {
                       run_here();
                     } else {
                       forward_request(peers, owner->server, request, timeout, respond);
                     }
                   });
}

void ask_other_servers(Peers& peers, const net::Request& request,
                       std::function<void(std::vector<ServerAnswer> answers)> done) {
  struct Gathering {
    std::vector<ServerAnswer> answers;
    std::size_t waiting = 1;  // and one for each server, once it is asked
    std::function<void(std::vector<ServerAnswer>)> done;

    void count() {
      if (--waiting == 0) done(std::move(answers));
    }
  };
  const auto gathering = std::make_shared<Gathering>(Gathering{.done = std::move(done)});
  for (const LiveServer& server : peers.servers()) {
    if (server.id == peers.own_id()) continue;
    const std::size_t index = gathering->answers.size();
    gathering->answers.push_back({server.id});
    ++gathering->waiting;
    peers.send(server.id, request, kGatherTimeout,
               [gathering, index](const Result<net::Response>& response) {
                 if (response && response->status == net::Status::ok) {
                   gathering->answers[index].body = response->content();
                 }
                 gathering->count();
               });
  }
  gathering->count();
}

Json merge_views(std::string_view command, const std::string& own_id, Json own,
                 const std::vector<ServerAnswer>& others) {
  const bool is_status = command == "status";
  Json rows = Json::array();
  if (!is_status) add_rows(rows, own_id, own.at(command));
  Json unanswered = Json::array();
  for (const ServerAnswer& other : others) {
    const Result<> added = guarded([&] {
      const Json view = Json::parse(other.body);
      is_status ? add_status(own, view) : add_rows(rows, other.server, view.at(command));
    });
    if (!added) unanswered.push_back(other.server);
  }
  if (command == "matches") {
    std::ranges::stable_sort(rows.get_ref<Json::array_t&>(), std::greater(),
                             [](const Json& row) { return row.value("tick_ms", 0.0); });
  }
  if (is_status) {
    own["server"] = own_id;
    own["servers"] = others.size() + 1;
  } else {
    own.at(command) = std::move(rows);
  }
  own["unanswered"] = std::move(unanswered);
  return own;
}

}  // namespace redoubt::admin
