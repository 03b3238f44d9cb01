#include "server/admin/webhook_queue.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "server/admin/records.hpp"
#include "shared/core/secret.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::admin {
namespace {

constexpr std::int64_t kMaxPostsInFlight = 8;
constexpr UnixTime kLongestBackOffS = 3600;

constexpr sql::Sql kClaimAlone = R"(
  UPDATE webhooks SET attempts = attempts + 1, due = $2 WHERE match_id IN (
    SELECT match_id FROM webhooks WHERE due <= $1 ORDER BY due LIMIT $3)
  RETURNING match_id, attempts)";
constexpr sql::Sql kClaimInCluster = R"(
  UPDATE webhooks SET attempts = attempts + 1, due = $2 WHERE match_id = ANY (ARRAY(
    SELECT match_id FROM webhooks WHERE due <= $1 ORDER BY due LIMIT $3 FOR UPDATE SKIP LOCKED))
  RETURNING match_id, attempts)";

// 1 s, 2 s, 4 s and so on. Each match adds up to a quarter, so that retries spread out.
UnixTime back_off_s(const std::string& match_id, std::int64_t attempts) {
  const UnixTime base =
      std::min(UnixTime{1} << std::clamp<std::int64_t>(attempts - 1, 0, 20), kLongestBackOffS);
  return base + (base * static_cast<UnixTime>(std::hash<std::string>()(match_id) % 256) / 1024);
}

webhook::Message message_for(const std::string& match_id, const Json& result, UnixTime now) {
  const Json event{{"type", "match.ended"}, {"timestamp", result.at("ended")}, {"data", result}};
  return {"msg_" + digest_of(match_id).substr(0, 32), now,
          event.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

}  // namespace

sql::Statement queue_webhook(const std::string& match_id, UnixTime now) {
  return {R"(INSERT INTO webhooks SELECT match_id, 0, ended FROM results
             WHERE match_id = $1 AND ended = $2 ON CONFLICT DO NOTHING)",
          {match_id, now}};
}

WebhookQueue::WebhookQueue(Database& database, webhook::Target target,
                           std::function<UnixTime()> now)
    : database_(database), now_(std::move(now)), sender_(std::move(target)) {}

void WebhookQueue::poll() {
  if (is_poll_queued_.exchange(true)) return;
  database_.use([this](sql::Database& store) {
    is_poll_queued_ = false;
    claim(store);
  });
}

void WebhookQueue::stop() {
  is_stopped_ = true;
  sender_.stop();
}

void WebhookQueue::claim(sql::Database& store) {
  if (in_flight_ == kMaxPostsInFlight || is_stopped_) return;
  const UnixTime now = now_();
  const Result<sql::Rows> claimed =
      store.run({database_.is_shared() ? kClaimInCluster : kClaimAlone,
                 {now, now + kWebhookClaimS, kMaxPostsInFlight - in_flight_}});
  for (const sql::Row& row : claimed.value_or(sql::Rows{})) {
    attempt(store, row.text(0), row.integer(1));
  }
}

// Here and in settle(), if the store fails, the claim lapses and the post is made again.
void WebhookQueue::attempt(sql::Database& store, const std::string& match_id, std::int64_t number) {
  const Result<Json> result = read_result(store, match_id);
  if (!result || result->is_null()) return;
  ++in_flight_;
  sender_.send(message_for(match_id, *result, now_()), [=, this](const Result<>& delivered) {
    database_.use([=, this](sql::Database& same) {
      --in_flight_;
      settle(same, match_id, number, delivered);
      poll();
    });
  });
}

void WebhookQueue::settle(sql::Database& store, const std::string& match_id, std::int64_t number,
                          const Result<>& delivered) {
  const bool was_failing = std::exchange(is_failing_, !delivered);
  if (delivered) {
    if (was_failing) log::info("webhooks are delivered again");
  } else if (number >= kMaxWebhookAttempts) {
    log::error(log::MatchId{match_id}, "its webhook is given up after {} attempts: {}", number,
               delivered.error().message());
  } else {
    if (!was_failing) log::warn("a webhook will be retried: {}", delivered.error().message());
    std::ignore = store.run({"UPDATE webhooks SET due = $3 WHERE match_id = $1 AND attempts = $2",
                             {match_id, number, now_() + back_off_s(match_id, number)}});
    return;
  }
  std::ignore = store.run({"DELETE FROM webhooks WHERE match_id = $1", {match_id}});
}

}  // namespace redoubt::admin
