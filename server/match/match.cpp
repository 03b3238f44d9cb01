#include "server/match/match.hpp"

#include <algorithm>
#include <bitset>
#include <type_traits>
#include <utility>

#include "server/engine/pool.hpp"
#include "server/match/messages.hpp"
#include "server/match/seat_changes.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::match {
namespace {

// Commands are renumbered so that the game runs them in arrival order. Engine commands get this
// number; a player's gets the 1-based index of its receipt in the journal entry.
constexpr std::uint32_t kEngineSequence = 0;

constexpr Reply kPaused{wire::Refusal::NotNow, "The match is paused."};
constexpr Reply kStale{wire::Refusal::Stale, "A later command has overtaken this one."};

Reply reply_again(const store::Receipt& first, const game::GameType& game) {
  const bool accepted = first.refusal == wire::Refusal::Accepted;
  return {first.refusal, accepted ? "" : game.explain(first.refusal), first.entity};
}

Outcome::Ending ending_of(const game::Game& over) {
  if (!over.script_error().empty()) return Outcome::Ending::stopped;
  return over.status().phase == wire::Phase::Won ? Outcome::Ending::won : Outcome::Ending::lost;
}

}  // namespace

Match::Match(std::shared_ptr<Room> room, std::unique_ptr<game::Game> game, Services services)
    : room_(std::move(room)),
      finished_(std::move(services.finished)),
      persistence_(std::move(services.persistence)),
      clients_(*game, std::move(services.post_job)),
      game_(std::move(game)),
      chat_and_votes_(*room_, game_->level().map().terrain->size_m) {
  persistence_.recall({.roster_state = room_->roster_state()});
}

void Match::open() {
  persistence_.open(*game_);
  report(false);
}

void Match::resume(const std::optional<store::Entry>& checkpoint) {
  if (checkpoint) persistence_.recall(*checkpoint);
  open();
  // Load the whole roster with its bans: a pause can be journalled before the room sends one.
  chat_and_votes_.begin_tick(room_->roster(), game_->status(), now_);
  send_updates();
}

bool Match::replay_step(store::Entry& entry, CommandReapplier* reapplier,
                        const engine::Schedule& schedule) {
  if (reapplier != nullptr) {
    reapplier->run(entry, schedule);
  } else if (!store::replay_step(*game_, entry.step.value(), schedule)) {
    return false;
  }
  // Send the result now, since the recording may end before anyone returns to the match.
  if (game_->status().is_over() && !has_result_) {
    sync_with_game(/*had_commands=*/false);
    send_updates();
  }
  persistence_.recall(entry.step.value(), *game_);
  return true;
}

void Match::wait_for_players(bool takes_checkpoint) {
  visited_ = true;
  sync_with_game(/*had_commands=*/true);
  wait_ = PlayerWait(room_->roster());
  if (persistence_.roster_state().paused) chat_and_votes_.start_paused();
  SerialFork fork;
  if (takes_checkpoint) persistence_.checkpoint(*game_, fork);
  persistence_.end_update(*game_, fork);
  report(true);
}

bool Match::can_tick_wait() const {
  const game::Status status = game_->status();
  return status.is_small && (status.tick + 1) % replication::kTicksPerSnapshot != 0 &&
         game_->type().input_bytes() == 0 && !room_->is_awaited();
}

NextAction Match::poll(Clock::time_point now) {
  if (const std::optional<NextAction> action = follow_ownership(now)) return *action;
  now_ = now;
  persistence_.poll(now);
  if (wait_.is_on()) {
    wait_.update(room_->roster(), now);
    if (!wait_.is_on()) report(true);
  }
  const game::Status status = game_->status();
  const bool occupied = room_->poll_activity(now, tracers_);
  if (occupied || !last_occupied_) last_occupied_ = now;
  if (status.is_over() && !ended_) {
    ended_ = now;
    conclude(ending_of(*game_));
  }
  const Clock::duration empty_for = now - *last_occupied_;

  if (ended_ && now - *ended_ >= kEndedLifetime && !wait_.is_on()) {
    room_->close("The match is over.");
  }
  if (empty_for >= kEmptyLifetime && !wait_.is_on()) std::ignore = room_->close_if_empty();
  // Players follow a match to its next owner at once or never. Without this, each move would give
  // an ended match a new lifetime.
  const bool has_moved = persistence_.epoch() > 1;
  if (ended_ && has_moved && empty_for >= kReturnGrace) std::ignore = room_->close_if_empty();
  if (room_->is_closed()) {
    finish(room_->was_abandoned() ? Outcome::Ending::abandoned : Outcome::Ending::stopped);
    return NextAction::remove;
  }
  if (occupied) return NextAction::tick;

  const bool under_way = status.phase == wire::Phase::Running;
  const bool plays_on = !visited_ || empty_for < kPauseAfter;
  if (under_way && plays_on && !wait_.is_on()) return NextAction::tick;
  tracers_.clear();
  if (under_way) report(true);
  return NextAction::idle;
}

