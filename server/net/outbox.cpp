#include "server/net/outbox.hpp"

#include <utility>

#include "protocol/finish.hpp"

namespace redoubt::net {

// Counts the bookkeeping too, or a flood of tiny messages would hold several times the limit.
std::size_t Outbox::Queued::cost() const {
  return message->size() + (tail ? tail->size() : 0) + 64;
}

Outbox::Outbox(const Limits& limits, std::function<void()> wake)
    : congested_bytes_(limits.congested_bytes),
      max_bytes_(limits.queued_bytes),
      wake_(std::move(wake)) {}

void Outbox::send(Message message, Message tail) {
  const std::scoped_lock lock(mutex_);
  if (farewell_ || !wake_) return;
  // The front is on its way and is not counted, so a map of any size can be sent.
  if (queue_.empty() || bytes_ - queue_.front().cost() <= max_bytes_) {
    push({std::move(message), std::move(tail)});
    return;
  }
  queue_.resize(1);
  bytes_ = queue_.front().cost();
  push_goodbye(wire::Farewell::TooSlow, "The connection fell too far behind the game.");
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

void Outbox::release() {
  const std::scoped_lock lock(mutex_);
  is_held_ = false;
  if (wake_) wake_();
}

void Outbox::hold() {
  const std::scoped_lock lock(mutex_);
  is_held_ = true;
}

bool Outbox::is_held() const {
  const std::scoped_lock lock(mutex_);
  return is_held_;
}

Message Outbox::front() const {
  const std::scoped_lock lock(mutex_);
  return queue_.empty() ? nullptr : queue_.front().message;
}

Message Outbox::front_tail() const {
  const std::scoped_lock lock(mutex_);
  return queue_.empty() ? nullptr : queue_.front().tail;
}

void Outbox::pop() {
  const std::scoped_lock lock(mutex_);
  bytes_ -= queue_.front().cost();
  queue_.pop_front();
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
  const std::scoped_lock lock(mutex_);
  wake_ = nullptr;
  queue_.clear();
  bytes_ = 0;
}

void Outbox::push(Queued queued) {
  bytes_ += queued.cost();
  queue_.push_back(std::move(queued));
  // A writing socket polls for more by itself, but must be woken for a Goodbye, since its write may
  // never finish.
  if (queue_.size() == 1 || farewell_) wake_();
}

void Outbox::push_goodbye(wire::Farewell reason, std::string_view why) {
  farewell_ = reason;
  flatbuffers::FlatBufferBuilder builder;
  const auto text = builder.CreateString(why.data(), why.size());
  push({wire::finish_server_message(builder, wire::CreateGoodbye(builder, reason, text)), nullptr});
}

}  // namespace redoubt::net
