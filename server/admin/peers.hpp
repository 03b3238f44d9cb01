// What administration needs to know of a cluster's servers, and how it reaches them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "server/net/http.hpp"
#include "shared/core/result.hpp"

namespace redoubt::admin {

struct LiveServer {
  std::string id;
  std::string link;  // HOST:PORT
  std::int64_t matches = 0;
  std::int64_t max_matches = 0;
  bool draining = false;
};

struct MatchOwner {
  bool match_exists = false;
  std::string server;  // a live server's id, or empty while the match is between owners
};

// Only the I/O thread calls it, and no call blocks. Each callback runs once, on the I/O thread.
class Peers {
 public:
  using Found = std::function<void(const Result<MatchOwner>& owner)>;
  // Any status is a response. An error means that none came.
  using Answered = std::function<void(Result<net::Response> response)>;

  Peers() = default;
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  virtual ~Peers() = default;

  [[nodiscard]] virtual std::string own_id() const = 0;
  // As last seen. This server is among them while it holds its lease.
  [[nodiscard]] virtual std::vector<LiveServer> servers() const = 0;
  virtual void find_owner(const std::string& match_id, Found found) = 0;
  // Passes the request's method, path, query, body and peer to that server's link listener. A
  // response may be as large as a trace, which is up to 1 GiB.
  virtual void send(const std::string& server_id, const net::Request& request,
                    std::chrono::seconds timeout, Answered answered) = 0;
};

}  // namespace redoubt::admin