const engine::TickTiming* Match::tick(const engine::Schedule& schedule) {
  const Inbox inbox = room_->collect();
  chat_and_votes_.begin_tick(inbox.roster, game_->status(), now_);
  wait_.update(chat_and_votes_.roster(), now_);
  chat_and_votes_.keep_seats(wait_.is_on());
  if (inbox.roster) note_roster();
  for (const Inbox::Arrival& arrival : inbox.arrivals) admit(arrival, inbox);
  clients_.apply(inbox);
  // Drop a departing player's vote before the seat's next holder can cast one.
  for (const ClientId id : inbox.departures) chat_and_votes_.on_leave(clients_.at(id));
  for (const Announcement& announcement : inbox.announcements)
    chat_and_votes_.broadcast(announcement);
  Replies replies = handle_commands(inbox);
  chat_and_votes_.end_tick();
  if (chat_and_votes_.roster_has_changed()) note_roster();
  send_updates();
  clients_.send_standing_announcements(inbox, now_);

  // A pause starts on a snapshot tick, so that clients see the exact paused state.
  const bool held = (chat_and_votes_.paused() || wait_.pauses_the_game()) &&
                    inbox.retractions.empty() &&
                    game_->status().tick % replication::kTicksPerSnapshot == 0;
  const engine::TickTiming* timing = held ? nullptr : &play(inbox, replies, schedule);
  if (held) hold();
  report(held);
  send_updates();
  store::Journal::Done answers = answer(inbox, replies);
  engine::PoolFork fork(schedule);
  persistence_.end_update(*game_, fork);
  if (answers) persistence_.when_durable(kAnswerSyncTimeout, std::move(answers));
  for (const Room::Saved& saved : inbox.save_requests)
    persistence_.when_durable(kOperatorSyncTimeout, saved);
  if (const auto survey = clients_.end_update(inbox)) persistence_.on_message(survey);
  return timing;
}

void Match::suspend() {
  if (persistence_.is_kept() && !room_->is_closed()) {
    persistence_.suspend(*game_);
  } else {
    finish(Outcome::Ending::stopped);
  }
}

void Match::abandon(const Error& cause) {
  log::error(log::MatchId{id()}, "stopped, since its tick failed: {}", cause.message());
  room_->close("The match was stopped by a fault in the server.");
  room_->report_removal(/*saved=*/false);
  persistence_.set_aside();
}

std::optional<NextAction> Match::follow_ownership(Clock::time_point now) {
  switch (persistence_.ownership(now)) {
    case store::Ownership::held:
      return std::nullopt;
    case store::Ownership::lapsed:
      room_->interrupt(kDatabaseIsAway);
      last_occupied_.reset();  // nobody can join, so this time does not count as empty
      return NextAction::idle;
    case store::Ownership::leaving:
      if (!room_->close_to_move()) return std::nullopt;
      persistence_.suspend(*game_);
      break;
    case store::Ownership::lost:
      room_->close_to_move();
      persistence_.drop(*game_);
      break;
  }
  room_->report_removal(/*saved=*/false);
  return NextAction::remove;
}

void Match::admit(const Inbox::Arrival& arrival, const Inbox& inbox) {
  visited_ = true;
  std::uint32_t last_sequence = 0;
  if (arrival.seat != kNoPlayer) {
    last_sequence = persistence_.command_history().last_sequence(arrival.seat);
    // Commands from the player's previous connection may be in this same inbox.
    for (const Inbox::Command& command : inbox.commands) {
      if (command.from < arrival.id && command.participant == arrival.participant) {
        last_sequence = std::max(last_sequence, command.sequence);
      }
    }
  }
  clients_.welcome(arrival, room_->config().id, last_sequence);
}

