#include "server/games/rally/trial.hpp"

#include <algorithm>

#include "server/games/rally/game.hpp"

namespace redoubt::rally {
namespace {

constexpr float kSamePlaceM = 5;
constexpr float kNearAbyssM = 5;  // a car is rescued as it crosses the abyss itself

struct Track {
  Vec3 anchor{};
  Tick since = 0;
  Tick longest = 0;
  bool has_fallen = false;

  void follow(const Course& course, Vec3 position, Tick tick) {
    if (glm::distance(position, anchor) > kSamePlaceM)
      std::tie(anchor, since) = std::tie(position, tick);
    longest = std::max(longest, tick - since);
    const terrain::HeightGrid& ground = course.map().terrain->ground;
    const float least_y =
        ground.empty() ? course.abyss_y + kNearAbyssM : ground.height_at(flat(position));
    has_fallen = has_fallen || !(position.y >= least_y);
  }
};

std::string winner_of(const State& state) {
  const std::uint32_t winner = state.progress.winner;
  if (winner == 0) return "nobody";
  if (!state.progress.team_scores.empty()) return "team " + std::to_string(winner);
  return std::string(name_of(state.drivers.at(find_car(state.vehicles, winner).value()).strength));
}

}  // namespace

Trial play_out(const Setup& setup, Tick max_ticks) {
  Game match(setup);
  const State& state = match.state();
  std::vector<Track> tracks(state.vehicles.size());
  match.tick(std::array{game::Command{0, 0, game::Start{}}}, engine::kSerial);
  while (!match.status().is_over() && state.progress.elapsed < max_ticks) {
    match.tick({}, engine::kSerial);
    for (CarIndex car = 0; car < tracks.size(); ++car) {
      tracks[car].follow(setup.course, state.vehicles[car].body.position, state.progress.elapsed);
    }
  }

  const auto seconds = [](Tick ticks) { return static_cast<double>(ticks) / kTicksPerSecond; };
  Trial trial{setup.seed, match.status().is_over(), seconds(state.progress.elapsed),
              winner_of(state)};
  trial.captures = state.progress.captures;
  std::map<Strength, int> cars;
  for (CarIndex car = 0; car < tracks.size(); ++car) {
    const Driver& driver = state.drivers[car];
    ++cars[driver.strength];
    trial.flags_per_car[driver.strength] += driver.score.flags;
    trial.rescues += state.cars[car].rescues;
    trial.longest_stuck_s = std::max(trial.longest_stuck_s, seconds(tracks[car].longest));
    trial.falls += tracks[car].has_fallen ? 1 : 0;
  }
  for (auto& [strength, flags] : trial.flags_per_car) flags /= cars[strength];
  return trial;
}

}  // namespace redoubt::rally
