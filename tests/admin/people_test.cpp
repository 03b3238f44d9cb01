// Seeded histories of joins, leaves, gifts, kicks, bans, rematches and restarts, over a real lobby,
// stored matches and the admin's actions. REDOUBT_TEST_SCHEDULES sets how many.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <deque>
#include <map>
#include <set>

#include "server/admin/database_file.hpp"
#include "server/admin/handlers.hpp"
#include "server/match/names.hpp"
#include "shared/core/random.hpp"
#include "tests/host/stored_match.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/variable.hpp"

namespace redoubt::admin {
namespace {

using namespace std::chrono_literals;
using game::kNobody;
using game::ParticipantId;
using match::JoinedClient;
using Counts = std::map<std::string, int>;

constexpr std::int32_t kPurse = 100;
constexpr std::size_t kBrowsers = 14;

// One person, as only the test knows them.
struct Browser {
  std::string key;
  std::string network;
  std::string token;
  std::optional<JoinedClient> tab;
  ParticipantId id = kNobody;  // in the present match
  bool was_kicked = false;

  [[nodiscard]] bool is_playing() const { return tab && !tab->link->farewell; }
};

// What the test has seen one participant do in the present match.
struct Record {
  std::string key;
  std::uint32_t built = 0;
  std::uint32_t kills = 0;
  bool joined_late = false;
};

// A row of the player list, as someone saw it some time ago.
struct PlayerRow {
  ParticipantId id = kNobody;
  PlayerId seat = 0;
};

class History {
 public:
  History(std::uint64_t seed, Counts& counts) : random_(seed), counts_(counts) {
    catalog_.add_map("field", match::small_field);
    const std::string rules = read_file("tests/match/fixtures/skirmish.toml", kMebibyte).value();
    catalog_.add_rules(defense::game_type(), {{{"skirmish", rules}}});
    make_lobby();
    lobby_->open({}, {});
  }

  void step() {
    Browser& someone = pick_someone();
    const std::size_t choice = random_.below(100);
    if (choice < 30) {
      join(someone);
    } else if (choice < 40) {
      leave(someone);
    } else if (choice < 55) {
      build(someone);
    } else if (choice < 70) {
      give(someone);
    } else if (choice < 76) {
      remove_someone();
    } else if (choice < 82 && !is_over()) {
      run_->now += random_.below(2) == 0 ? match::kReturnGrace : match::kSeatReserve;
    } else if (choice < 84) {
      restart();
    } else {
      move_on();
    }
    if (someone.is_playing()) note_row(someone);
    run_->update(2);
    check();
  }

 private:
  [[nodiscard]] const defense::Players& players() const { return run_->state().players; }
  [[nodiscard]] defense::Phase phase() const { return run_->state().progress.phase; }
  [[nodiscard]] bool is_over() const { return run_->state().progress.over(); }
  [[nodiscard]] match::Roster roster() const { return run_->room->roster(); }
  [[nodiscard]] std::string match_id() const { return run_->room->config().id; }

  // Those who were kicked go on trying, and others take their place. Two share each address.
  Browser& pick_someone() {
    std::vector<Browser*> candidates;
    for (Browser& each : browsers_) {
      const bool is_out = each.was_kicked || bans_.find(each.network, "", 0) != nullptr;
      if (!is_out || random_.below(10) == 0) candidates.push_back(&each);
    }
    while (candidates.size() < kBrowsers) {
      const std::size_t i = browsers_.size();
      browsers_.push_back({fmt::format("key {}", i), fmt::format("192.0.2.{}", i / 2)});
      candidates.push_back(&browsers_.back());
    }
    return *candidates[random_.below(candidates.size())];
  }

  void make_lobby() {
    lobby_.emplace(
        catalog_, host::LobbyOptions{"field", "skirmish"},
        [this](std::shared_ptr<match::Room> room, const auto&) {
          run_.emplace(data_.path(), catalog_, store::local_file_system(), room->config().id);
          run_->open(std::move(room), host::small_ground(),
                     catalog_.offer()->find_rules(defense::game_type(), "skirmish")->texts);
          watch();
        });
  }

