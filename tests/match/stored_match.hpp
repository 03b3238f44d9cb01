// One run of a server that stores a single match, whose beats come when the test says so.
#pragma once

#include <future>

#include "server/match/recovery.hpp"
#include "tests/match/match_fixture.hpp"

namespace redoubt::match {

// Destroying it is a crash that comes just after the writers have caught up.
struct StoredMatch {
  explicit StoredMatch(const std::filesystem::path& data_dir) : folder(data_dir, "abc") {}

  void open(std::optional<std::uint32_t> enemies) {
    SerialFork fork;
    const Ground ground = bake_ground(small_field(), fork).value();
    const std::string rules =
        catalog.add_rules(content::load_rules_texts("classic").value()).value();
    const store::Origin origin{
        "abc", 0, "field", ground.packed->digest, catalog.rules_texts(rules), 7, enemies};
    const auto journal = std::make_shared<Journal>(scribes, folder, origin, ground.packed);
    journal->begin();
    room = std::make_shared<Room>(Plan{.id = "abc"});
    match = std::make_unique<Match>(
        room, store::setup_of(origin, ground.level, catalog.rules(rules)), services(journal));
    match->open();
  }

  // The catalog is empty, so the map and rules come from the folder too.
  Recovered::How recover() {
    Recovery recovery(catalog, pool, scribes, [](const auto&, const auto&, auto journal, auto) {
      return services(std::move(journal));
    });
    Recovered recovered = recovery.recover(folder, {});
    room = std::move(recovered.room);
    match = std::move(recovered.match);
    return recovered.how;
  }

  void beat(Tick times = 1) {
    for (Tick i = 0; i < times; ++i) {
      now += kTickPeriod;
      if (match->review(now) == Need::tick) match->tick(engine::kSerial);
    }
    for (Errands* errands : {&scribes.entries, &scribes.checkpoints}) {
      std::promise<void> done;
      errands->send([&] { done.set_value(); });
      done.get_future().wait();
    }
  }

  const wire::Answer& ask(const TestVisitor& visitor, std::uint32_t sequence,
                          const Action& action) {
    EXPECT_TRUE(room->post(visitor.id, sequence, action));
    beat();
    return visitor.link->last<wire::Answer>();
  }

  [[nodiscard]] Tick tick() const { return match->game().state().progress.tick; }
  [[nodiscard]] std::uint64_t hash() const { return match->game().state_hash(); }

  static Services services(std::shared_ptr<Journal> journal) {
    return {[](const Errand&) {}, {}, Chronicle(std::move(journal), nullptr)};
  }

  store::MatchFolder folder;
  Catalog catalog;
  engine::Pool pool{1};
  Scribes scribes;
  std::shared_ptr<Room> room;
  std::unique_ptr<Match> match;
  Clock::time_point now{std::chrono::hours(1)};
};

}  // namespace redoubt::match
