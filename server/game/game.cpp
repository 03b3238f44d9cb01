#include "server/game/game.hpp"

#include <algorithm>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::game {

std::vector<std::string> GameType::bundled_rules() const { return {"standard"}; }

Result<Rules> GameType::load_rules(std::string_view name_or_path) const {
  if (name_or_path == "standard") return Rules{{{"standard", ""}}};
  return fail(printable(name_or_path), "the game " + quote(name_) + " takes no rules files");
}

std::optional<Action> GameType::read_command(const wire::Command& command) const {
  const wire::GameCommand* own = command.action_as_GameCommand();
  if (own == nullptr || own->data() == nullptr) return std::nullopt;
  return Action{{own->data()->begin(), own->data()->end()}};
}

std::string_view GameType::explain(wire::Refusal /*refusal*/) const {
  return "That was refused when it was first sent.";
}

Level::Level(const GameType& type, stream::MapInfo map)
    : type_(type), map_(std::move(map)), encoded_map_(stream::encode_map(map_)) {}

Result<Status> Level::play_with_bots(const Settings& /*settings*/, int /*players*/,
                                     const std::stop_token& /*stop*/) const {
  return fail({}, "the game " + quote(type_.name()) + " has no bots");
}

Game::Game(const Level& level)
    : level_(level.shared_from_this()), broadcaster_(*level.map().terrain) {}

stream::SplitMessage Game::welcome(stream::Greeting greeting) const {
  greeting.seats = static_cast<std::uint8_t>(type().seats());
  return stream::make_welcome(type().name(), level_->encoded_map().value(), greeting,
                              std::bind_front(&Game::describe, this));
}

std::uint64_t Game::state_hash() const {
  SerialFork fork;
  return hash(fork);
}

Bytes Game::saved_state() {
  SerialFork fork;
  Bytes bytes;
  save(fork)(bytes);
  return bytes;
}

CommandResult Game::result_of(std::uint32_t sequence) const {
  const std::span<const CommandResult> all = results();
  const auto found = std::ranges::find(all, sequence, &CommandResult::sequence);
  return found == all.end() ? CommandResult{sequence} : *found;
}

stream::GameFields Game::describe(flatbuffers::FlatBufferBuilder& /*builder*/) const { return {}; }

Query Game::query(PlayerId /*seat*/, const wire::Preview& /*preview*/) { return {}; }

std::vector<Vec3> Game::debug_lines(stream::View /*view*/) const { return {}; }

}  // namespace redoubt::game
