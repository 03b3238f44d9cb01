#include "server/match/match.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <bitset>
#include <type_traits>
#include <utility>

#include "server/match/messages.hpp"
#include "server/match/seat_changes.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::match {
namespace {

// The game gets numbers of ours, so that commands run as they came: this one for what no player
// ordered, and then the place of each order's receipt in the journal's entry, from 1.
constexpr std::uint32_t kUnordered = 0;

constexpr Reply kPaused{wire::Refusal::NotNow, "The match is paused."};

}  // namespace

Match::Match(std::shared_ptr<Room> room, const defense::Setup& setup, Services services)
    : room_(std::move(room)),
      finished_(std::move(services.finished)),
      chronicle_(std::move(services.chronicle)),
      audience_(setup, std::move(services.send_errand)),
      game_(setup, &audience_.broadcaster()),
      council_(*room_, setup.level->terrain->size_m) {
  chronicle_.recall({.company = room_->company()});
}

void Match::open() {
  chronicle_.open(audience_.broadcaster(), game_);
  report(false);
}

Result<> Match::restore(std::optional<store::Save> checkpoint) {
  if (checkpoint) {
    if (Result<> fits = game_.restore(std::move(checkpoint->game)); !fits) return fits;
    chronicle_.recall(checkpoint->head);
  }
  open();
  // With the bars, since a pause can be journalled before the room has sent a roster.
  council_.convene(room_->roster(), game_.state().progress.phase, now_);
  tell_news();
  return {};
}

bool Match::run_again(store::Entry& entry, CommandReapplier* reapplier,
                      const engine::Schedule& schedule) {
  if (reapplier != nullptr) {
    reapplier->run(entry, schedule);
  } else if (!store::run_again(game_, entry.step.value(), schedule)) {
    return false;
  }
  // The recording may end before anyone comes back to the match.
  if (game_.state().progress.over() && !has_result_) {
    follow_game(/*had_commands=*/false);
    tell_news();
  }
  chronicle_.recall(entry.step.value(), game_);
  return true;
}

void Match::wait_for_players(bool takes_checkpoint) {
  visited_ = true;
  follow_game(/*had_commands=*/true);
  wait_ = PlayerWait(room_->roster());
  if (chronicle_.company().paused) council_.pause_on_convening();
  if (takes_checkpoint) chronicle_.checkpoint(game_);
  chronicle_.close_beat(game_);
  report(true);
}

Need Match::review(Clock::time_point now) {
  now_ = now;
  chronicle_.poll(now);
  if (wait_.is_on()) {
    wait_.update(room_->roster(), now);
    if (!wait_.is_on()) report(true);
  }
  const defense::Progress& progress = game_.state().progress;
  const bool occupied = room_->look_in(now, tracers_);
  if (occupied || !last_occupied_) last_occupied_ = now;
  if (progress.over() && !ended_) {
    ended_ = now;
    conclude(progress.phase == defense::Phase::won ? Outcome::Ending::won : Outcome::Ending::lost);
  }
  const Clock::duration empty_for = now - *last_occupied_;

  if (ended_ && now - *ended_ >= kEndedLifetime && !wait_.is_on()) {
    room_->close("The match is over.");
  }
  if (empty_for >= kEmptyLifetime && !wait_.is_on()) std::ignore = room_->close_if_empty();
  if (room_->is_closed()) {
    finish(room_->was_abandoned() ? Outcome::Ending::abandoned : Outcome::Ending::stopped);
    return Need::removal;
  }
  if (occupied) return Need::tick;

  // A steady load runs from the start, with nobody there.
  const bool under_way = progress.phase == defense::Phase::running || game_.setup().load;
  const bool plays_on = !visited_ || empty_for < kPauseAfter;
  if (under_way && plays_on && !wait_.is_on()) return Need::tick;
  tracers_.clear();
  if (under_way) report(true);
  return Need::rest;
}

const engine::TickTiming* Match::tick(const engine::Schedule& schedule) {
  const Mail mail = room_->collect();
  const defense::State& state = game_.state();
  council_.convene(mail.roster, state.progress.phase, now_);
  wait_.update(council_.roster(), now_);
  council_.keep_seats(wait_.is_on());
  if (mail.roster) note_company();
  for (const Mail::Arrival& arrival : mail.arrivals) admit(arrival, mail);
  audience_.follow(mail);
  // A leaver's vote goes before a successor's is cast in the same seat.
  for (const VisitorId id : mail.departures) council_.see_out(audience_.at(id));
  for (const Announcement& announcement : mail.announcements) council_.proclaim(announcement);
  Replies replies = hear_orders(mail);
  council_.adjourn();
  if (council_.roster_has_changed()) note_company();
  tell_news();
  audience_.tell_earlier_announcements(mail, now_);

  // A pause begins on a snapshot, so that everyone sees the match just as it stands.
  const bool held = (council_.paused() || wait_.pauses_the_game()) && mail.retractions.empty() &&
                    state.progress.tick % replication::kTicksPerSnapshot == 0;
  const engine::TickTiming* timing = held ? nullptr : &play(mail, replies, schedule);
  if (held) hold(mail);
  was_held_ = held;
  report(held);
  tell_news();
  store::Journal::Done answers = answer(mail, replies);
  chronicle_.close_beat(game_);
  if (answers) chronicle_.when_durable(kAnswerPatience, std::move(answers));
  for (const Room::Saved& saved : mail.save_requests) chronicle_.when_durable(kHostPatience, saved);
  if (const auto routes = audience_.end_beat(mail, game_, projected_)) chronicle_.hear(routes);
  return timing;
}

