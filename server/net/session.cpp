#include "server/net/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "protocol/finish.hpp"
#include "protocol/limits.hpp"
#include "server/net/user_text.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::net {
namespace {

using wire::Farewell;

constexpr std::size_t kMaxDeferredMessages = 512;
constexpr std::string_view kShuttingDown = "The server is shutting down.";

std::string_view trimmed(const flatbuffers::String* text) {
  return trim(flatbuffers::GetStringView(text));
}

std::optional<std::string> fault_in(const wire::Command& command) {
  if (const wire::Profile* profile = command.action_as_Profile()) {
    return validate_text(trimmed(profile->name()), "name", kMaxNameCharacters);
  }
  const wire::Chat* chat = command.action_as_Chat();
  if (chat == nullptr) return std::nullopt;
  if (trimmed(chat->text()).empty()) return "The message is empty.";
  return validate_text(trimmed(chat->text()), "message", kMaxChatCharacters);
}

// The verifier lets through a union that is absent, and any value of an enum.
bool has_known_action(const wire::Command& command) {
  const wire::Vote* vote = command.action_as_Vote();
  if (vote != nullptr && vote->motion() > wire::Motion::MAX) return false;
  return command.action() != nullptr && command.action_type() != wire::Action::NONE &&
         command.action_type() <= wire::Action::MAX;
}

Message refusal_of(const wire::Command& command, wire::Refusal refusal, const char* reason) {
  flatbuffers::FlatBufferBuilder builder;
  return wire::finish_server_message(
      builder, wire::CreateAnswerDirect(builder, command.sequence(), 0, refusal, reason));
}

Message echo_of(const wire::Echo& echo) {
  flatbuffers::FlatBufferBuilder builder;
  return wire::finish_server_message(builder, wire::CreateEcho(builder, echo.token()));
}

Farewell farewell_for(AuthError::Reason reason) {
  using enum AuthError::Reason;
  if (reason == too_many_guesses) return Farewell::TooMany;
  return reason == ticket_required || reason == bad_ticket ? Farewell::BadTicket
                                                           : Farewell::WrongPassword;
}

}  // namespace

void SessionRegistry::stop() {
  stopping = true;
  for (Session* session : sessions) session->dismiss(Farewell::ShuttingDown, kShuttingDown);
}

void SessionRegistry::measure_queues() {
  Queues& queues = traffic.queues = {};
  for (const Session* session : sessions) {
    const std::size_t bytes = session->queued_bytes();
    queues.bytes += bytes;
    queues.longest_bytes = std::max(queues.longest_bytes, bytes);
    queues.congested += bytes > limits.congested_bytes ? 1 : 0;
  }
}

Session::Session(SessionRegistry& registry, Peer peer, std::shared_ptr<Outbox> outbox)
    : registry_(registry),
      peer_(std::move(peer)),
      outbox_(std::move(outbox)),
      messages_(registry.limits.messages_per_second * kBurstSeconds,
                registry.limits.messages_per_second),
      commands_(registry.limits.command_burst, registry.limits.commands_per_second),
      chats_(registry.limits.chat_burst, registry.limits.chats_per_second),
      gestures_(registry.limits.gesture_burst, registry.limits.gestures_per_second) {
  registry_.sessions.insert(this);
  if (registry_.stopping) dismiss(Farewell::ShuttingDown, kShuttingDown);
}

Session::~Session() {
  leave();
  registry_.sessions.erase(this);
}

void Session::receive(std::span<const std::uint8_t> bytes, Clock::time_point now) {
  receive_deferred(now);
  const bool is_held = outbox_->is_held();  // first, since a hold may end in a Goodbye
  if (outbox_->farewell()) return;
  if (deferred_.size() == kMaxDeferredMessages || !take(messages_, Limit::messages, now)) {
    dismiss(Farewell::TooMany, "Too many messages came at once.");
    return;
  }
  if (relay_) return relay_->forward(bytes);
  if (is_held || !deferred_.empty()) {
    deferred_.emplace_back(bytes.begin(), bytes.end());
    return;
  }
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!verifier.VerifyBuffer<wire::ClientMessage>(nullptr)) {
    dismiss(Farewell::Malformed, "The message is not a valid ClientMessage.");
    return;
  }

  const auto& message = *flatbuffers::GetRoot<wire::ClientMessage>(bytes.data());
  const wire::Hello* hello = message.body_as_Hello();
  if (!in_match() && hello != nullptr) {
    handle_hello(*hello, bytes, now);
  } else if (!in_match() || hello != nullptr) {
    dismiss(Farewell::Malformed, "Hello must come first, and only once.");
  } else if (const wire::Input* input = message.body_as_Input()) {
    client_->input(*input);
  } else if (const wire::View* view = message.body_as_View()) {
    client_->set_view(*view);
  } else if (const wire::Command* command = message.body_as_Command()) {
    submit(*command, now);
  } else if (const wire::Preview* preview = message.body_as_Preview()) {
    submit(*preview, bytes);
  } else if (const wire::Echo* echo = message.body_as_Echo()) {
    outbox_->send(echo_of(*echo));
  } else if (const wire::Inspect* inspect = message.body_as_Inspect()) {
    client_->inspect(inspect->on());
  } else {
    dismiss(Farewell::Malformed, "The message has no body of a known type.");
  }
}

