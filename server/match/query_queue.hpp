// Runs a game's queries on another thread, one at a time. It keeps only the latest query of each
// seat, so however slow they are, nothing piles up.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "server/game/game.hpp"
#include "shared/platform/worker_thread.hpp"

namespace redoubt::match {

// Runs the job later on another thread. Thread-safe.
using PostJob = std::function<void(platform::Job job)>;

class QueryQueue : public std::enable_shared_from_this<QueryQueue> {
 public:
  explicit QueryQueue(PostJob post_job) : post_job_(std::move(post_job)) {}

  // The answer goes straight to the sink.
  void add(PlayerId seat, std::shared_ptr<stream::MessageSink> sink, game::Query query);
  // The answer is kept for shared_answer().
  void add_shared(game::Query query) { add(kNoPlayer, nullptr, std::move(query)); }
  // Null until the first answer. The pointer changes only when the bytes do.
  [[nodiscard]] stream::SharedMessage shared_answer() const;

 private:
  struct Waiting {
    PlayerId seat = kNoPlayer;
    std::shared_ptr<stream::MessageSink> sink;
    game::Query query;
  };

  void schedule();
  void run_one();

  const PostJob post_job_;
  mutable std::mutex mutex_;
  std::deque<Waiting> waiting_;
  bool is_scheduled_ = false;
  stream::SharedMessage shared_answer_;
};

}  // namespace redoubt::match
