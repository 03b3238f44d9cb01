// Answers slow HTTP requests on a thread of its own, fairly among the networks that ask.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "server/net/http.hpp"
#include "shared/platform/worker_thread.hpp"

namespace redoubt::net {

// Networks take turns, one request each. Every request that was accepted is answered, at the latest
// when the queue is destroyed.
class RequestQueue {
 public:
  // The total queue limit, as a multiple of the per-network limit.
  static constexpr std::size_t kFullNetworks = 16;

  using Work = std::function<net::Response()>;

  explicit RequestQueue(std::size_t max_per_network) : max_per_network_(max_per_network) {}

  // False, without responding, if that network or the queue has too many unanswered requests.
  [[nodiscard]] bool add(const std::string& network, Work work, net::Respond respond);

 private:
  struct Waiting {
    Work work;
    net::Respond respond;
  };

  void answer_next();

  const std::size_t max_per_network_;
  std::mutex mutex_;
  std::map<std::string, std::deque<Waiting>> waiting_;  // each stays until it is answered
  std::deque<std::string> turns_;                       // the networks in `waiting_`, next first
  std::size_t count_ = 0;
  platform::WorkerThread jobs_;  // last, so that its thread ends first
};

}  // namespace redoubt::net