// A move that may go to the game gets kPaused, which play() replaces.
Match::Replies Match::handle_commands(const Inbox& inbox) {
  Replies replies;
  for (const Inbox::Command& command : inbox.commands) {
    const ClientState& client = clients_.at(command.from);
    const auto handle = [&]<class Kind>(const Kind& action) -> Reply {
      if constexpr (std::is_same_v<Kind, Move>) {
        return chat_and_votes_.check(client, action).value_or(kPaused);
      } else {
        const bool counts = client.link || std::is_same_v<Kind, Chat>;
        return counts ? chat_and_votes_.handle(client, action) : Reply{};
      }
    };
    const bool is_new = client.seat == kNoPlayer ||
                        persistence_.command_history().admit(client.seat, command.sequence);
    replies.push_back(is_new ? std::optional(std::visit(handle, command.action)) : std::nullopt);
  }
  return replies;
}

void Match::note_roster() {
  seats_are_settled_ = false;
  persistence_.note(
      chat_and_votes_.roster().to_state(room_->config().opener, chat_and_votes_.paused()));
}

std::vector<game::Command> Match::next_seat_changes(const Inbox& inbox) {
  if (seats_are_settled_) return {};
  std::bitset<game::kMaxSeats> present;
  // Otherwise a newcomer starting a recovered match would unseat its absent players.
  if (wait_.is_on()) present.set();
  for (const Inbox::Command& command : inbox.commands) {
    if (command.seat != kNoPlayer) present.set(command.seat);
  }
  std::vector<game::Command> changes = seat_changes(*game_, chat_and_votes_.roster(), present);
  seats_are_settled_ = changes.empty() && present.none();
  return changes;
}

void Match::hold() {
  pending_seat_changes_ = seat_changes(*game_, chat_and_votes_.roster(), {});
  game_->hold(pending_seat_changes_);
  tracers_.clear();
}

const engine::TickTiming& Match::play(const Inbox& inbox, Replies& replies,
                                      const engine::Schedule& schedule) {
  pending_seat_changes_.clear();
  const Roster& roster = chat_and_votes_.roster();
  std::vector<game::Command> commands = next_seat_changes(inbox);
  for (const ParticipantId id : inbox.retractions) {
    const Participant* owner = roster.find(id);
    if (owner != nullptr) commands.push_back({owner->seat, kEngineSequence, game::Retract{id}});
  }
  if (const std::optional<PlayerId> starter = chat_and_votes_.starter()) {
    commands.push_back({*starter, kEngineSequence, game::Start{}});
  }
  std::vector<std::pair<std::uint32_t, std::size_t>> moves;  // sequence, inbox index
  std::uint32_t sequence = 0;
  for (std::size_t i = 0; i < inbox.commands.size(); ++i) {
    const PlayerId seat = inbox.commands[i].seat;
    if (!replies[i] || seat == kNoPlayer) continue;
    ++sequence;
    const Move* move = std::get_if<Move>(&inbox.commands[i].action);
    if (move == nullptr || replies[i]->refusal != kPaused.refusal) continue;
    std::visit([&](const auto& action) { commands.push_back({seat, sequence, action}); }, *move);
    moves.emplace_back(sequence, i);
  }
  const bool has_commands = !commands.empty();
  clients_.take_inputs(commands);

  const engine::TickTiming& timing = game_->tick(commands, schedule);
  clients_.send_seat_states();
  sync_with_game(has_commands);
  engine::PoolFork fork(schedule);
  persistence_.note(std::move(commands), *game_, fork);
  measure(timing);
  for (const std::string& message : game_->messages()) chat_and_votes_.broadcast(message);
  for (const auto& [number, place] : moves) {
    const game::CommandResult result = game_->result_of(number);
    replies[place] = Reply{result.refusal, result.reason, result.entity};
    if (!result.notice) continue;
    chat_and_votes_.announce(clients_.at(inbox.commands[place].from), *result.notice);
  }
  return timing;
}

