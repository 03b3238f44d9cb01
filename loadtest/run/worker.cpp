#include "loadtest/run/worker.hpp"

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "loadtest/run/games.hpp"
#include "loadtest/run/run.hpp"

namespace redoubt::loadtest {
namespace {

// Sockets are read, and commands sent, this often. Sleeping in between, instead of waking for each
// message, spares both this process and a server beside it thousands of context switches a second.
constexpr std::chrono::milliseconds kPollPeriod{1};
// A poll reads all that has arrived. This limit ends it under a flood of messages.
constexpr std::chrono::milliseconds kLongestPoll{500};

}  // namespace

Worker::Worker(const Options& options, std::vector<Slot> slots)
    : scenario_(options.scenario),
      slots_(std::move(slots)),
      uses_(slots_.size()),
      context_{io_, options} {
  for (const std::string& game : scenario_.games()) games_[game] = create_game(game);
  limit_poll_time();
}

Result<> Worker::open_first_matches() {
  for (const Slot& slot : slots_) {
    if (slot.index >= scenario_.matches) break;
    add_group();
    std::optional<Result<std::string>> id;
    groups_.back().group->open([&](const auto& opened, ServerState) { id = opened; });
    for (; !id && !was_interrupted(); io_.restart()) io_.run_one();
    if (!id) return fail("", "interrupted before the run began");
    if (!*id) return fail(id->error());
    first_matches_.push_back(**id);
  }
  return {};
}

void Worker::join_first_matches() {
  for (std::size_t i = 0; i < groups_.size(); ++i) groups_[i].group->join(first_matches_[i]);
}

void Worker::start_clock(Clock::time_point start, Clock::time_point end) {
  context_.start = next_poll_ = start;
  context_.end = end;
}

void Worker::poll_until(Clock::time_point deadline, const std::function<bool()>& done) {
  while (Clock::now() < deadline && !done()) {
    std::this_thread::sleep_until(next_poll_);
    io_.restart();
    io_.poll();
    const Clock::time_point now = Clock::now();
    record_lag(now);
    if (now >= context_.start && now < context_.end) follow_stages(now);
    for (auto& [group, due] : groups_) {
      if (now >= due) due = group->advance(now);
    }
    for (const auto& group : leaving_) group->advance(now);
    std::erase_if(leaving_, [](const auto& group) { return !group->is_active(); });
  }
  record_lag(Clock::now());
}

void Worker::end_run() {
  context_.end = std::min(context_.end, Clock::now());
  for (Entry& entry : groups_) leaving_.push_back(std::move(entry.group));
  groups_.clear();
}

void Worker::abandon() {
  for (const auto& group : leaving_) group->abandon(Clock::now());
}

int Worker::count(SimulatedClient::State state) const {
  int clients = 0;
  for (const Entry& entry : groups_) clients += entry.group->count(state);
  return clients;
}

bool Worker::have_all_failed() const {
  return std::ranges::all_of(groups_, [](const Entry& entry) { return entry.group->has_failed(); });
}

// A group's numbers, and so its seeds, depend on its slot and not on its thread.
void Worker::add_group() {
  Slot slot = slots_[groups_.size()];
  const int offset = uses_[groups_.size()]++ * scenario_.peak_matches();
  slot.index += offset;
  slot.ordinal += offset;
  Game& game = *games_.at(scenario_.kinds[slot.kind].game);
  groups_.push_back({std::make_unique<ClientGroup>(context_, game, slot), {}});
}

void Worker::follow_stages(Clock::time_point now) {
  const int matches = scenario_.matches_at(now - context_.start);
  const auto wanted = std::ranges::lower_bound(slots_, matches, {}, &Slot::index) - slots_.begin();
  while (std::ssize(groups_) < wanted) add_group();
  for (; std::ssize(groups_) > wanted; groups_.pop_back()) {
    groups_.back().group->stop();
    leaving_.push_back(std::move(groups_.back().group));
  }
}

// Polls follow a fixed schedule, so every poll that a stall delayed is one sample of the lag.
void Worker::record_lag(Clock::time_point now) {
  for (; next_poll_ <= now; next_poll_ += kPollPeriod) {
    if (next_poll_ >= context_.start && next_poll_ < context_.end)
      context_.stats.generator_lag.record(now - next_poll_);
  }
}

void Worker::limit_poll_time() {
  watchdog_.expires_after(kLongestPoll);
  watchdog_.async_wait([this](const boost::system::error_code& cancelled) {
    if (cancelled) return;
    io_.stop();
    limit_poll_time();
  });
}

}  // namespace redoubt::loadtest
