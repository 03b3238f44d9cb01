#include "server/net/session.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/locale/utf.hpp>
#include <optional>
#include <string>
#include <utility>

#include "protocol/finish.hpp"
#include "protocol/limits.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

using wire::Farewell;

constexpr std::string_view kShuttingDown = "The server is shutting down.";

// A sentence on what is wrong with a user's text once it is trimmed, if anything is.
std::optional<std::string> fault_in(const flatbuffers::String* typed, std::string_view what,
                                    std::size_t max_characters) {
  namespace utf = boost::locale::utf;
  const std::string_view text = trim(flatbuffers::GetStringView(typed));
  std::size_t characters = 0;
  for (auto next = text.cbegin(); next != text.cend(); ++characters) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.cend());
    if (!utf::is_valid_codepoint(point)) return fmt::format("The {} is not valid UTF-8.", what);
    if (point < 0x20 || (point >= 0x7F && point < 0xA0)) {
      return fmt::format("The {} holds a control character.", what);
    }
  }
  if (characters <= max_characters) return std::nullopt;
  return fmt::format("The {} is longer than {} characters.", what, max_characters);
}

std::optional<std::string> fault_in(const wire::Command& command) {
  if (const wire::Profile* profile = command.action_as_Profile()) {
    return fault_in(profile->name(), "name", kMaxNameCharacters);
  }
  const wire::Chat* chat = command.action_as_Chat();
  if (chat == nullptr) return std::nullopt;
  if (trim(flatbuffers::GetStringView(chat->text())).empty()) return "The message is empty.";
  return fault_in(chat->text(), "message", kMaxChatCharacters);
}

// The verifier lets through a union that is absent, and any value of an enum.
bool has_known_action(const wire::Command& command) {
  const wire::SetPriority* set = command.action_as_SetPriority();
  if (set != nullptr && set->priority() > wire::Priority::MAX) return false;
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

}  // namespace

void Switchboard::stop() {
  stopping = true;
  for (Session* session : sessions) session->dismiss(Farewell::ShuttingDown, kShuttingDown);
}

Session::Session(Switchboard& board, Peer peer, std::shared_ptr<Outbox> outbox)
    : board_(board),
      peer_(std::move(peer)),
      outbox_(std::move(outbox)),
      commands_(board.limits.command_burst, board.limits.commands_per_second),
      chats_(board.limits.chat_burst, board.limits.chats_per_second),
      gestures_(board.limits.gesture_burst, board.limits.gestures_per_second) {
  board_.sessions.insert(this);
  if (board_.stopping) dismiss(Farewell::ShuttingDown, kShuttingDown);
}

Session::~Session() {
  leave();
  board_.sessions.erase(this);
}

void Session::receive(std::span<const std::uint8_t> bytes, Clock::time_point now) {
  if (outbox_->farewell()) return;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!verifier.VerifyBuffer<wire::ClientMessage>(nullptr)) {
    dismiss(Farewell::Malformed, "The message is not a valid ClientMessage.");
    return;
  }

  const auto& message = *flatbuffers::GetRoot<wire::ClientMessage>(bytes.data());
  const wire::Hello* hello = message.body_as_Hello();
  if (!in_match() && hello != nullptr) {
    greet(*hello);
  } else if (!in_match() || hello != nullptr) {
    dismiss(Farewell::Malformed, "Hello must come first, and only once.");
  } else if (const wire::View* view = message.body_as_View()) {
    guest_->look(*view);
  } else if (const wire::Command* command = message.body_as_Command()) {
    relay(*command, now);
  } else if (const wire::Preview* preview = message.body_as_Preview()) {
    relay(*preview);
  } else if (const wire::Echo* echo = message.body_as_Echo()) {
    outbox_->send(echo_of(*echo));
  } else if (const wire::Inspect* inspect = message.body_as_Inspect()) {
    guest_->inspect(inspect->on());
  } else {
    dismiss(Farewell::Malformed, "The message has no body of a known type.");
  }
}

void Session::dismiss(Farewell reason, std::string_view why) {
  if (!outbox_->farewell() && reason != Farewell::ShuttingDown) {
    spdlog::info("dismissed {}: {}", peer_.address, why);
  }
  outbox_->dismiss(reason, why);
  leave();
}

void Session::leave() {
  if (!in_match()) return;
  guest_.reset();
  --board_.traffic.clients;
}

void Session::greet(const wire::Hello& hello) {
  if (hello.min_version() > wire::kProtocolVersion ||
      hello.max_version() < wire::kProtocolVersion) {
    dismiss(Farewell::UnsupportedVersion,
            fmt::format("This server speaks protocol version {}, and the client {} to {}.",
                        wire::kProtocolVersion, hello.min_version(), hello.max_version()));
    return;
  }
  if (const auto fault = fault_in(hello.name(), "name", kMaxNameCharacters)) {
    dismiss(Farewell::Malformed, *fault);
    return;
  }
  if (board_.traffic.clients >= board_.limits.clients) {
    dismiss(Farewell::ServerFull, "The server has all the clients it can take.");
    return;
  }
  const std::string name(trim(flatbuffers::GetStringView(hello.name())));
  guest_ = board_.backend->admit({flatbuffers::GetString(hello.match_id()), name, hello.spectator(),
                                  peer_, hello.colour(), flatbuffers::GetString(hello.token())},
                                 outbox_);
  if (in_match()) ++board_.traffic.clients;
}

void Session::relay(const wire::Command& command, Clock::time_point now) {
  if (!has_known_action(command)) {
    dismiss(Farewell::Malformed, "The command has no action of a known type.");
  } else if (const std::optional<std::string> fault = fault_in(command)) {
    outbox_->send(refusal_of(command, wire::Refusal::BadText, fault->c_str()));
  } else if (!within_limits(command.action_type(), now) || !guest_->command(command)) {
    outbox_->send(
        refusal_of(command, wire::Refusal::TooFast, "Too many commands at once. Wait a moment."));
  }
}

void Session::relay(const wire::Preview& preview) {
  if (preview.build() == nullptr || preview.sequence() == 0) {
    dismiss(Farewell::Malformed, "A Preview needs a build, and a sequence other than 0.");
  } else {
    guest_->preview(preview.sequence(), *preview.build());
  }
}

bool Session::within_limits(wire::Action action, Clock::time_point now) {
  using enum wire::Action;
  if (!commands_.take(now)) return false;
  if (action == Chat) return chats_.take(now);
  const bool is_gesture = action == Give || action == Ready || action == Profile ||
                          action == Ping || action == Vote || action == Rematch;
  return !is_gesture || gestures_.take(now);
}

}  // namespace redoubt::net
