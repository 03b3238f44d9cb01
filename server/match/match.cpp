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
      persistence_(std::move(services.persistence)),
      clients_(setup, std::move(services.post_job)),
      game_(setup, &clients_.broadcaster()),
      chat_and_votes_(*room_, setup.level->terrain->size_m) {
  persistence_.recall({.roster_state = room_->roster_state()});
}

void Match::open() {
  persistence_.open(clients_.broadcaster(), game_);
  report(false);
}

Result<> Match::restore(std::optional<store::Save> checkpoint) {
  if (checkpoint) {
    if (Result<> fits = game_.restore(std::move(checkpoint->game)); !fits) return fits;
    persistence_.recall(checkpoint->head);
  }
  open();
  // With the bans, since a pause can be journalled before the room has sent a roster.
  chat_and_votes_.begin_tick(room_->roster(), game_.state().progress.phase, now_);
  send_updates();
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
    send_updates();
  }
  persistence_.recall(entry.step.value(), game_);
  return true;
}

void Match::wait_for_players(bool takes_checkpoint) {
  visited_ = true;
  follow_game(/*had_commands=*/true);
  wait_ = PlayerWait(room_->roster());
  if (persistence_.roster_state().paused) chat_and_votes_.start_paused();
  if (takes_checkpoint) persistence_.checkpoint(game_);
  persistence_.end_update(game_);
  report(true);
}

NextAction Match::poll(Clock::time_point now) {
  now_ = now;
  persistence_.poll(now);
  if (wait_.is_on()) {
    wait_.update(room_->roster(), now);
    if (!wait_.is_on()) report(true);
  }
  const defense::Progress& progress = game_.state().progress;
  const bool occupied = room_->poll_activity(now, tracers_);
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
    return NextAction::remove;
  }
  if (occupied) return NextAction::tick;

  // A steady load runs from the start, with nobody there.
  const bool under_way = progress.phase == defense::Phase::running || game_.setup().load;
  const bool plays_on = !visited_ || empty_for < kPauseAfter;
  if (under_way && plays_on && !wait_.is_on()) return NextAction::tick;
  tracers_.clear();
  if (under_way) report(true);
  return NextAction::idle;
}

const engine::TickTiming* Match::tick(const engine::Schedule& schedule) {
  const Inbox inbox = room_->collect();
  const defense::State& state = game_.state();
  chat_and_votes_.begin_tick(inbox.roster, state.progress.phase, now_);
  wait_.update(chat_and_votes_.roster(), now_);
  chat_and_votes_.keep_seats(wait_.is_on());
  if (inbox.roster) note_roster();
  for (const Inbox::Arrival& arrival : inbox.arrivals) admit(arrival, inbox);
  clients_.follow(inbox);
  // A leaver's vote goes before a successor's is cast in the same seat.
  for (const ClientId id : inbox.departures) chat_and_votes_.on_leave(clients_.at(id));
  for (const Announcement& announcement : inbox.announcements) chat_and_votes_.broadcast(announcement);
  Replies replies = handle_commands(inbox);
  chat_and_votes_.end_tick();
  if (chat_and_votes_.roster_has_changed()) note_roster();
  send_updates();
  clients_.send_standing_announcements(inbox, now_);

  // A pause begins on a snapshot, so that everyone sees the match just as it stands.
  const bool held = (chat_and_votes_.paused() || wait_.pauses_the_game()) && inbox.retractions.empty() &&
                    state.progress.tick % replication::kTicksPerSnapshot == 0;
  const engine::TickTiming* timing = held ? nullptr : &play(inbox, replies, schedule);
  if (held) hold(inbox);
  was_held_ = held;
  report(held);
  send_updates();
  store::Journal::Done answers = answer(inbox, replies);
  persistence_.end_update(game_);
  if (answers) persistence_.when_durable(kAnswerPatience, std::move(answers));
  for (const Room::Saved& saved : inbox.save_requests) persistence_.when_durable(kHostPatience, saved);
  if (const auto routes = clients_.end_update(inbox, game_, projected_)) persistence_.on_message(routes);
  return timing;
}

