#include "loadtest/squad.hpp"

#include <algorithm>

#include "loadtest/api.hpp"

namespace redoubt::loadtest {
namespace {

// A full server has room once it has seen the old match's bots go, which can take a moment.
constexpr int kOpeningTries = 5;
constexpr std::chrono::milliseconds kOpeningPause{200};

}  // namespace

Squad::Squad(Trial& trial, int number)
    : trial_(trial), server_(trial.options.servers.at(number % trial.options.servers.size())) {
  const Options& options = trial.options;
  const int size = options.players + options.spectators;
  const bool needs_start = !options.enemies;
  for (int i = 0; i < size; ++i) {
    const Part part = i < options.players ? Part::player : Part::spectator;
    // Each match's turns are spread over the period, and interleaved with the other matches'.
    const Clock::duration offset =
        Clock::duration(kTurnPeriod) * ((i * options.matches) + number) / (size * options.matches);
    bots_.emplace_back(trial, Casting{(number * size) + i + 1, part,
                                      needs_start && i == 0 && part == Part::player, offset});
  }
  if (needs_start && options.players == 0) bots_.emplace_back(trial, Casting{0, Part::usher, true});
}

void Squad::join(const std::string& match_id) {
  ++trial_.report.matches;
  for (Bot& bot : bots_) {
    if (bot.state() == Bot::State::idle) bot.join(server_, match_id);
  }
}

void Squad::advance(Clock::time_point now) {
  for (Bot& bot : bots_) bot.advance(now);
  if (!is_active() && !has_failed() && now < trial_.end && now >= next_opening_) move_on(now);
}

void Squad::abandon(Clock::time_point now) {
  for (Bot& bot : bots_) bot.abandon(now);
}

int Squad::count(Bot::State state) const {
  return static_cast<int>(std::ranges::count(bots_, state, &Bot::state));
}

bool Squad::is_active() const {
  using enum Bot::State;
  return opening_ || count(joining) + count(in_match) + count(leaving) > 0;
}

bool Squad::has_failed() const {
  return !is_active() && (failed_openings_ == kOpeningTries ||
                          std::ranges::none_of(bots_, &Bot::is_between_matches));
}

void Squad::move_on(Clock::time_point now) {
  opening_ = true;
  next_opening_ = now + kOpeningPause;
  open_match(trial_.io, server_, trial_.options, [this](const Result<std::string>& id) {
    opening_ = false;
    failed_openings_ = id ? 0 : failed_openings_ + 1;
    if (id) {
      join(*id);
    } else if (failed_openings_ == kOpeningTries) {
      trial_.report.add_error(id.error().message());
    }
  });
}

}  // namespace redoubt::loadtest
