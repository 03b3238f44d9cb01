#include "server/cluster/link_client.hpp"

#include <boost/asio/post.hpp>
#include <utility>

#include "client/cpp/http.hpp"

namespace redoubt::cluster {
namespace {

constexpr std::size_t kMaxLinkAnswerBytes = std::size_t{1} << 30U;  // a trace

Result<net::Response> no_lease(const std::string& server_id) {
  return fail("server " + server_id, "it has no lease");
}

}  // namespace

std::vector<admin::LiveServer> LinkClient::servers() const {
  const std::shared_ptr<const ServerList> list = membership_.list();
  std::vector<admin::LiveServer> live;
  for (const Server& each : list->servers) {
    live.push_back({each.id, each.link_text(), each.matches, each.max_matches, each.draining});
  }
  return live;
}

void LinkClient::find_owner(const std::string& match_id, Found found) {
  directory_.locate(match_id, [this, found = std::move(found)](const Result<Whereabouts>& result) {
    found(result.map([&](const Whereabouts& where) {
      const bool is_known = where.owner && membership_.list()->find(where.owner->id) != nullptr;
      return admin::MatchOwner{where.exists, is_known ? where.owner->id : ""};
    }));
  });
}

void LinkClient::send(const std::string& server_id, const net::Request& request,
                      std::chrono::seconds timeout, Answered answered) {
  const std::shared_ptr<const ServerList> list = membership_.list();
  const Server* server = list->find(server_id);
  if (server == nullptr) {
    boost::asio::post(io_, [server_id, answered] { answered(no_lease(server_id)); });
    return;
  }
  const auto call = std::make_shared<Call>(Call{server_id, list->as_of, std::move(answered)});
  calls_.push_back(call);
  client::fetch(io_, {server->link.host, server->link.port},
                {.method = request.method,
                 .path = request.path + (request.query.empty() ? "" : "?") + request.query,
                 .body = request.body,
                 .headers = net::link_headers(server->link, request.peer),
                 .timeout = timeout,
                 .max_answer_bytes = kMaxLinkAnswerBytes},
                [call](Result<client::HttpResponse> response) {
                  if (!call->answered) return;
                  std::exchange(call->answered, {})(response.map([](client::HttpResponse& got) {
                    return net::Response{static_cast<net::Status>(got.status), "application/json",
                                         std::move(got.body)};
                  }));
                });
}

void LinkClient::poll() {
  const std::shared_ptr<const ServerList> list = membership_.list();
  for (const std::shared_ptr<Call>& call : calls_) {
    if (call->answered && list->has_lapsed(call->server_id, call->began)) {
      std::exchange(call->answered, {})(no_lease(call->server_id));
    }
  }
  calls_.remove_if([](const std::shared_ptr<Call>& call) { return !call->answered; });
}

}  // namespace redoubt::cluster
