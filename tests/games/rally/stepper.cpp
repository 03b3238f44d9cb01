// Usage: redoubt-stepper MAP RULES SEED. One real match with one player, and no clock or socket.
// Both streams carry messages, each after its length in four bytes. An empty one on standard input
// runs one update, and an empty one on standard output ends what that update sent.
#include <iostream>

#include "server/content/content.hpp"
#include "server/games/rally/rally.hpp"
#include "server/match/match.hpp"
#include "tests/match/recording_link.hpp"

namespace redoubt {
namespace {

void write_frame(std::span<const std::uint8_t> bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  std::cout.write(reinterpret_cast<const char*>(&size), sizeof size);
  std::cout.write(reinterpret_cast<const char*>(bytes.data()), size);
}

std::optional<game::Bytes> read_frame() {
  std::uint32_t size = 0;
  if (!std::cin.read(reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  game::Bytes bytes(size);
  std::cin.read(reinterpret_cast<char*>(bytes.data()), size);
  return bytes;
}

void step(const char* map_name, const char* rules, std::uint64_t seed) {
  const game::GameType& type = rally::game_type();
  terrain::Map map = content::load_map(map_name, type.own_maps()).value();
  SerialFork fork;
  const auto level = type.load_level(map, fork, {}).value();
  const auto room =
      std::make_shared<match::Room>(match::MatchConfig{.id = "abc", .seats = type.seats()});
  match::Match match(room, level->create_game({type.load_rules(rules).value().texts, seed}).value(),
                     {});
  match.open();
  const match::JoinedClient player(*room, "Ada");
  Clock::time_point now;
  while (const std::optional<game::Bytes> frame = read_frame()) {
    if (frame->empty()) {
      now += std::chrono::microseconds(33'333);
      if (match.poll(now) == match::NextAction::tick) match.tick(engine::kSerial);
      for (const stream::SharedMessage& message : std::exchange(player.link->messages, {}))
        write_frame(*message);
      write_frame({});
      std::cout.flush();
      continue;
    }
    const auto& message = *flatbuffers::GetRoot<wire::ClientMessage>(frame->data());
    if (const wire::Input* input = message.body_as_Input()) {
      room->input(player.id, match::input_of(*input, type).value());
    } else if (const wire::Command* command = message.body_as_Command()) {
      std::ignore =
          room->post(player.id, command->sequence(), match::action_of(*command, type).value());
    }
  }
}

}  // namespace
}  // namespace redoubt

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  redoubt::step(argv[1], argv[2], std::stoull(argv[3]));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
