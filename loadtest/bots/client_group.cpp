#include "loadtest/bots/client_group.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

// Turns are kept exactly. All else waits for a look this often.
constexpr Clock::duration kWatchPeriod = 25ms;
// A full server has room once it has seen the old match's bots go, which can take a moment.
constexpr int kOpeningTries = 10;
constexpr Clock::duration kOpeningPause = 200ms;

// Spread evenly over [0, 1), however many numbers are drawn.
double spread(int number) { return std::fmod(number * std::numbers::phi, 1.0); }

// First its own, and then each of the others once. Squads that share a server start on different
// ones, so that its load is spread.
const Url& server_for(const std::vector<Url>& servers, std::size_t squad, std::size_t detours) {
  const std::size_t count = servers.size();
  const std::size_t step = detours == 0 ? 0 : 1 + (((squad / count) + detours - 1) % (count - 1));
  return servers.at((squad + step) % count);
}

}  // namespace

Squad::Squad(Trial& trial, int number)
    : trial_(trial), number_(number), server_(server_for(trial.options.servers, number, 0)) {
  const Scenario& scenario = trial.options.scenario;
  const bool needs_start = !scenario.match.enemies;
  const auto cast = [&](int count, Part usual, Part special, float share) {
    for (int i = 0; i < count; ++i) {
      const int place = static_cast<int>(bots_.size());
      const bool is_special = is_in_share((std::int64_t{number} * count) + i, share);
      bots_.emplace_back(
          trial, server_,
          Casting{(number * scenario.clients_per_match()) + place + 1, is_special ? special : usual,
                  needs_start && i == 0 && usual == Part::player, (i + spread(number)) / count});
    }
  };
  cast(scenario.match.players, Part::player, Part::reconnector, scenario.mix.reconnectors);
  cast(scenario.match.spectators, Part::spectator, Part::slow_reader, scenario.mix.slow_readers);
  if (needs_start && scenario.match.players == 0)
    bots_.emplace_back(trial, server_, Casting{0, Part::usher, true});
}

void Squad::open(MatchOpened opened) {
  const std::uint64_t seed = Random(~trial_.options.scenario.seed, number_, matches_).next();
  open_match(trial_.io, server_, trial_.options, seed, std::move(opened));
}

void Squad::join(const std::string& match_id) {
  trial_.proven.insert(server_.text());
  ++trial_.tally.matches;
  ++matches_;
  joined_ = wake_ = Clock::now();
  for (Bot& bot : bots_) {
    if (bot.state() == Bot::State::idle) bot.join(match_id);
  }
}

void Squad::wake(Clock::time_point now) {
  if (const auto lifetime = trial_.options.scenario.match.lifetime) {
    // First matches are cut short by different amounts, so that they are not all replaced at once.
    const double share = matches_ == 1 ? 1 - spread(number_) : 1;
    if (now - std::max(joined_, trial_.start) >= *lifetime * share)
      std::ranges::for_each(bots_, &Bot::recall);
  }
  wake_ = now + kWatchPeriod;
  for (Bot& bot : bots_) wake_ = std::min(wake_, bot.advance(now));
  if (dismissed_ || now >= trial_.end || now < next_opening_) return;
  if (!is_active() && !has_failed()) move_on(now);
}

void Squad::dismiss() {
  dismissed_ = true;
  std::ranges::for_each(bots_, &Bot::recall);
}

void Squad::abandon(Clock::time_point now) {
  if (opening_) trial_.tally.add_error("a request for a match was never answered");
  for (Bot& bot : bots_) bot.abandon(now);
}

int Squad::count(Bot::State state) const {
  return static_cast<int>(std::ranges::count(bots_, state, &Bot::state));
}

bool Squad::is_active() const { return opening_ || std::ranges::any_of(bots_, &Bot::is_connected); }

bool Squad::has_failed() const {
  if (is_active()) return false;
  return failed_openings_ == kOpeningTries ||
         (matches_ > 0 && std::ranges::none_of(bots_, &Bot::is_between_matches));
}

void Squad::move_on(Clock::time_point now) {
  opening_ = true;
  next_opening_ = now + kOpeningPause;
  server_ = server_for(trial_.options.servers, number_, detours_);
  open([this](const Result<std::string>& id, Presence presence) {
    opening_ = false;
    // An address that has never served is a mistake, which a detour would hide.
    const bool has_left =
        presence == Presence::draining ||
        (presence == Presence::unreachable && trial_.proven.contains(server_.text()));
    if (has_left && ++detours_ < trial_.options.servers.size()) {
      next_opening_ = {};
      return;
    }
    detours_ = 0;
    failed_openings_ = id ? 0 : failed_openings_ + 1;
    if (failed_openings_ == kOpeningTries) trial_.tally.add_error(id.error().message());
    if (id && !dismissed_ && Clock::now() < trial_.end) join(*id);
  });
}

}  // namespace redoubt::loadtest