void Session::receive_deferred(Clock::time_point now) {
  if (deferred_.empty() || outbox_->is_held()) return;
  for (const std::vector<std::uint8_t>& message : std::exchange(deferred_, {}))
    receive(message, now);
}

void Session::dismiss(Farewell reason, std::string_view why) {
  if (!outbox_->farewell() && reason != Farewell::ShuttingDown) {
    log::info(log::MatchId{in_match() ? client_->match_id() : ""}, "dismissed {}: {}",
              peer_.address, why);
  }
  outbox_->dismiss(reason, why);
  leave();
}

void Session::leave() {
  if (relay_) --registry_.traffic.relayed_clients;
  if (client_) --registry_.traffic.clients;
  relay_.reset();
  client_.reset();
  lease_.reset();
}

void Session::handle_hello(const wire::Hello& hello, std::span<const std::uint8_t> bytes,
                           Clock::time_point now) {
  if (hello.min_version() > wire::kProtocolVersion ||
      hello.max_version() < wire::kProtocolVersion) {
    dismiss(Farewell::UnsupportedVersion,
            fmt::format("This server speaks protocol version {}, and the client {} to {}.",
                        wire::kProtocolVersion, hello.min_version(), hello.max_version()));
    return;
  }
  if (const auto fault = validate_text(trimmed(hello.name()), "name", kMaxNameCharacters)) {
    dismiss(Farewell::Malformed, *fault);
    return;
  }
  if (flatbuffers::GetStringView(hello.client_key()).size() > wire::kMaxClientKeyBytes) {
    dismiss(Farewell::Malformed,
            fmt::format("The client key is longer than {} bytes.", wire::kMaxClientKeyBytes));
    return;
  }
  JoinRequest who{.match_id = flatbuffers::GetString(hello.match_id()),
                  .name = std::string(trimmed(hello.name())),
                  .spectator = hello.spectator(),
                  .peer = peer_,
                  .colour = hello.colour(),
                  .token = flatbuffers::GetString(hello.token()),
                  .client_key = flatbuffers::GetString(hello.client_key()),
                  .game = flatbuffers::GetString(hello.game())};
  const std::optional<Ticket> ticket = authenticate(hello, who, now);
  if (ticket) route(who, *ticket, bytes, now);
}

void Session::route(const JoinRequest& who, const Ticket& ticket,
                    std::span<const std::uint8_t> hello, Clock::time_point now) {
  const auto join_later = [this, who, ticket, now](const std::vector<Message>& messages) {
    leave();
    join_here(who, ticket);
    for (const Message& message : messages) receive(*message, now);
  };
  const std::shared_ptr<Relay> relay = registry_.backend->route(who, outbox_, join_later);
  if (!relay) return join_here(who, ticket);
  std::optional<Lease> lease = reserve_place();
  if (!lease) return;
  lease_ = std::move(*lease);
  relay_ = relay;
  ++registry_.traffic.relayed_clients;
  relay->forward(hello);  // which may reset relay_
}

void Session::join_here(const JoinRequest& who, const Ticket& ticket) {
  const bool takes_new_seat = !who.spectator && who.token.empty();
  takes_new_seat && !ticket.id.empty() ? join_with_single_use(who, ticket) : join(who);
}

std::optional<Ticket> Session::authenticate(const wire::Hello& hello, JoinRequest& who,
                                            Clock::time_point now) {
  if (dismiss_if_banned("")) return std::nullopt;
  // A seat outlives the ticket used to get it. The match checks the token, and knows the account.
  if (!who.token.empty() && !trim(who.match_id).empty() && !who.spectator) return Ticket{};

  const tl::expected<Ticket, AuthError> ticket =
      registry_.access_control.admit(flatbuffers::GetStringView(hello.password()),
                                     flatbuffers::GetStringView(hello.ticket()), peer_, now);
  if (!ticket) {
    dismiss(farewell_for(ticket.error().reason), ticket.error().message);
    return std::nullopt;
  }
  if (!ticket->account.empty() && dismiss_if_banned(ticket->account)) return std::nullopt;
  if (!ticket->match.empty()) {
    if (!who.match_id.empty() && lower_case(trim(who.match_id)) != ticket->match) {
      ++registry_.traffic.denials.ticket;
      dismiss(Farewell::BadTicket, "The ticket is for another match.");
      return std::nullopt;
    }
    who.match_id = ticket->match;
  }
  who.account = ticket->account;
  who.name_is_fixed = !ticket->name.empty();
  if (who.name_is_fixed) who.name = ticket->name;
  return *ticket;
}

