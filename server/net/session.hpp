// One client's side of the protocol, from Hello to Goodbye. It has no socket and no clock.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "server/net/access_control.hpp"
#include "server/net/backend.hpp"
#include "server/net/limits.hpp"
#include "server/net/outbox.hpp"
#include "server/net/quotas.hpp"
#include "server/net/token_bucket.hpp"
#include "server/net/used_tickets.hpp"

namespace redoubt::net {

class Session;

// What a server's sessions share. Only the I/O thread touches it.
struct SessionRegistry {
  Limits limits;
  Backend* backend = nullptr;
  Access access;
  Traffic traffic;
  Quotas quotas{limits, traffic.limit_hits};
  AccessControl access_control{access, quotas, traffic.denials};
  UsedTickets used_tickets;
  std::set<Session*> sessions;
  bool stopping = false;

  // Disconnects every session, and any that opens later.
  void stop();
  // Brings traffic.queues up to date.
  void measure_queues();
};

class Session {
 public:
  Session(SessionRegistry& registry, Peer peer, std::shared_ptr<Outbox> outbox);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Takes one binary message, aligned to four bytes. After a Goodbye, messages are ignored.
  void receive(std::span<const std::uint8_t> bytes, Clock::time_point now);
  // Takes the messages that came while a ticket was being checked, once that is over.
  void receive_deferred(Clock::time_point now);
  // Says Goodbye, and leaves the match.
  void dismiss(wire::Farewell reason, std::string_view why);
  void leave();

  [[nodiscard]] bool in_match() const { return client_ != nullptr; }
  [[nodiscard]] bool has_joined() const { return client_ || relay_; }
  [[nodiscard]] std::size_t queued_bytes() const { return outbox_->queued_bytes(); }

 private:
  void handle_hello(const wire::Hello& hello, std::span<const std::uint8_t> bytes,
                    Clock::time_point now);
  void route(const JoinRequest& who, const Ticket& ticket, std::span<const std::uint8_t> hello,
             Clock::time_point now);
  void join_here(const JoinRequest& who, const Ticket& ticket);
  // Returns nullopt if the client was disconnected.
  [[nodiscard]] std::optional<Lease> reserve_place();
  // Returns nullopt if the client was disconnected. Otherwise fills `who` from the ticket, which is
  // blank if the client needed none.
  [[nodiscard]] std::optional<Ticket> authenticate(const wire::Hello& hello, JoinRequest& who,
                                                   Clock::time_point now);
  [[nodiscard]] bool dismiss_if_banned(const std::string& account);
  void join(const JoinRequest& who);
  void join_with_single_use(const JoinRequest& who, const Ticket& ticket);
  void submit(const wire::Command& command, Clock::time_point now);
  void submit(const wire::Preview& preview, std::span<const std::uint8_t> message);
  [[nodiscard]] bool within_limits(wire::Action action, Clock::time_point now);
  [[nodiscard]] bool take(TokenBucket& bucket, Limit limit, Clock::time_point now);

  SessionRegistry& registry_;
  Peer peer_;
  std::shared_ptr<Outbox> outbox_;
  TokenBucket messages_;
  TokenBucket commands_;
  TokenBucket chats_;
  TokenBucket gestures_;
  std::vector<std::vector<std::uint8_t>> deferred_;
  Lease lease_;
  std::unique_ptr<ClientHandle> client_;
  std::shared_ptr<Relay> relay_;  // in its place, for a match on another server
};

}  // namespace redoubt::net
