#include "server/daily/challenge_service.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "server/daily/query.hpp"
#include "shared/core/guarded.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::daily {
namespace {

// How often it looks for a challenge that another server has stored, or tries again.
constexpr admin::UnixTime kRetryPeriodS = 5;
constexpr admin::UnixTime kLongestWaitS = 45;
constexpr std::size_t kMaxWaiters = 256;

tl::expected<Today, net::Problem> ready_or_why_not(const Today& today) {
  const auto refuse = [](net::Status status, const char* code, const char* message) {
    return tl::unexpected<net::Problem>({status, code, message});
  };
  switch (today.state) {
    case State::ready:
      return today;
    case State::off:
      return refuse(net::Status::bad_request, "unknown_map", "this server has no daily challenge");
    case State::preparing:
      return refuse(net::Status::unavailable, "daily_not_ready",
                    "today's challenge is still being prepared; try again shortly");
    case State::unavailable:
      break;
  }
  return refuse(net::Status::unavailable, "daily_not_ready",
                "today's challenge could not be prepared; the server's log says why");
}

}  // namespace

ChallengeService::ChallengeService(host::Catalog& catalog, admin::Database& database,
                                   ChallengeOptions options)
    : catalog_(catalog), database_(database), options_(std::move(options)) {
  worker_.post([] {
    platform::name_thread("daily");
    platform::lower_thread_priority();
  });
  poll();
}

Today ChallengeService::ask() { return check(/*is_asked=*/true); }

void ChallengeService::when_ready(Ready ready) {
  const Today today = ask();
  if (today.state == State::preparing && waiters_.size() < kMaxWaiters) {
    waiters_.push_back({std::move(ready), options_.now() + kLongestWaitS});
  } else {
    ready(ready_or_why_not(today));
  }
}

void ChallengeService::poll() {
  const Today today = check(/*is_asked=*/false);
  for (Waiter& waiter : std::exchange(waiters_, {})) {
    if (today.state == State::preparing && options_.now() < waiter.deadline) {
      waiters_.push_back(std::move(waiter));
    } else {
      waiter.ready(ready_or_why_not(today));
    }
  }
}

Today ChallengeService::check(bool is_asked) {
  const admin::UnixTime now = options_.now();
  const admin::Day day = admin::day_of(now);
  if (options_.max_attempts == 0) return {day, State::off};

  const std::scoped_lock lock(mutex_);
  if (is_asked && !std::exchange(is_asked_, true)) last_try_ = 0;
  if (current_ && current_->day == day) return {day, State::ready, current_};
  // The clock may have been set back.
  if (!is_working_ && std::abs(now - last_try_) >= kRetryPeriodS) {
    is_working_ = true;
    last_try_ = now;
    worker_.post(std::bind_front(&ChallengeService::work, this, day, is_asked_));
  }
  return {day, failed_day_ == day ? State::unavailable : State::preparing};
}

void ChallengeService::work(admin::Day day, bool is_asked) {
  if (stop_.stop_requested()) return;
  const Result<> done = guarded([&] { return prepare(day, is_asked); });
  const bool has_failed = !done && is_asked && !stop_.stop_requested();
  const std::scoped_lock lock(mutex_);
  is_working_ = false;
  if (has_failed && failed_day_ != day) {
    log::error("there is no daily challenge for now: {}", done.error().message());
  }
  failed_day_ = has_failed ? std::optional(day) : std::nullopt;
}

Result<> ChallengeService::prepare(admin::Day day, bool is_asked) {
  const Result<std::optional<admin::Day>> latest = load_latest(day);
  if (!latest) return fail(latest.error());
  // An earlier day's shows that people play it here, and a rematch needs today's without asking.
  if (*latest == day || (!is_asked && !*latest)) return {};
  return search(day)
      .and_then([&](const admin::StoredChallenge& challenge) {
        return query(database_, [insert = admin::add_challenge(challenge)](sql::Database& store) {
          return store.commit({&insert, 1});
        });
      })
      .and_then([&] { return load_latest(day); })  // another server may have stored its own first
      .map([](const std::optional<admin::Day>& /*stored*/) {});
}

Result<std::optional<admin::Day>> ChallengeService::load_latest(admin::Day day) {
  const auto stored = query(
      database_, [day](sql::Database& store) { return admin::read_latest_challenge(store, day); });
  if (!stored) return fail(stored.error());
  const std::optional<admin::StoredChallenge>& latest = *stored;
  if (!latest) return std::nullopt;
  if (std::unique_lock lock(mutex_); current_ && current_->day == latest->day) return latest->day;

  Result<LoadedChallenge> loaded = load_challenge(game_, *latest);
  if (!loaded && latest->day == day) return fail(loaded.error());
  if (loaded) {
    const auto shared = std::make_shared<const LoadedChallenge>(std::move(*loaded));
    catalog_.remember(shared->playable.name, {shared->playable.map});  // for its ground texture
    catalog_.challenges().add({shared, &shared->playable});
    const std::scoped_lock lock(mutex_);
    current_ = shared;
  }
  return latest->day;
}

Result<admin::StoredChallenge> ChallengeService::search(admin::Day day) {
  if (searched_day_ != day) {
    auto result = game_.load_rules(options_.rules).and_then([&](const game::Rules& rules) {
      return find_challenge(game_, rules.texts, day, options_.max_attempts, stop_.get_token());
    });
    if (!result) return fail(result.error());
    searched_day_ = day;
    found_ = std::move(*result);
  }
  if (found_) return *found_;
  return fail(admin::daily_map_name(day),
              fmt::format("the bot has won none of {} candidates", options_.max_attempts),
              "raise daily_attempts");
}

}  // namespace redoubt::daily
