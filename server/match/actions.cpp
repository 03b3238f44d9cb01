#include "server/match/actions.hpp"

#include <cmath>

#include "shared/core/check.hpp"
#include "shared/core/text.hpp"

namespace redoubt::match {
namespace {

std::string trimmed(const flatbuffers::String* text) {
  return std::string(trim(flatbuffers::GetStringView(text)));
}

// A ping with no place is on no map.
Vec3 place_of(const wire::Ping& ping) {
  const wire::Vec3* at = ping.at();
  return at != nullptr ? Vec3{at->x(), at->y(), at->z()} : Vec3{-1, 0, -1};
}

defense::Build build_of(const wire::Build& build) {
  const auto y = std::isfinite(build.y()) ? std::optional(build.y()) : std::nullopt;
  return {build.kind(), {build.cell_x(), build.cell_z()}, y};
}

}  // namespace

std::vector<defense::Build> builds_of(const wire::Preview& preview) {
  std::vector builds{build_of(*preview.build())};
  if (preview.more() == nullptr) return builds;
  for (const wire::Build* build : *preview.more()) builds.push_back(build_of(*build));
  return builds;
}

Action action_of(const wire::Command& command) {
  switch (command.action_type()) {
    case wire::Action::Start:
      return defense::Start{};
    case wire::Action::Build:
      return build_of(*command.action_as_Build());
    case wire::Action::Sell:
      return defense::Sell{command.action_as_Sell()->structure()};
    case wire::Action::Upgrade:
      return defense::Upgrade{command.action_as_Upgrade()->structure()};
    case wire::Action::SetPriority: {
      const wire::SetPriority& set = *command.action_as_SetPriority();
      return defense::SetPriority{set.structure(), static_cast<defense::Priority>(set.priority())};
    }
    case wire::Action::Give: {
      const wire::Give& gift = *command.action_as_Give();
      return defense::Give{gift.player(), gift.credits(), gift.participant()};
    }
    case wire::Action::CallWave:
      return defense::CallWave{};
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
    case wire::Action::NONE:
      break;
  }
  fail_check("the action is of a known type", __FILE__, __LINE__);
}

}  // namespace redoubt::match
