// Posts each result at least once. The queue is a table, so it outlives a restart, and any server
// of a cluster may work on it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "server/admin/calendar.hpp"
#include "server/admin/database.hpp"
#include "server/webhook/sender.hpp"

namespace redoubt::admin {

inline constexpr std::int64_t kMaxWebhookAttempts = 84;  // which take three days
// An attempt that was never reported, as when its server died, is repeated after this long.
inline constexpr UnixTime kWebhookClaimS = webhook::kLongestAttempt.count() + 5;

// Belongs after add_result() in its transaction, with the same time.
[[nodiscard]] sql::Statement queue_webhook(const std::string& match_id, UnixTime now);

// Thread-safe. Call stop(), then destroy the database, and only then this.
class WebhookQueue {
 public:
  WebhookQueue(Database& database, webhook::Target target, std::function<UnixTime()> now);

  // Starts to post what is due. It does not wait.
  void poll();
  // Abandons the posts under way, and starts no more.
  void stop();

 private:
  // These run on the database's thread.
  void claim(sql::Database& store);
  void attempt(sql::Database& store, const std::string& match_id, std::int64_t number);
  void settle(sql::Database& store, const std::string& match_id, std::int64_t number,
              const Result<>& delivered);

  Database& database_;
  std::function<UnixTime()> now_;
  std::atomic<bool> is_poll_queued_ = false;
  std::atomic<bool> is_stopped_ = false;
  std::int64_t in_flight_ = 0;
  bool is_failing_ = false;
  webhook::Sender sender_;
};

}  // namespace redoubt::admin
