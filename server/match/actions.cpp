#include "server/match/actions.hpp"

#include "shared/core/text.hpp"

namespace redoubt::match {
namespace {

std::string trimmed(const flatbuffers::String* text) {
  return std::string(trim(flatbuffers::GetStringView(text)));
}

// A ping without a position gets one that is off every map.
Vec3 place_of(const wire::Ping& ping) {
  const wire::Vec3* at = ping.at();
  return at != nullptr ? Vec3{at->x(), at->y(), at->z()} : Vec3{-1, 0, -1};
}

}  // namespace

std::optional<Action> action_of(const wire::Command& command, const game::GameType& game) {
  switch (command.action_type()) {
    case wire::Action::Start:
      return game::Start{};
    case wire::Action::Ready:
      return Ready{command.action_as_Ready()->ready()};
    case wire::Action::Profile: {
      const wire::Profile& profile = *command.action_as_Profile();
      return Profile{trimmed(profile.name()), profile.colour()};
    }
    case wire::Action::Chat:
      return Chat{trimmed(command.action_as_Chat()->text())};
    case wire::Action::Ping:
      return Ping{place_of(*command.action_as_Ping())};
    case wire::Action::Vote: {
      const wire::Vote& vote = *command.action_as_Vote();
      return Vote{vote.motion(), vote.player(), vote.yes(), vote.participant()};
    }
    case wire::Action::Rematch:
      return Rematch{};
    case wire::Action::Lock:
      return Lock{command.action_as_Lock()->locked()};
    default:
      break;
  }
  std::optional<game::Action> action = game.read_command(command);
  if (!action || action->data.size() > game::kMaxActionBytes) return std::nullopt;
  return std::move(*action);
}

std::optional<StampedInput> input_of(const wire::Input& input, const game::GameType& game) {
  const std::size_t bytes = flatbuffers::VectorLength(input.data());
  if (bytes == 0 || bytes != game.input_bytes()) return std::nullopt;
  return StampedInput{input.tick(), {input.data()->begin(), input.data()->end()}};
}

}  // namespace redoubt::match