void Match::suspend() {
  if (persistence_.is_kept() && !room_->is_closed()) {
    persistence_.suspend(game_);
  } else {
    finish(Outcome::Ending::stopped);
  }
}

void Match::abandon(const Error& cause) {
  spdlog::error("match {} is stopped, since its tick failed: {}", room_->config().id,
                cause.message());
  room_->close("The match was stopped by a fault in the server.");
  room_->report_removal(/*saved=*/false);
  persistence_.set_aside();
}

void Match::admit(const Inbox::Arrival& arrival, const Inbox& inbox) {
  visited_ = true;
  std::uint32_t last_sequence = 0;
  if (arrival.seat != kNoPlayer) {
    last_sequence = persistence_.command_history().last_sequence(arrival.seat);
    // Their last connection's orders may be in this very inbox.
    for (const Inbox::Order& order : inbox.orders) {
      if (order.from < arrival.id && order.participant == arrival.participant) {
        last_sequence = std::max(last_sequence, order.sequence);
      }
    }
  }
  clients_.welcome(arrival, room_->config().id, last_sequence);
}

// A move that may go to the game gets kPaused, which play() replaces.
Match::Replies Match::handle_commands(const Inbox& inbox) {
  Replies replies;
  for (const Inbox::Order& order : inbox.orders) {
    const ClientState& client = clients_.at(order.from);
    const auto handle = [&]<class Kind>(const Kind& action) -> Reply {
      if constexpr (std::is_same_v<Kind, Move>) {
        return chat_and_votes_.check(client, action).value_or(kPaused);
      } else {
        const bool counts = client.link || std::is_same_v<Kind, Chat>;
        return counts ? chat_and_votes_.handle(client, action) : Reply{};
      }
    };
    const bool is_new =
        client.seat == kNoPlayer || persistence_.command_history().admit(client.seat, order.sequence);
    replies.push_back(is_new ? std::optional(std::visit(handle, order.action)) : std::nullopt);
  }
  return replies;
}

void Match::note_roster() {
  persistence_.note(chat_and_votes_.roster().to_state(room_->config().opener, chat_and_votes_.paused()));
}

// No tick runs, so someone who joins is shown what they will have when one does.
void Match::hold(const Inbox& inbox) {
  const defense::State& state = game_.state();
  if (inbox.roster || !was_held_) {
    const std::vector<defense::Command> changes = seat_changes(state, chat_and_votes_.roster(), {});
    projected_ = changes.empty() ? nullptr
                                 : std::make_shared<const defense::BuildState>(
                                       after_seat_changes(game_.setup(), state, changes));
  }
  const defense::Events none;
  clients_.broadcaster().hold({state.progress, projected_ ? projected_->players : state.players,
                                projected_ ? projected_->structures : state.structures, state.horde,
                                state.bodies, none});
  tracers_.clear();
}

const engine::TickTiming& Match::play(const Inbox& inbox, Replies& replies,
                                      const engine::Schedule& schedule) {
  projected_ = nullptr;
  const Roster& roster = chat_and_votes_.roster();
  std::bitset<defense::kMaxPlayers> present;
  // Or a newcomer who starts a recovered match would cost its players their seats.
  if (wait_.is_on()) present.set();
  for (const Inbox::Order& order : inbox.orders) {
    if (order.seat != kNoPlayer) present.set(order.seat);
  }
  std::vector<defense::Command> commands = seat_changes(game_.state(), roster, present);
  for (const ParticipantId id : inbox.retractions) {
    const Participant* builder = roster.find(id);
    if (builder != nullptr) commands.push_back({builder->seat, kUnordered, defense::Retract{id}});
  }
  if (const std::optional<PlayerId> starter = chat_and_votes_.starter()) {
    commands.push_back({*starter, kUnordered, defense::Start{}});
  }
  std::vector<std::size_t> receipted;  // places in the inbox, by sequence less one
  for (std::size_t i = 0; i < inbox.orders.size(); ++i) {
    const PlayerId seat = inbox.orders[i].seat;
    if (!replies[i] || seat == kNoPlayer) continue;
    receipted.push_back(i);
    const Move* move = std::get_if<Move>(&inbox.orders[i].action);
    if (move != nullptr && replies[i]->refusal == kPaused.refusal) {
      commands.push_back({seat, static_cast<std::uint32_t>(receipted.size()), *move});
    }
  }

  const engine::TickTiming& timing = game_.tick(commands, schedule);
  follow_game(!commands.empty());
  persistence_.note(std::move(commands), game_);
  measure(timing);
  for (const defense::CommandResult& result : game_.results()) {
    if (result.sequence == kUnordered) continue;
    const std::size_t place = receipted.at(result.sequence - 1);
    const Inbox::Order& order = inbox.orders[place];
    replies[place] = reply_of(result.refusal, result.structure);
    if (result.refusal != defense::Refusal::none) continue;
    chat_and_votes_.announce(clients_.at(order.from), std::get<Move>(order.action));
  }
  return timing;
}