// Tells the room and the players what they need to know of the game's state.
void Match::sync_with_game(bool had_commands) {
  const game::Status status = game_->status();
  const Roster& roster = chat_and_votes_.roster();
  if (status.has_started() && !std::exchange(has_begun_, true)) {
    std::vector<ParticipantId> ids;
    for (const Outcome::Player& each : players_in(*game_, roster)) ids.push_back(each.id);
    room_->begin_play(ids);
  }
  if (status.is_over() && !std::exchange(has_result_, true)) {
    chat_and_votes_.set_result(players_in(*game_, roster));
  }
  const std::size_t structures = status.gauges.structures;
  if (std::exchange(structures_reported_, structures) != structures || had_commands ||
      status.tick % kTicksPerSecond == 0) {
    room_->report_owners(owners_in(*game_, roster));
  }
}

void Match::measure(const engine::TickTiming& timing) {
  constexpr int kTicksRemembered = 16;
  if (!work_) std::tie(work_, wall_) = std::tie(timing.work, timing.wall);
  *work_ += (timing.work - *work_) / kTicksRemembered;
  wall_ += (timing.wall - wall_) / kTicksRemembered;
  clients_.diagnostics().record(timing);
  tracers_.remove_if([&](Tracer& tracer) { return tracer.take(timing); });
}

// Records the receipts, and returns a callback that sends the answers.
store::Journal::Done Match::answer(const Inbox& inbox, const Replies& replies) {
  struct Answer {
    std::shared_ptr<Link> link;
    std::uint32_t sequence = 0;
    Tick tick = 0;
    Reply reply;
    Clock::time_point arrived;
  };
  std::vector<Answer> answers;
  for (std::size_t i = 0; i < inbox.commands.size(); ++i) {
    const ClientState& client = clients_.at(inbox.commands[i].from);
    Answer answer{client.link, inbox.commands[i].sequence, game_->status().tick,
                  replies[i].value_or(kStale), inbox.commands[i].arrived};
    if (replies[i] && client.seat != kNoPlayer) {
      persistence_.note(store::Receipt{client.seat, answer.reply.refusal, answer.sequence,
                                       answer.tick, answer.reply.entity});
    } else if (!replies[i]) {
      if (const auto first = persistence_.command_history().find(client.seat, answer.sequence)) {
        answer.tick = first->tick;
        answer.reply = reply_again(*first, game_->type());
      }
    }
    if (answer.link) answers.push_back(std::move(answer));
  }
  if (answers.empty()) return {};
  return [answers = std::move(answers), began = now_, ended = Clock::now(),
          is_kept = persistence_.is_kept()](bool durable) {
    for (const auto& [link, sequence, tick, reply, arrived] : answers) {
      link->send_answer(make_answer(sequence, tick, reply, durable),
                        {arrived, std::max(arrived, began), ended, is_kept && !durable});
    }
  };
}

void Match::send_updates() {
  for (const stream::SharedMessage& message :
       chat_and_votes_.take_messages(wait_.pauses_the_game())) {
    clients_.send_to_all(message);
    persistence_.on_message(message);
  }
}

void Match::report(bool paused) {
  const game::Status status = game_->status();
  MatchState state = paused ? MatchState::paused : MatchState::running;
  if (!status.has_started()) state = MatchState::lobby;
  if (status.is_over()) state = MatchState::ended;
  const std::chrono::duration<float, std::milli> cost = paused ? engine::Duration{} : wall_;
  room_->report({state, status.tick, status.gauges, cost.count(), late_ticks_, wait_.is_on()});
}

void Match::conclude(Outcome::Ending ending) {
  const game::Status status = game_->status();
  log::info(log::MatchId{id()}, "ended: {} at tick {}", name_of(ending), status.tick);
  if (const std::string_view error = game_->script_error(); !error.empty())
    log::warn(log::MatchId{id()}, "its script failed: {}", escape_for_terminal(error));
  // A load test has no result.
  if (!finished_ || !status.has_started() || room_->config().enemies) return;
  std::exchange(finished_, {})({room_->config(), ending, status.elapsed, status.gauges.wave,
                                players_in(*game_, chat_and_votes_.roster(), pending_seat_changes_),
                                persistence_.epoch(), status.gauges.base_health});
}

void Match::finish(Outcome::Ending ending) {
  if (!ended_) conclude(ending);
  persistence_.finish(*game_, std::bind_front(&Room::report_removal, room_));
}

}  // namespace redoubt::match