void Match::suspend() {
  if (chronicle_.is_kept() && !room_->is_closed()) {
    chronicle_.suspend(game_);
  } else {
    finish(Outcome::Ending::stopped);
  }
}

void Match::abandon(const Error& cause) {
  spdlog::error("match {} is stopped, since its tick failed: {}", room_->plan().id,
                cause.message());
  room_->close("The match was stopped by a fault in the server.");
  room_->report_removal(/*saved=*/false);
  chronicle_.set_aside();
}

void Match::admit(const Mail::Arrival& arrival, const Mail& mail) {
  visited_ = true;
  std::uint32_t last_sequence = 0;
  if (arrival.seat != kNoPlayer) {
    last_sequence = chronicle_.ledger().last_sequence(arrival.seat);
    // Their last connection's orders may be in this very mail.
    for (const Mail::Order& order : mail.orders) {
      if (order.from < arrival.id && order.participant == arrival.participant) {
        last_sequence = std::max(last_sequence, order.sequence);
      }
    }
  }
  audience_.welcome(arrival, room_->plan().id, last_sequence);
}

// A move that may go to the game gets kPaused, which play() replaces.
Match::Replies Match::hear_orders(const Mail& mail) {
  Replies replies;
  for (const Mail::Order& order : mail.orders) {
    const Attendee& attendee = audience_.at(order.from);
    const auto hear = [&]<class Kind>(const Kind& action) -> Reply {
      if constexpr (std::is_same_v<Kind, Move>) {
        return council_.check(attendee, action).value_or(kPaused);
      } else {
        const bool counts = attendee.link || std::is_same_v<Kind, Chat>;
        return counts ? council_.hear(attendee, action) : Reply{};
      }
    };
    const bool is_new =
        attendee.seat == kNoPlayer || chronicle_.ledger().admit(attendee.seat, order.sequence);
    replies.push_back(is_new ? std::optional(std::visit(hear, order.action)) : std::nullopt);
  }
  return replies;
}

void Match::note_company() {
  chronicle_.note(council_.roster().to_company(room_->plan().opener, council_.paused()));
}

// No tick runs, so someone who joins is shown what they will have when one does.
void Match::hold(const Mail& mail) {
  const defense::State& state = game_.state();
  if (mail.roster || !was_held_) {
    const std::vector<defense::Command> changes = seat_changes(state, council_.roster(), {});
    projected_ = changes.empty() ? nullptr
                                 : std::make_shared<const defense::Situation>(
                                       after_seat_changes(game_.setup(), state, changes));
  }
  const defense::Events none;
  audience_.broadcaster().hold({state.progress, projected_ ? projected_->players : state.players,
                                projected_ ? projected_->structures : state.structures, state.horde,
                                state.bodies, none});
  tracers_.clear();
}

const engine::TickTiming& Match::play(const Mail& mail, Replies& replies,
                                      const engine::Schedule& schedule) {
  projected_ = nullptr;
  const Roster& roster = council_.roster();
  std::bitset<defense::kMaxPlayers> present;
  // Or a newcomer who starts a recovered match would cost its players their seats.
  if (wait_.is_on()) present.set();
  for (const Mail::Order& order : mail.orders) {
    if (order.seat != kNoPlayer) present.set(order.seat);
  }
  std::vector<defense::Command> commands = seat_changes(game_.state(), roster, present);
  for (const ParticipantId id : mail.retractions) {
    const Participant* builder = roster.find(id);
    if (builder != nullptr) commands.push_back({builder->seat, kUnordered, defense::Retract{id}});
  }
  if (const std::optional<PlayerId> starter = council_.starter()) {
    commands.push_back({*starter, kUnordered, defense::Start{}});
  }
  std::vector<std::size_t> receipted;  // places in the mail, by sequence less one
  for (std::size_t i = 0; i < mail.orders.size(); ++i) {
    const PlayerId seat = mail.orders[i].seat;
    if (!replies[i] || seat == kNoPlayer) continue;
    receipted.push_back(i);
    const Move* move = std::get_if<Move>(&mail.orders[i].action);
    if (move != nullptr && replies[i]->refusal == kPaused.refusal) {
      commands.push_back({seat, static_cast<std::uint32_t>(receipted.size()), *move});
    }
  }

  const engine::TickTiming& timing = game_.tick(commands, schedule);
  follow_game(!commands.empty());
  chronicle_.note(std::move(commands), game_);
  measure(timing);
  for (const defense::Verdict& verdict : game_.verdicts()) {
    if (verdict.sequence == kUnordered) continue;
    const std::size_t place = receipted.at(verdict.sequence - 1);
    const Mail::Order& order = mail.orders[place];
    replies[place] = reply_of(verdict.refusal, verdict.structure);
    if (verdict.refusal != defense::Refusal::none) continue;
    council_.announce(audience_.at(order.from), std::get<Move>(order.action));
  }
  return timing;
}