// Tells the room and the players what they need to know of the game's state.
void Match::follow_game(bool had_commands) {
  const defense::State& state = game_.state();
  const Roster& roster = chat_and_votes_.roster();
  if (state.progress.phase != defense::Phase::preparing && !std::exchange(has_begun_, true)) {
    std::vector<ParticipantId> ids;
    for (const Outcome::Player& each : players_in(state.players, roster)) ids.push_back(each.id);
    room_->begin_play(ids);
  }
  if (state.progress.over() && !std::exchange(has_result_, true)) {
    chat_and_votes_.set_result(players_in(state.players, roster));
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
  clients_.diagnostics().record(timing);
  tracers_.remove_if([&](Tracer& tracer) { return tracer.take(timing); });
}

// Notes the receipts, and returns what sends the answers.
store::Journal::Done Match::answer(const Inbox& inbox, const Replies& replies) {
  struct Answer {
    std::shared_ptr<Link> link;
    std::uint32_t sequence = 0;
    Tick tick = 0;
    Reply reply;
  };
  std::vector<Answer> answers;
  for (std::size_t i = 0; i < inbox.orders.size(); ++i) {
    const ClientState& client = clients_.at(inbox.orders[i].from);
    Answer answer{client.link, inbox.orders[i].sequence, game_.state().progress.tick,
                  replies[i].value_or(reply_of(wire::Refusal::Stale))};
    if (replies[i] && client.seat != kNoPlayer) {
      persistence_.note(store::Receipt{client.seat, answer.reply.refusal, answer.sequence,
                                     answer.tick, answer.reply.structure});
    } else if (!replies[i]) {
      if (const auto first = persistence_.command_history().find(client.seat, answer.sequence)) {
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

void Match::send_updates() {
  for (const stream::SharedMessage& message : chat_and_votes_.take_messages(wait_.pauses_the_game())) {
    clients_.send_to_all(message);
    persistence_.on_message(message);
  }
}

void Match::report(bool paused) {
  const defense::Progress& progress = game_.state().progress;
  MatchState state = paused ? MatchState::paused : MatchState::running;
  if (progress.phase == defense::Phase::preparing && !game_.setup().load) state = MatchState::lobby;
  if (progress.over()) state = MatchState::ended;
  const std::chrono::duration<float, std::milli> cost = paused ? engine::Duration{} : wall_;
  room_->report({state, progress.tick, game_.entity_counts(), progress.wave, cost.count(), late_ticks_,
                 wait_.is_on()});
}

void Match::conclude(Outcome::Ending ending) {
  const defense::State& state = game_.state();
  if (!finished_ || state.progress.phase == defense::Phase::preparing || game_.setup().load) return;
  const defense::Players& players = projected_ ? projected_->players : state.players;
  std::exchange(finished_, {})({room_->config(), ending, state.progress.elapsed, state.progress.wave,
                                players_in(players, chat_and_votes_.roster())});
}

void Match::finish(Outcome::Ending ending) {
  conclude(ending);
  persistence_.finish(game_, std::bind_front(&Room::report_removal, room_));
}

}  // namespace redoubt::match
