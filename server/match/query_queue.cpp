#include "server/match/query_queue.hpp"

#include <algorithm>

namespace redoubt::match {

// A newer query takes the older one's place in the queue, so a busy player is not starved.
void QueryQueue::add(PlayerId seat, std::shared_ptr<stream::MessageSink> sink, game::Query query) {
  const std::scoped_lock lock(mutex_);
  const auto older = std::ranges::find(waiting_, seat, &Waiting::seat);
  (older != waiting_.end() ? *older : waiting_.emplace_back()) = {seat, std::move(sink),
                                                                  std::move(query)};
  if (!std::exchange(is_scheduled_, true)) schedule();
}

stream::SharedMessage QueryQueue::shared_answer() const {
  const std::scoped_lock lock(mutex_);
  return shared_answer_;
}

void QueryQueue::schedule() {
  post_job_([weak = weak_from_this()] {
    if (const std::shared_ptr<QueryQueue> queue = weak.lock()) queue->run_one();
  });
}

// One query per job, so that matches share the thread fairly.
void QueryQueue::run_one() {
  std::unique_lock lock(mutex_);
  const Waiting next = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();

  stream::SharedMessage answer = next.query();
  if (next.sink) next.sink->send(answer);

  lock.lock();
  if (!next.sink && (!shared_answer_ || *shared_answer_ != *answer)) {
    shared_answer_ = std::move(answer);
  }
  is_scheduled_ = !waiting_.empty();
  if (is_scheduled_) schedule();
}

}  // namespace redoubt::match