// Tells the room and the players what they need to know of the game's state.
void Match::follow_game(bool had_commands) {
  const defense::State& state = game_.state();
  const Roster& roster = council_.roster();
  if (state.progress.phase != defense::Phase::preparing && !std::exchange(has_begun_, true)) {
    std::vector<ParticipantId> ids;
    for (const Outcome::Player& each : players_in(state.players, roster)) ids.push_back(each.id);
    room_->begin_play(ids);
  }
  if (state.progress.over() && !std::exchange(has_result_, true)) {
    council_.set_result(players_in(state.players, roster));
  }
  const std::size_t structures = state.structures.list.size();
  if (std::exchange(structures_reported_, structures) != structures || had_commands) {
    room_->report_builders(builders_in(state, roster));
  }
}

void Match::measure(const engine::TickTiming& timing) {
  constexpr int kTicksRemembered = 16;
  if (!work_) std::tie(work_, wall_) = std::tie(timing.work, timing.wall);
  *work_ += (timing.work - *work_) / kTicksRemembered;
  wall_ += (timing.wall - wall_) / kTicksRemembered;
  audience_.diagnostics().record(timing);
  tracers_.remove_if([&](Tracer& tracer) { return tracer.take(timing); });
}

// Notes the receipts, and returns what sends the answers.
store::Journal::Done Match::answer(const Mail& mail, const Replies& replies) {
  struct Answer {
    std::shared_ptr<Link> link;
    std::uint32_t sequence = 0;
    Tick tick = 0;
    Reply reply;
  };
  std::vector<Answer> answers;
  for (std::size_t i = 0; i < mail.orders.size(); ++i) {
    const Attendee& attendee = audience_.at(mail.orders[i].from);
    Answer answer{attendee.link, mail.orders[i].sequence, game_.state().progress.tick,
                  replies[i].value_or(reply_of(wire::Refusal::Stale))};
    if (replies[i] && attendee.seat != kNoPlayer) {
      chronicle_.note(store::Receipt{attendee.seat, answer.reply.refusal, answer.sequence,
                                     answer.tick, answer.reply.structure});
    } else if (!replies[i]) {
      if (const auto first = chronicle_.ledger().find(attendee.seat, answer.sequence)) {
        answer.tick = first->tick;
        answer.reply = reply_of(first->refusal, first->structure);
      }
    }
    if (answer.link) answers.push_back(std::move(answer));
  }
  if (answers.empty()) return {};
  return [answers = std::move(answers)](bool durable) {
    for (const auto& [link, sequence, tick, reply] : answers) {
      link->send(make_answer(sequence, tick, reply, durable));
    }
  };
}

void Match::tell_news() {
  for (const stream::SharedMessage& message : council_.take_news(wait_.pauses_the_game())) {
    audience_.tell(message);
    chronicle_.hear(message);
  }
}

void Match::report(bool paused) {
  const defense::Progress& progress = game_.state().progress;
  Stage stage = paused ? Stage::paused : Stage::running;
  if (progress.phase == defense::Phase::preparing && !game_.setup().load) stage = Stage::lobby;
  if (progress.over()) stage = Stage::ended;
  const std::chrono::duration<float, std::milli> cost = paused ? engine::Duration{} : wall_;
  room_->report({stage, progress.tick, game_.census(), progress.wave, cost.count(), late_ticks_,
                 wait_.is_on()});
}

void Match::conclude(Outcome::Ending ending) {
  const defense::State& state = game_.state();
  if (!finished_ || state.progress.phase == defense::Phase::preparing || game_.setup().load) return;
  const defense::Players& players = projected_ ? projected_->players : state.players;
  std::exchange(finished_, {})({room_->plan(), ending, state.progress.elapsed, state.progress.wave,
                                players_in(players, council_.roster())});
}

void Match::finish(Outcome::Ending ending) {
  conclude(ending);
  chronicle_.finish(game_, std::bind_front(&Room::report_removal, room_));
}

}  // namespace redoubt::match
