#include "server/match/host.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace redoubt::match {

Host::Host(Catalog& catalog, LobbyOptions options, engine::Pool& pool, engine::Schedule schedule,
           TickObserver observer)
    : catalog_(catalog),
      lobby_(catalog, std::move(options),
             [this](std::shared_ptr<Room> room, Lobby::Opened opened) {
               commissions_.put({std::move(room), std::move(opened)});
             }),
      ticker_(pool, schedule, std::move(observer), Clock::now),
      set_up_thread_([this](const std::stop_token& stop) {
        while (const auto commission = commissions_.take(stop)) set_up(*commission);
      }),
      errand_thread_([this](const std::stop_token& stop) {
        while (const auto errand = errands_.take(stop)) (*errand)();
      }),
      tick_thread_([this](const std::stop_token& stop) { keep_the_beat(stop); }) {}

void Host::set_up(const Commission& commission) {
  const auto& [room, opened] = commission;
  const Plan& plan = room->plan();
  SerialFork fork;  // in the pool, a tick could steal a tile of the bake and be held up by it
  const auto level = catalog_.level(plan.map, fork);
  if (!level) {
    const std::string why = level.error().message();
    spdlog::error("{}", why);
    room->close(why);
    opened(tl::make_unexpected(Denial{Denial::Reason::bad_map, why}));
    return;
  }

  game::Setup setup{*level, catalog_.rules(plan.rules), plan.seed};
  setup.difficulty = plan.difficulty;
  if (plan.enemies) setup.load = game::SteadyLoad{.enemies = *plan.enemies};
  ready_matches_.put(std::make_unique<Match>(
      room, setup, [this](Errand errand) { errands_.put(std::move(errand)); }));
  spdlog::info("match {} opened: map {:?}, rules {:?}, seed {}", plan.id, plan.map, plan.rules,
               plan.seed);
  opened(room->summary());
}

void Host::keep_the_beat(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    while (auto match = ready_matches_.take(stop, ticker_.next_due())) {
      ticker_.add(std::move(*match));
    }
    ticker_.advance();
  }
}

}  // namespace redoubt::match
