#include "server/net/request_queue.hpp"

#include <utility>

namespace redoubt::net {

bool RequestQueue::add(const std::string& network, Work work, net::Respond respond) {
  const std::scoped_lock lock(mutex_);
  if (count_ >= max_per_network_ * kFullNetworks) return false;
  std::deque<Waiting>& theirs = waiting_[network];
  if (theirs.size() >= max_per_network_) return false;
  if (theirs.empty()) turns_.push_back(network);
  theirs.push_back({std::move(work), std::move(respond)});
  ++count_;
  jobs_.post([this] { answer_next(); });
  return true;
}

void RequestQueue::answer_next() {
  std::unique_lock lock(mutex_);
  const std::string network = turns_.front();
  std::deque<Waiting>& theirs = waiting_.at(network);
  const Waiting next = std::move(theirs.front());
  lock.unlock();
  net::Response response = next.work();

  lock.lock();
  --count_;
  turns_.pop_front();
  theirs.pop_front();
  if (theirs.empty()) {
    waiting_.erase(network);
  } else {
    turns_.push_back(network);
  }
  lock.unlock();
  next.respond(std::move(response));
}

}  // namespace redoubt::net
