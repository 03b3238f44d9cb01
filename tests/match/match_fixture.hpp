// Matches on a small flat field, whose clock and jobs move only when the test says so.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <mutex>

#include "server/games/defense/bundled_rules.hpp"
#include "server/host/catalog.hpp"
#include "server/host/ticker.hpp"
#include "tests/match/recording_link.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::match {

inline terrain::Map small_field() {
  terrain::Map map{.name = "field", .source = "field"};
  map.terrain = {.size_m = {64, 64}, .ground = {2, 2, 64, {0, 0, 0, 0}}};
  map.base = terrain::Marker{{54, 32}};
  map.spawns = {{{10, 32}}};
  return map;
}

inline game::Action build_at(Cell cell) { return defense::to_action(defense::Build{0, cell}); }

struct MatchFixture : testing::Test {
  // Unpaired, each update() is exactly one tick.
  explicit MatchFixture(host::Ticker::Pairing ticks_pair = host::Ticker::Pairing::off)
      : pairing(ticks_pair) {
    catalog.add_map("field", [this] { return ++loads, small_field(); });
  }

  std::shared_ptr<Room> open(std::optional<defense::SteadyLoad> load = {}) {
    auto room = std::make_shared<Room>(
        MatchConfig{.id = "abc", .enemies = load ? std::optional(load->enemies) : std::nullopt});
    SerialFork fork;
    const auto loaded = catalog.map(defense::game_type(), "field", fork).value().level;
    const game::Level& level = *loaded;
    const defense::Setup setup{defense::baked_of(level), std::make_shared<defense::Rules>(rules), 1,
                               load};
    auto match = std::make_unique<Match>(room, std::make_unique<defense::HostedGame>(level, setup),
                                         services());
    match->open();
    games.push_back(&defense::simulation_of(match->game()));
    ticker.add(std::move(match));
    return room;
  }

  Services services() {
    return {[this](platform::Job job) {
              const std::scoped_lock lock(jobs_mutex);
              jobs.push_back(std::move(job));
            },
            [this](const Outcome& outcome) { outcomes.push_back(outcome); }};
  }

  // Updates every match that many times.
  void update(int times = 1) {
    for (int i = 0; i < times; ++i) {
      const Clock::time_point end = ticker.next_due().value() + (host::kTickPeriod * 15 / 16);
      for (auto due = ticker.next_due(); due && *due < end; due = ticker.next_due()) {
        now = std::max(now, *due);
        EXPECT_TRUE(ticker.run_due_update());
      }
    }
  }

  // Delays the next update by this much.
  void stall(Clock::duration time) {
    now += time;
    update();
  }

  // Returns the number of jobs run.
  int run_jobs() {
    int count = 0;
    for (; !jobs.empty(); ++count) {
      const platform::Job job = std::move(jobs.front());
      jobs.pop_front();
      job();
    }
    return count;
  }

  std::mutex jobs_mutex;
  std::deque<platform::Job> jobs;
  std::vector<const defense::Game*> games;  // in the order of opening
  std::vector<Outcome> outcomes;
  defense::Rules rules = defense::load_rules("classic").value();
  host::Catalog catalog{defense::only_defense()};
  int loads = 0;
  Clock::time_point now{std::chrono::hours(1)};
  int ticks = 0;
  int late_ticks = 0;
  int pooled_ticks = 0;
  Clock::duration worst_lateness{};
  std::uint64_t skipped = 0;
  std::function<void()> on_tick;  // called before the update ends
  host::Ticker::Pairing pairing;
  engine::Pool pool{2};
  host::Ticker ticker{pool,
                      engine::kForkJoin,
                      {[this](const auto&, const host::UpdateReport& turn) {
                         ++ticks, late_ticks += turn.late ? 1 : 0;
                         pooled_ticks += turn.on_the_pool ? 1 : 0;
                         worst_lateness = std::max(worst_lateness, turn.lateness);
                         if (const auto hook = on_tick) hook();
                       },
                       [this](std::uint64_t count) { skipped += count; }},
                      [this] { return now; },
                      pairing};
};

}  // namespace redoubt::match
