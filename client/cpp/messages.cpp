#include "client/cpp/messages.hpp"

#include <limits>
#include <span>
#include <string>

#include "protocol/limits.hpp"

namespace redoubt::client {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

template <class Body>
Bytes finish(Builder& builder, flatbuffers::Offset<Body> body) {
  builder.Finish(
      wire::CreateClientMessage(builder, wire::ClientBodyTraits<Body>::enum_value, body.Union()));
  const std::span bytes(builder.GetBufferPointer(), builder.GetSize());
  return {bytes.begin(), bytes.end()};
}

template <class Action>
Bytes command(Builder& builder, std::uint32_t sequence, flatbuffers::Offset<Action> action) {
  return finish(builder,
                wire::CreateCommand(builder, sequence, wire::ActionTraits<Action>::enum_value,
                                    action.Union()));
}

flatbuffers::Offset<wire::Build> build(Builder& builder, KindId kind, Cell cell,
                                       std::optional<float> y) {
  return wire::CreateBuild(builder, kind, cell.x, cell.z,
                           y.value_or(std::numeric_limits<float>::quiet_NaN()));
}

}  // namespace

Bytes hello_message(std::string_view match_id, std::string_view name, bool spectator,
                    std::uint8_t colour, const Credentials& credentials, std::string_view game) {
  Builder builder;
  const auto if_any = [&](const std::string& text) {
    return text.empty() ? 0 : builder.CreateString(text);
  };
  const auto match_text = builder.CreateString(std::string(match_id));
  const auto name_text = builder.CreateString(std::string(name));
  const auto token = if_any(credentials.token);
  const auto password = if_any(credentials.password);
  const auto ticket = if_any(credentials.ticket);
  const auto key = if_any(credentials.client_key);
  const auto game_text = if_any(std::string(game));
  return finish(builder, wire::CreateHello(builder, wire::kProtocolVersion, wire::kProtocolVersion,
                                           match_text, name_text, spectator, colour, token,
                                           password, ticket, key, game_text));
}

Bytes view_message(Vec2 min, Vec2 max, bool overview) {
  Builder builder;
  return finish(builder, wire::CreateView(builder, min.x, min.z, max.x, max.z, overview));
}

Bytes start_message(std::uint32_t sequence) {
  Builder builder;
  return command(builder, sequence, wire::CreateStart(builder));
}

Bytes build_message(std::uint32_t sequence, KindId kind, Cell cell, std::optional<float> y) {
  Builder builder;
  return command(builder, sequence, build(builder, kind, cell, y));
}

Bytes sell_message(std::uint32_t sequence, EntityId structure) {
  Builder builder;
  return command(builder, sequence, wire::CreateSell(builder, structure));
}

Bytes upgrade_message(std::uint32_t sequence, EntityId structure, KindId kind) {
  Builder builder;
  return command(builder, sequence, wire::CreateUpgrade(builder, structure, kind));
}

Bytes priority_message(std::uint32_t sequence, EntityId structure, wire::Priority priority) {
  Builder builder;
  return command(builder, sequence, wire::CreateSetPriority(builder, structure, priority));
}

Bytes give_message(std::uint32_t sequence, PlayerId player, std::int32_t credits) {
  Builder builder;
  return command(builder, sequence, wire::CreateGive(builder, player, credits));
}

Bytes call_wave_message(std::uint32_t sequence) {
  Builder builder;
  return command(builder, sequence, wire::CreateCallWave(builder));
}

Bytes choose_message(std::uint32_t sequence, std::uint32_t choice, std::uint8_t option) {
  Builder builder;
  return command(builder, sequence, wire::CreateChoose(builder, choice, option));
}

Bytes ready_message(std::uint32_t sequence, bool ready) {
  Builder builder;
  return command(builder, sequence, wire::CreateReady(builder, ready));
}

Bytes profile_message(std::uint32_t sequence, std::string_view name, std::uint8_t colour) {
  Builder builder;
  const auto text = builder.CreateString(std::string(name));
  return command(builder, sequence, wire::CreateProfile(builder, text, colour));
}

Bytes chat_message(std::uint32_t sequence, std::string_view text) {
  Builder builder;
  const auto line = builder.CreateString(std::string(text));
  return command(builder, sequence, wire::CreateChat(builder, line));
}

Bytes ping_message(std::uint32_t sequence, Vec3 at) {
  Builder builder;
  const wire::Vec3 place(at.x, at.y, at.z);
  return command(builder, sequence, wire::CreatePing(builder, &place));
}

Bytes vote_message(std::uint32_t sequence, wire::Motion motion, bool yes, PlayerId player) {
  Builder builder;
  return command(builder, sequence, wire::CreateVote(builder, motion, player, yes));
}

Bytes rematch_message(std::uint32_t sequence) {
  Builder builder;
  return command(builder, sequence, wire::CreateRematch(builder));
}

Bytes lock_message(std::uint32_t sequence, bool locked) {
  Builder builder;
  return command(builder, sequence, wire::CreateLock(builder, locked));
}

Bytes game_command_message(std::uint32_t sequence, std::span<const std::uint8_t> data) {
  Builder builder;
  const auto payload = builder.CreateVector(data.data(), data.size());
  return command(builder, sequence, wire::CreateGameCommand(builder, payload));
}

Bytes preview_message(std::uint32_t sequence, KindId kind, Cell cell, std::optional<float> y) {
  Builder builder;
  return finish(builder, wire::CreatePreview(builder, sequence, build(builder, kind, cell, y)));
}

Bytes line_preview_message(std::uint32_t sequence, KindId kind, std::span<const Cell> cells,
                           std::optional<float> y) {
  Builder builder;
  std::vector<flatbuffers::Offset<wire::Build>> more;
  for (const Cell cell : cells.subspan(1)) more.push_back(build(builder, kind, cell, y));
  const auto first = build(builder, kind, cells.front(), y);
  return finish(builder, wire::CreatePreview(builder, sequence, first, builder.CreateVector(more)));
}

Bytes preview_message(std::uint32_t sequence, std::span<const std::uint8_t> data) {
  Builder builder;
  const auto payload = builder.CreateVector(data.data(), data.size());
  return finish(builder, wire::CreatePreview(builder, sequence, /*build=*/0, /*more=*/0, payload));
}

Bytes input_message(Tick tick, std::span<const std::uint8_t> data) {
  Builder builder;
  const auto bytes = builder.CreateVector(data.data(), data.size());
  return finish(builder, wire::CreateInput(builder, tick, bytes));
}

Bytes echo_message(std::uint32_t token) {
  Builder builder;
  return finish(builder, wire::CreateEcho(builder, token));
}

Bytes inspect_message(bool on) {
  Builder builder;
  return finish(builder, wire::CreateInspect(builder, on));
}

}  // namespace redoubt::client