  // A spectator keeps the match ticking, and is shown the result.
  void watch() {
    spectator_.emplace(*run_->room, "", /*spectator=*/true);
    run_->update();
  }

  const wire::Answer& ask(const Browser& browser, const match::Action& action) {
    return run_->ask(*browser.tab, ++sequence_, action);
  }

  void join(Browser& browser) {
    if (browser.is_playing() || bans_.find(browser.network, "", 0) != nullptr) return;
    const char* name = std::array{"Ada", "ada", "A\u200Bda", "Bob", ""}.at(random_.below(5));
    // By the link, or by quick play.
    const std::string token = random_.below(2) == 0 ? browser.token : "";
    const JoinedClient tab(*run_->room, {.name = name + std::to_string(random_.below(9)),
                                         .token = token,
                                         .network = browser.network,
                                         .client_key = browser.key});
    if (tab.id == 0) return;
    EXPECT_FALSE(browser.was_kicked) << browser.key << " is back";
    run_->update();
    const PlayerId seat = tab.link->last<wire::Welcome>().player();
    if (seat == kNoPlayer) {
      EXPECT_TRUE(is_over());
      ++counts_["joins after the end"];
      run_->room->leave(tab.id);
      return;
    }
    const ParticipantId id = match::in_seat(*run_->room, seat).id;
    EXPECT_TRUE(browser.id == kNobody || browser.id == id) << "one person is two participants";
    const Record fresh{.key = browser.key, .joined_late = phase() != defense::Phase::preparing};
    EXPECT_EQ(records_.try_emplace(id, fresh).first->second.key, browser.key);
    browser.tab = tab;
    browser.token = tab.token();
    browser.id = id;
  }

  void leave(Browser& browser) {
    if (browser.is_playing()) run_->room->leave(browser.tab->id);
    browser.tab.reset();
  }

  void build(const Browser& browser) {
    if (!browser.is_playing()) return;
    const Cell cell{static_cast<int>(random_.below(30)), static_cast<int>(random_.below(12))};
    const wire::Answer& answer = ask(browser, match::build_at(cell));
    if (answer.refusal() != wire::Refusal::Accepted) return;
    ++records_.at(browser.id).built;
    builders_[answer.structure()] = browser.id;
  }

  void note_row(const Browser& browser) {
    rows_.push_back({browser.id, roster().find(browser.id)->seat});
  }

  [[nodiscard]] PlayerRow some_row() {
    const PlayerRow row =
        rows_[rows_.size() - 1 - random_.below(std::min<std::size_t>(rows_.size(), 20))];
    const ParticipantId holder = match::in_seat(*run_->room, row.seat).id;
    if (holder != kNobody && holder != row.id) ++counts_["actions on a seat that had passed on"];
    return row;
  }

  // What is left of a player's starting credits and gifts, wherever they have put them.
  [[nodiscard]] std::map<ParticipantId, std::int32_t> capital() const {
    std::map<ParticipantId, std::int32_t> all;
    for (PlayerId owner = 0; owner < kNoPlayer; ++owner) {
      if (!players().has_owner(owner) || players().owner(owner).is_nobody()) continue;
      const defense::Player& player = players().owner(owner);
      all[player.holder.id] = player.credits + player.spent - player.earned;
    }
    return all;
  }

  void give(const Browser& browser) {
    if (!browser.is_playing() || rows_.empty()) return;
    const PlayerRow row = some_row();
    const auto credits = static_cast<std::int32_t>(1 + random_.below(kPurse / 2));
    auto expected = capital();
    if (ask(browser, defense::to_action(defense::Give{row.seat, credits, row.id})).refusal() ==
        wire::Refusal::Accepted) {
      expected.at(browser.id) -= credits;
      expected.at(row.id) += credits;
      ++counts_["gifts"];
    }
    // A seat may have been released in the same tick.
    if (expected.size() == capital().size()) {
      EXPECT_EQ(capital(), expected);
    }
  }

  [[nodiscard]] Browser* connected_host() {
    const auto host = std::ranges::find(browsers_, roster().presence.host, &Browser::id);
    return host != browsers_.end() && host->is_playing() ? &*host : nullptr;
  }

