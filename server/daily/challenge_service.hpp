// Keeps today's challenge ready. It reads it from the records, or else searches for it and stores
// it, on a thread of its own.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "server/daily/search.hpp"
#include "server/host/catalog.hpp"
#include "server/net/http.hpp"

namespace redoubt::daily {

using Now = std::function<admin::UnixTime()>;

struct ChallengeOptions {
  int max_attempts = 0;         // 0 turns the challenge off
  std::string rules = "draft";  // a bundled name, which no file of the operator's replaces
  Now now = admin::unix_now;
};

enum class State : std::uint8_t { off, preparing, ready, unavailable };

struct Today {
  admin::Day day = 0;
  State state = State::off;
  std::shared_ptr<const LoadedChallenge> challenge;  // null unless it is ready
};

// For the I/O thread. No search runs until someone has asked for a challenge of these records.
class ChallengeService {
 public:
  using Ready = std::function<void(const tl::expected<Today, net::Problem>& today)>;

  // The arguments must outlive it. It adds each challenge that it loads to the catalog.
  ChallengeService(host::Catalog& catalog, admin::Database& database, ChallengeOptions options);
  ChallengeService(const ChallengeService&) = delete;
  ChallengeService& operator=(const ChallengeService&) = delete;
  ~ChallengeService() { stop_.request_stop(); }

  // These two start the search if it is needed.
  [[nodiscard]] Today ask();
  // Calls back once, now or from poll(), and with an error unless the challenge is ready.
  void when_ready(Ready ready);
  // Call it several times a second.
  void poll();

 private:
  struct Waiter {
    Ready ready;
    admin::UnixTime deadline = 0;
  };

  // Starts the work that is due.
  [[nodiscard]] Today check(bool is_asked);

  // These run on the worker.
  void work(admin::Day day, bool is_asked);
  [[nodiscard]] Result<> prepare(admin::Day day, bool is_asked);
  // Returns the day of the latest stored challenge, which is then the current one.
  [[nodiscard]] Result<std::optional<admin::Day>> load_latest(admin::Day day);
  [[nodiscard]] Result<admin::StoredChallenge> search(admin::Day day);

  host::Catalog& catalog_;
  const game::GameType& game_ = catalog_.games().default_game();
  admin::Database& database_;
  const ChallengeOptions options_;
  std::vector<Waiter> waiters_;

  std::mutex mutex_;  // for the next five
  std::shared_ptr<const LoadedChallenge> current_;
  bool is_asked_ = false;
  bool is_working_ = false;
  admin::UnixTime last_try_ = 0;
  std::optional<admin::Day> failed_day_;

  // The worker's last search, so that a day has only one even if it cannot be stored.
  std::optional<admin::Day> searched_day_;
  std::optional<admin::StoredChallenge> found_;

  std::stop_source stop_;
  platform::WorkerThread worker_;  // last, so that its thread ends first
};

}  // namespace redoubt::daily
