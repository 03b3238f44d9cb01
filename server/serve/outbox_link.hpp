// A match's link to a client on a WebSocket.
#pragma once

#include <memory>
#include <utility>

#include "server/match/link.hpp"
#include "server/net/outbox.hpp"
#include "server/telemetry/command_counts.hpp"

namespace redoubt::serve {

class OutboxLink final : public match::Link {
 public:
  OutboxLink(std::shared_ptr<net::Outbox> outbox,
             std::shared_ptr<telemetry::CommandCounter> commands)
      : outbox_(std::move(outbox)), commands_(std::move(commands)) {}

  void send(stream::SharedMessage message) override { outbox_->send(std::move(message)); }
  void send_split(const stream::SplitMessage& message) override {
    outbox_->send(message.head, message.tail);
  }

  void send_answer(stream::SharedMessage message, const match::AnswerTrace& trace) override {
    outbox_->send(
        std::move(message), nullptr, [commands = commands_, trace, released = Clock::now()] {
          commands->record({trace.tick_began - trace.arrived, trace.tick_ended - trace.tick_began,
                            released - trace.tick_ended, Clock::now() - released},
                           trace.missed_sync);
        });
  }

  void cork() override { outbox_->cork(); }
  void uncork() override { outbox_->uncork(); }
  [[nodiscard]] bool congested() const override { return outbox_->congested(); }
  void dismiss(wire::Farewell reason, std::string_view why) override {
    outbox_->dismiss(reason, why);
  }
  [[nodiscard]] std::optional<std::chrono::microseconds> round_trip() const override {
    return outbox_->round_trip();
  }

 private:
  std::shared_ptr<net::Outbox> outbox_;
  std::shared_ptr<telemetry::CommandCounter> commands_;
};

}  // namespace redoubt::serve