  // Returns whether it was carried out.
  bool act_on(const PlayerRow& row, const std::string& action) {
    if (action == "host's kick") {
      const Browser* host = connected_host();
      match::Vote vote{wire::Motion::Kick, row.seat, true, row.id};
      if (host == nullptr || ask(*host, vote).refusal() != wire::Refusal::Accepted) return false;
      if (roster().find(row.id)->status == match::Participant::Status::kicked) return true;
      // One who stands in for the opener has only opened a vote, and takes it back.
      vote.yes = false;
      ask(*host, vote);
      return false;
    }
    Context context{*lobby_, bans_, database_};
    const Arguments given{{{"match", match_id()}, {"player", std::to_string(row.id)}}};
    const auto command = action == "kick" ? kick : (action == "ban" ? ban : undo);
    return command(context, given).has_value();
  }

  void remove_someone() {
    if (rows_.empty()) return;
    const PlayerRow row = some_row();
    const std::string action =
        std::array{"kick", "kick", "host's kick", "host's kick", "undo", "undo", "ban"}.at(
            random_.below(7));
    const Browser& named = *std::ranges::find(browsers_, row.id, &Browser::id);
    const std::vector<defense::Structure> before = run_->state().structures.list;
    const bool done = act_on(row, action);
    run_->update(2);
    counts_[action] += done ? 1 : 0;

    for (Browser& each : browsers_) {
      const bool is_hit = done && action != "undo" &&
                          (&each == &named || (action == "ban" && each.network == named.network));
      if (each.tab) {
        EXPECT_EQ(each.is_playing(), !is_hit) << action << " of " << named.key;
      }
      if (is_hit) each.tab.reset();
      if (is_hit && each.id != kNobody) each.was_kicked = true;
    }
    // In the lobby, whoever is removed takes their gifts along, and so what those bought.
    if (action != "undo" && phase() == defense::Phase::preparing) return;
    for (const defense::Structure& structure : before) {
      const bool stands = std::ranges::count(run_->state().structures.list, structure.id,
                                             &defense::Structure::id) > 0;
      EXPECT_EQ(stands, !(done && action == "undo" && builders_.at(structure.id) == row.id));
    }
  }

  void restart() {
    if (random_.below(2) == 0) run_->drain();
    const std::string id = match_id();
    const store::RosterState roster_state = run_->room->roster_state();
    for (Browser& each : browsers_) each.tab.reset();
    run_.emplace(data_.path(), catalog_, store::local_file_system(), id);
    ASSERT_EQ(run_->recover(), host::Recovered::How::exactly);
    EXPECT_EQ(run_->room->roster_state(), roster_state);
    // Ticks since the last hash are played again, perhaps with other people.
    for (auto& [participant, record] : records_) record.kills = 0;
    make_lobby();
    lobby_->adopt(id, run_->room);
    watch();
    ++counts_["restarts"];
  }

  void move_on() {
    if (phase() == defense::Phase::preparing) {
      const Browser* host = connected_host();
      if (host != nullptr && random_.below(3) == 0) ask(*host, game::Start{});
    } else if (!is_over()) {
      run_->update(kTicksPerSecond);
    } else if (random_.below(3) == 0) {
      rematch();
    }
  }

  void rematch() {
    const match::Roster old = roster();
    const std::shared_ptr<match::Room> room = run_->room;
    ASSERT_FALSE(lobby_->rematch(*room, ""));
    room->close("");
    records_.clear();
    builders_.clear();
    rows_.clear();
    result_.reset();
    for (Browser& each : browsers_) {
      each.tab.reset();
      const match::Participant* was = old.find(each.id);
      if (was == nullptr || !was->is_seated()) {
        each = {.key = each.key, .network = each.network, .was_kicked = each.was_kicked};
      } else {
        EXPECT_TRUE(run_->room->place({.token = each.token})) << "a seat did not carry over";
      }
    }
    ++counts_["rematches"];
  }

  void check() {
    check_figures();
    check_credits();
    check_result();
    std::set<std::string> names;
    for (const match::Participant& each : roster().participants) {
      EXPECT_TRUE(!each.is_listed() || names.insert(match::name_key(each.name)).second);
    }
  }