bool Session::dismiss_if_banned(const std::string& account) {
  const std::optional<std::string> reason = registry_.access_control.ban_on(peer_, account);
  if (reason) dismiss(Farewell::Banned, *reason);
  return reason.has_value();
}

std::optional<Lease> Session::reserve_place() {
  if (registry_.traffic.clients + registry_.traffic.relayed_clients >= registry_.limits.clients) {
    registry_.traffic.limit_hits.add(Limit::clients);
    dismiss(Farewell::ServerFull, "The server has all the clients it can take.");
    return std::nullopt;
  }
  std::optional<Lease> lease = registry_.quotas.lease_client(peer_);
  if (!lease) {
    dismiss(Farewell::TooMany, "The server has all the clients it can take from your network.");
  }
  return lease;
}

void Session::join(const JoinRequest& who) {
  std::optional<Lease> lease = reserve_place();
  if (!lease) return;
  client_ = registry_.backend->admit(who, outbox_);
  if (!in_match()) return;
  lease_ = std::move(*lease);
  ++registry_.traffic.clients;
}

void Session::join_with_single_use(const JoinRequest& who, const Ticket& ticket) {
  UsedTickets& used = registry_.used_tickets;
  const Date today = registry_.access.today();
  used.forget_expired(today);
  static constexpr std::string_view kUsed = "The ticket has been used already.";
  // The ticket may have expired since it was read, and so been dropped from the used list.
  if (used.contains(ticket) || ticket.expiry <= today) {
    ++registry_.traffic.denials.ticket;
    dismiss(Farewell::BadTicket, kUsed);
    return;
  }
  // Evicting a ticket early would let it claim a second seat.
  if (used.size() >= registry_.limits.used_tickets) {
    registry_.traffic.limit_hits.add(Limit::used_tickets);
    dismiss(Farewell::ServerFull, "The server can take no more tickets until some have expired.");
    return;
  }
  // Hold the Welcome until the ticket's use is durable, so that a crash cannot forget it.
  outbox_->hold();
  join(who);
  if (!in_match() || !client_->has_seat()) return outbox_->release();
  used.spend(ticket, [outbox = outbox_](Spending spending) {
    if (spending == Spending::first) {
      outbox->release();
    } else if (spending == Spending::repeated) {
      outbox->discard_held(Farewell::BadTicket, kUsed);
    } else {
      outbox->discard_held(Farewell::Recovering, "The ticket cannot be checked just now.");
    }
  });
}

void Session::submit(const wire::Command& command, Clock::time_point now) {
  if (!has_known_action(command)) {
    dismiss(Farewell::Malformed, "The command has no action of a known type.");
  } else if (const std::optional<std::string> fault = fault_in(command)) {
    outbox_->send(refusal_of(command, wire::Refusal::BadText, fault->c_str()));
  } else if (!within_limits(command.action_type(), now) || !client_->command(command)) {
    outbox_->send(
        refusal_of(command, wire::Refusal::TooFast, "Too many commands at once. Wait a moment."));
  }
}

void Session::submit(const wire::Preview& preview, std::span<const std::uint8_t> message) {
  if ((preview.build() == nullptr && preview.data() == nullptr) || preview.sequence() == 0) {
    dismiss(Farewell::Malformed, "A Preview needs a build or data, and a sequence other than 0.");
  } else if (flatbuffers::VectorLength(preview.more()) >= wire::kMaxBuildsInPreview) {
    dismiss(Farewell::Malformed,
            fmt::format("A Preview has at most {} builds.", wire::kMaxBuildsInPreview));
  } else {
    client_->preview(message);
  }
}

bool Session::within_limits(wire::Action action, Clock::time_point now) {
  using enum wire::Action;
  if (!take(commands_, Limit::commands, now)) return false;
  if (action == Chat) return take(chats_, Limit::chat, now);
  const bool is_gesture = action == Give || action == Ready || action == Profile ||
                          action == Ping || action == Vote || action == Rematch || action == Lock;
  return !is_gesture || take(gestures_, Limit::gestures, now);
}

bool Session::take(TokenBucket& bucket, Limit limit, Clock::time_point now) {
  if (bucket.take(now)) return true;
  registry_.traffic.limit_hits.add(limit);
  return false;
}

}  // namespace redoubt::net
