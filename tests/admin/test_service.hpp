// An AdminService over rooms that no match ticks and a clock that the test turns. The test's thread
// is the I/O thread of every server.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "server/admin/commands.hpp"
#include "server/admin/service.hpp"
#include "tests/support/defense.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::admin {

using SortedJson = nlohmann::json;

inline constexpr const char* kToken = "0123456789abcdef";
inline constexpr std::array<EmbeddedFile, 1> kPage{{{"index.html", "<p>"}}};

struct Line final : match::Link {
  void send(stream::SharedMessage /*message*/) override {}
  [[nodiscard]] bool congested() const override { return false; }
  void dismiss(wire::Farewell reason, std::string_view text) override {
    farewell = reason;
    why = text;
  }
  [[nodiscard]] std::optional<std::chrono::microseconds> round_trip() const override {
    return std::chrono::microseconds(12'500);
  }

  std::optional<wire::Farewell> farewell;
  std::string why;
};

// What joins the servers of a test.
class TestNetwork {
 public:
  void post(platform::Job job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
  }

  void run_posted_jobs() {
    std::unique_lock lock(mutex_);
    const std::deque<platform::Job> jobs = std::exchange(jobs_, {});
    lock.unlock();
    for (const platform::Job& job : jobs) job();
  }

  void run_until(const std::function<bool()>& condition) {
    const Clock::time_point deadline = Clock::now() + std::chrono::minutes(1);
    for (run_posted_jobs(); !condition(); run_posted_jobs()) {
      if (Clock::now() > deadline) throw std::runtime_error("the condition never held");
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }

  net::Response await(std::future<net::Response> answer) {
    run_until(
        [&] { return answer.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    return answer.get();
  }

  std::map<std::string, net::MoreRoutes> links;  // by server; an empty one does not answer
  std::map<std::string, std::string> owners;     // by match

 private:
  std::mutex mutex_;
  std::deque<platform::Job> jobs_;
};

class TestPeers final : public Peers {
 public:
  TestPeers(TestNetwork& network, std::string id) : network_(network), id_(std::move(id)) {}

  [[nodiscard]] std::string own_id() const override { return id_; }
  [[nodiscard]] std::vector<LiveServer> servers() const override {
    std::vector<LiveServer> all;
    all.reserve(network_.links.size());
    for (const auto& [id, link] : network_.links) all.push_back({id, id + ":1", 0, 1024});
    return all;
  }
  void find_owner(const std::string& match_id, Found found) override {
    const auto owner = network_.owners.find(match_id);
    found(owner == network_.owners.end() ? MatchOwner{} : MatchOwner{true, owner->second});
  }
  void send(const std::string& server_id, const net::Request& request,
            std::chrono::seconds /*timeout*/, Answered answered) override {
    const net::MoreRoutes& link = network_.links.at(server_id);
    if (!link) return answered(fail("", "no answer came"));
    EXPECT_TRUE(link({request.method, request.path, request.body, request.peer, request.query},
                     [&network = network_, answered](const net::Response& response) {
                       network.post([=] { answered(response); });
                     }));
  }

 private:
  TestNetwork& network_;
  std::string id_;
};

struct TestService {
  // It is one of a cluster if it is given a database.
  explicit TestService(TestNetwork& joined, sql::Postgres* database = nullptr, std::string id = "a")
      : network(joined), cluster(database), server_id(std::move(id)) {
    restart();
  }

  // With no token, a single server has no data folder either.
  void restart(std::optional<std::string> token = kToken) {
    if (service) settle();
    service.reset();
    const std::string data_dir = token || cluster != nullptr ? folder.path("data") : "";
    service = AdminService::open({data_dir, std::move(token), kPage, [this] { return now.load(); },
                                  takes_tickets, cluster, webhook})
                  .value();
    routes = service->routes(lobby, [this] {
      ++drains;
      lobby.drain();
    });
    if (cluster == nullptr) return;
    service->join_cluster(peers, lobby, std::bind_front(&TestNetwork::post, &network));
    network.links[server_id] = service->link_routes(lobby);
  }

  // Lets the database's thread finish what it has been given.
  void settle() const {
    std::ignore = service->flush();
    network.run_posted_jobs();
  }
  void poll() const {
    service->poll();
    settle();
  }

  std::shared_ptr<match::Room> add_room(const std::string& id, bool saves_at_once = true) {
    auto room = std::make_shared<match::Room>(match::MatchConfig{.id = id});
    if (saves_at_once) room->report_removal(/*saved=*/true);
    lobby.adopt(id, room);
    network.owners[id] = server_id;
    return room;
  }

  static std::shared_ptr<Line> enter(match::Room& room, match::Client client) {
    auto line = std::make_shared<Line>();
    client.link = line;
    EXPECT_TRUE(room.enter(std::move(client)));
    return line;
  }

  static net::Request request(const std::string& method, const std::string& name,
                              const std::string& arguments = "") {
    return {.method = method,
            .path = std::string(kApiPrefix) + name,
            .body = method == "POST" ? arguments : "",
            .peer = {.address = "127.0.0.1:5"},
            .query = method == "GET" ? arguments : "",
            .host = "127.0.0.1:7778",
            .authorization = std::string("Bearer ") + kToken};
  }

  std::future<net::Response> start(const net::Request& asked) {
    const auto answer = std::make_shared<std::promise<net::Response>>();
    EXPECT_TRUE(routes(asked, [answer](const net::Response& given) { answer->set_value(given); }));
    return answer->get_future();
  }
  net::Response send(const net::Request& asked) { return network.await(start(asked)); }

  SortedJson get(const std::string& name, const std::string& query = "") {
    const SortedJson answer = SortedJson::parse(send(request("GET", name, query)).body);
    return answer.value(name, answer);
  }
  // The summary, or else the error's message.
  std::string post(const std::string& name, const std::string& body) {
    const SortedJson answer = SortedJson::parse(send(request("POST", name, body)).body);
    return answer.contains("error") ? answer["error"]["message"] : answer["summary"];
  }

  TestNetwork& network;
  sql::Postgres* cluster;
  std::string server_id;
  TestPeers peers{network, server_id};
  ScratchFolder folder;
  std::atomic<UnixTime> now = 1'000'000'000;
  int drains = 0;
  bool takes_tickets = true;
  std::optional<webhook::Target> webhook;
  std::unique_ptr<AdminService> service;
  host::Catalog catalog{defense::only_defense()};
  host::Lobby lobby{catalog, {}, nullptr};
  net::MoreRoutes routes;
};

}  // namespace redoubt::admin
