#include "server/net/outbox.hpp"

#include <algorithm>
#include <utility>

#include "protocol/finish.hpp"

namespace redoubt::net {
namespace {

// A batch stops growing at this size, so little of a backlog escapes the limit.
constexpr std::size_t kFullBatchBytes = std::size_t{16} * 1024;

// Counts the bookkeeping too, or a flood of tiny messages would hold several times the limit.
std::size_t cost_of(const Outbox::Queued& queued) { return queued.size() + 96; }

}  // namespace

Outbox::Outbox(const Limits& limits, std::function<void()> wake, std::function<bool()> write)
    : congested_bytes_(limits.congested_bytes),
      max_bytes_(limits.queued_bytes),
      wake_(std::move(wake)),
      write_(std::move(write)) {}

void Outbox::send(Message message, Message tail, std::function<void()> on_written) {
  const std::scoped_lock lock(mutex_);
  if (farewell_ || !wake_) return;
  // The front is on its way and is not counted, so a map of any size can be sent.
  if (queue_.empty() || bytes_ - cost_of(queue_.front()) <= max_bytes_) {
    push({std::move(message), std::move(tail), std::move(on_written)});
    return;
  }
  for (; queue_.size() > std::max<std::size_t>(batch_size_, 1); queue_.pop_back())
    bytes_ -= cost_of(queue_.back());
  push_goodbye(wire::Farewell::TooSlow, "The connection fell too far behind the game.");
}

// With a backlog, the socket's thread is writing already, or waiting for room.
void Outbox::cork() {
  const std::scoped_lock lock(mutex_);
  is_corked_ = is_corked_ || queue_.empty();
}

void Outbox::uncork() {
  {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(is_corked_, false) || queue_.empty()) return;
  }
  const std::scoped_lock writing(write_mutex_);
  if (write_ && write_()) return;
  const std::scoped_lock lock(mutex_);
  if (wake_) wake_();
}

void Outbox::dismiss(wire::Farewell reason, std::string_view why) {
  const std::scoped_lock lock(mutex_);
  if (!farewell_ && wake_) push_goodbye(reason, why);
}

bool Outbox::congested() const {
  const std::scoped_lock lock(mutex_);
  return bytes_ > congested_bytes_ || farewell_ || !wake_;
}

std::optional<wire::Farewell> Outbox::farewell() const {
  const std::scoped_lock lock(mutex_);
  return farewell_;
}

std::optional<std::chrono::microseconds> Outbox::round_trip() const {
  const std::scoped_lock lock(mutex_);
  return round_trip_;
}

bool Outbox::is_held() const {
  const std::scoped_lock lock(mutex_);
  return is_held_;
}

void Outbox::release() {
  const std::scoped_lock lock(mutex_);
  is_held_ = false;
  if (wake_) wake_();
}

void Outbox::discard_held(wire::Farewell reason, std::string_view why) {
  const std::scoped_lock lock(mutex_);
  is_held_ = false;
  if (!wake_) return;
  for (; queue_.size() > batch_size_; queue_.pop_back()) bytes_ -= cost_of(queue_.back());
  push_goodbye(reason, why);
}

void Outbox::hold() {
  const std::scoped_lock lock(mutex_);
  is_held_ = true;
}

Message Outbox::front() const {
  const std::scoped_lock lock(mutex_);
  return queue_.empty() ? nullptr : queue_.front().message;
}

Outbox::Batch Outbox::next_batch() {
  const std::scoped_lock lock(mutex_);
  Batch batch;
  std::size_t bytes = 0;
  for (const Queued& queued : queue_) {
    if (is_held_ || batch.size() == kMaxBatch || bytes >= kFullBatchBytes) break;
    batch.push_back(&queued);
    bytes += queued.size();
  }
  batch_size_ = batch.size();
  return batch;
}

void Outbox::pop(std::size_t count) {
  const std::scoped_lock lock(mutex_);
  for (; count > 0; --count) {
    bytes_ -= cost_of(queue_.front());
    queue_.pop_front();
  }
  batch_size_ = 0;
}

std::size_t Outbox::queued_bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

void Outbox::set_round_trip(std::chrono::microseconds time) {
  const std::scoped_lock lock(mutex_);
  round_trip_ = time;
}

void Outbox::detach() {
  const std::scoped_lock lock(write_mutex_, mutex_);
  write_ = nullptr;
  wake_ = nullptr;
  queue_.clear();
  bytes_ = 0;
}

void Outbox::push(Queued queued) {
  bytes_ += cost_of(queued);
  queue_.push_back(std::move(queued));
  // A writing socket polls for more by itself, but must be woken for a Goodbye, since its write may
  // never finish.
  if ((queue_.size() == 1 && !is_corked_) || farewell_) wake_();
}

void Outbox::push_goodbye(wire::Farewell reason, std::string_view why) {
  farewell_ = reason;
  flatbuffers::FlatBufferBuilder builder;
  const auto text = builder.CreateString(why.data(), why.size());
  push({wire::finish_server_message(builder, wire::CreateGoodbye(builder, reason, text))});
}

}  // namespace redoubt::net
