// How a match sends to one client.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <utility>

#include "protocol/messages_generated.h"
#include "server/stream/message_sink.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::match {

// What happened to a command before its answer was released.
struct AnswerTrace {
  Clock::time_point arrived;
  Clock::time_point tick_began;
  Clock::time_point tick_ended;
  bool missed_sync = false;  // the match is stored, but the answer is not durable
};

// Thread-safe and non-blocking.
class Link : public stream::MessageSink {
 public:
  virtual void send_answer(stream::SharedMessage message, const AnswerTrace& /*trace*/) {
    send(std::move(message));
  }
  // What is sent between these two may be written together, by the thread that uncorks.
  virtual void cork() {}
  virtual void uncork() {}
  virtual void dismiss(wire::Farewell reason, std::string_view why) = 0;
  [[nodiscard]] virtual std::optional<std::chrono::microseconds> round_trip() const { return {}; }
};

}  // namespace redoubt::match
