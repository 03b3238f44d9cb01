#include "server/net/session.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/locale/utf.hpp>
#include <string>
#include <utility>

#include "protocol/finish.hpp"
#include "protocol/limits.hpp"

namespace redoubt::net {
namespace {

using wire::Farewell;

constexpr std::string_view kShuttingDown = "The server is shutting down.";

// The name without its outer spaces, or a sentence on what is wrong with it.
tl::expected<std::string, std::string> clean_name(std::string name) {
  namespace utf = boost::locale::utf;
  name.erase(0, name.find_first_not_of(" \t\r\n"));
  name.erase(name.find_last_not_of(" \t\r\n") + 1);
  std::size_t characters = 0;
  for (auto next = name.cbegin(); next != name.cend(); ++characters) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, name.cend());
    if (!utf::is_valid_codepoint(point)) return tl::make_unexpected("The name is not valid UTF-8.");
    if (point < 0x20 || (point >= 0x7F && point < 0xA0)) {
      return tl::make_unexpected("The name holds a control character.");
    }
  }
  if (characters > kMaxNameCharacters) {
    return tl::make_unexpected(
        fmt::format("The name is longer than {} characters.", kMaxNameCharacters));
  }
  return name;
}

// The verifier lets through a union that is absent, or of a type that it does not know.
bool has_known_action(const wire::Command& command) {
  const wire::SetPriority* set = command.action_as_SetPriority();
  if (set != nullptr && set->priority() > wire::Priority::MAX) return false;
  return command.action() != nullptr && command.action_type() != wire::Action::NONE &&
         command.action_type() <= wire::Action::CallWave;
}

Message too_fast(std::uint32_t sequence) {
  flatbuffers::FlatBufferBuilder builder;
  return wire::finish_server_message(
      builder, wire::CreateAnswerDirect(builder, sequence, 0, wire::Refusal::TooFast,
                                        "Too many commands at once. Wait a moment."));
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
      commands_(board.limits.command_burst, board.limits.commands_per_second) {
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
  const auto name = clean_name(flatbuffers::GetString(hello.name()));
  if (!name) {
    dismiss(Farewell::Malformed, name.error());
    return;
  }
  if (board_.traffic.clients >= board_.limits.clients) {
    dismiss(Farewell::ServerFull, "The server has all the clients it can take.");
    return;
  }
  guest_ = board_.backend->admit(
      {flatbuffers::GetString(hello.match_id()), *name, hello.spectator(), peer_}, outbox_);
  if (in_match()) ++board_.traffic.clients;
}

void Session::relay(const wire::Command& command, Clock::time_point now) {
  if (!has_known_action(command)) {
    dismiss(Farewell::Malformed, "The command has no action of a known type.");
  } else if (!commands_.take(now) || !guest_->command(command)) {
    outbox_->send(too_fast(command.sequence()));
  }
}

}  // namespace redoubt::net