  void check_figures() {
    std::uint64_t kills = 0;
    for (auto each = records_.begin(); each != records_.end();) {
      auto& [id, record] = *each;
      const std::optional<PlayerId> owner = players().find(id);
      if (!owner) {
        // One who left the lobby, or who has yet to see a tick because the match is paused.
        const match::Roster now = roster();
        const match::Participant* who = now.find(id);
        EXPECT_TRUE(record.built == 0 || who == nullptr || !who->has_played);
        each = who != nullptr && who->is_seated() ? std::next(each) : records_.erase(each);
        continue;
      }
      const defense::Player& player = players().owner(*owner);
      EXPECT_EQ(player.built, record.built);
      EXPECT_GE(player.kills, std::exchange(record.kills, player.kills));
      EXPECT_TRUE(record.built > 0 || player.kills == 0) << "kills without a tower";
      kills += player.kills;
      ++each;
    }
    EXPECT_EQ(kills, run_->state().totals.kills);
    for (const defense::Structure& structure : run_->state().structures.list) {
      EXPECT_EQ(players().owner(structure.owner).holder.id, builders_.at(structure.id));
    }
  }

  // Each player brings one purse, and one who joined late cannot pass theirs on.
  void check_credits() {
    std::int64_t total = 0;
    for (const auto& [id, credits] : capital()) {
      total += credits - kPurse;
      const std::int32_t earned = players().owner(players().find(id).value()).earned;
      EXPECT_TRUE(!records_.at(id).joined_late || credits + earned >= kPurse);
    }
    EXPECT_EQ(total, 0);
  }

  void check_result() {
    ASSERT_TRUE(is_over() || !result_) << "a restart has undone the end";
    if (!is_over()) return;
    run_->update();
    std::string shown;
    std::string recorded;
    for (const auto* each : *spectator_->link->last<wire::Roster>().participants()) {
      ASSERT_NE(each->figures(), nullptr);
      shown += fmt::format("{} {} {} {} {}\n", each->id(), each->name()->str(), each->left(),
                           each->kills(), each->figures()->earned());
    }
    for (const match::Outcome::Player& each : run_->outcome.value().players) {
      recorded += fmt::format("{} {} {} {} {}\n", each.id, each.name, each.left,
                              game::stat_named(each.stats, "kills"),
                              game::stat_named(each.stats, "earned"));
      if (!result_ && each.left) ++counts_["leavers in a result"];
    }
    result_ = result_.value_or(shown);
    EXPECT_EQ(shown, *result_);
    EXPECT_EQ(recorded, *result_);
    EXPECT_EQ(run_->outcome->players.size(), capital().size());
  }

  Random random_;
  Counts& counts_;
  ScratchFolder data_;
  host::Catalog catalog_{defense::only_defense()};
  BanList bans_;
  Database database_{open_database("").value(), StoreKind::memory};
  std::optional<host::StoredMatch> run_;
  std::optional<host::Lobby> lobby_;
  std::optional<JoinedClient> spectator_;
  std::deque<Browser> browsers_;
  std::map<ParticipantId, Record> records_;
  std::map<EntityId, ParticipantId> builders_;
  std::vector<PlayerRow> rows_;
  std::optional<std::string> result_;
  std::uint32_t sequence_ = 0;
};

TEST(People, KeepTheirOwnFiguresMintNothingAndAreHitOnlyWhenNamed) {
  spdlog::set_level(spdlog::level::warn);
  const std::uint32_t first = number_in_variable("REDOUBT_TEST_SEED", 1);
  const std::uint32_t histories = number_in_variable("REDOUBT_TEST_SCHEDULES", 20);
  Counts counts;
  for (std::uint32_t seed = first; seed < first + histories && !HasFailure(); ++seed) {
    History history(seed, counts);
    for (int step = 0; step < 300 && !HasFailure(); ++step) {
      SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
      history.step();
    }
  }
  for (const char* event :
       {"gifts", "kick", "host's kick", "ban", "undo", "restarts", "rematches",
        "joins after the end", "leavers in a result", "actions on a seat that had passed on"}) {
    fmt::print("{}: {}\n", event, counts[event]);
    EXPECT_GT(counts[event], 0) << event;
  }
}

}  // namespace
}  // namespace redoubt::admin
