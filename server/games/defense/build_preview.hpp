// Answers "what if I built here?" from a copy of the match, on any thread, without touching the
// game.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/games/defense/commands.hpp"
#include "server/games/defense/setup.hpp"
#include "server/games/defense/state.hpp"
#include "server/nav/field.hpp"

namespace redoubt::defense {

// The state needed to validate a build.
struct BuildState {
  BuildState() = default;
  explicit BuildState(const State& state);

  Progress progress;
  Players players;
  Structures structures;
  Bodies bodies;
  Ids ids;
};

struct Route {
  std::vector<Vec3> points;  // from the spawn to the base, on the ground and at most 4 m apart
  float length_m = 0;
};

struct Survey {
  Refusal refusal = Refusal::none;  // of the first build that was refused
  // Soldier routes by spawn, ignoring wrecks. Empty if every build was refused.
  std::vector<Route> routes;
  std::vector<bool> accepted;  // by build
};

// The routes over a mesh whose field is solved already.
[[nodiscard]] Survey survey_routes(const Level& level, const nav::Mesh& mesh,
                                   const nav::Field& field);

// Keeps its own navmeshes, so a survey costs only the tiles changed since the last survey, plus one
// field solve.
class BuildPreview {
 public:
  explicit BuildPreview(Setup setup);
  ~BuildPreview();

  [[nodiscard]] Survey as_it_is(const BuildState& build_state);
  // The builds are made in order, and one that is refused does not stop the rest.
  [[nodiscard]] Survey after(BuildState build_state, PlayerId player,
                             std::span<const Build> builds);

 private:
  struct Parts;
  Setup setup_;
  std::unique_ptr<Parts> parts_;  // made at the first preview, since many matches have none
};

}  // namespace redoubt::defense
