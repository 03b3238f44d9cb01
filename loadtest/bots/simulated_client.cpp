#include "loadtest/bots/simulated_client.hpp"

#include <algorithm>
#include <utility>

#include "loadtest/bots/server_api.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration kLookPeriod = 1s;
constexpr Clock::duration kReturnPause = 1s;
constexpr int kReturnTries = 5;
// Small, so that a slow reader's backlog soon reaches the server.
constexpr int kSlowReceiveBufferBytes = 4096;

Clock::duration scaled(Clock::duration span, double factor) {
  return std::chrono::duration_cast<Clock::duration>(span * factor);
}

}  // namespace

void Bot::join(const std::string& match_id) {
  visit_ = std::make_unique<Visit>();
  visit_->match_id = match_id;
  dial();
}

// A socket that is still open is dropped without a word, as by a network.
void Bot::dial() {
  state_ = State::joining;
  paused_ = false;
  Visit& visit = *visit_;
  visit.dialled = Clock::now();
  visit.goodbye.clear();
  client::Address address = socket_address(server_, trial_.options);
  if (casting_.part == Part::slow_reader) address.receive_buffer_bytes = kSlowReceiveBufferBytes;
  visit.connection = std::make_unique<client::Connection>(
      trial_.io, std::move(address),
      client::Handlers{.on_message = [this](auto bytes) { receive(bytes); },
                       .on_close = [this](const auto& error) { closed(error); }});
  const bool watches = !plays() && casting_.part != Part::usher;
  visit.connection->send(client::hello_message(
      visit.match_id, "bot " + std::to_string(casting_.number), watches, /*colour=*/255,
      {.token = visit.token, .password = trial_.options.password}));
}

Clock::time_point Bot::advance(Clock::time_point now) {
  if (state_ == State::away && now >= visit_->dialled + kReturnPause) dial();
  if (state_ != State::playing) return state_ == State::joining ? now : Clock::time_point::max();

  if (!is_done() && now >= trial_.start) {
    if (!schedule_) schedule_ = first_schedule();
    keep_schedule(*schedule_, now);
  }
  if (!is_done() && now < trial_.end) return schedule_ ? schedule_->turn : now;
  if (state_ == State::playing && visit_->unanswered.empty()) {
    state_ = State::leaving;
    visit_->connection->close();
  }
  return now;
}

void Bot::recall() {
  if (visit_) visit_->recalled = true;
}

void Bot::abandon(Clock::time_point now) {
  if (!visit_) return;
  if (state_ == State::playing) trial_.tally.snapshot_gap.record(now - visit_->last_snapshot);
  give_up(visit_->has_played ? "the server stopped answering" : "no Welcome and Snapshot came",
          now);
}

bool Bot::plays() const {
  return casting_.part == Part::player || casting_.part == Part::reconnector;
}

bool Bot::is_done() const {
  const wire::Phase phase = visit_->world.status().phase;
  return casting_.part == Part::usher || visit_->recalled || phase == wire::Phase::Won ||
         phase == wire::Phase::Lost;
}

Random Bot::random(std::uint64_t purpose) const {
  return Random(trial_.options.scenario.seed, casting_.number, purpose);
}

Clock::duration Bot::turn_period() const {
  return scaled(1s, 1.0 / trial_.options.scenario.match.commands_per_second);
}

Bot::Schedule Bot::first_schedule() const {
  const Mix& mix = trial_.options.scenario.mix;
  // One who comes during the run starts from its arrival.
  const Clock::time_point origin =
      visit_->dialled < trial_.start ? trial_.start : visit_->last_snapshot;
  const Clock::duration quirk_period = plays() ? mix.reconnect_every : mix.read_pause;
  return {plays() ? origin + scaled(turn_period(), casting_.phase) : Clock::time_point::max(),
          origin + scaled(kLookPeriod, casting_.phase),
          origin + scaled(quirk_period, random(UINT64_MAX).unit())};
}

void Bot::keep_schedule(Schedule& next, Clock::time_point now) {
  Visit& visit = *visit_;
  const Clock::time_point first_turn = next.turn;
  for (; next.turn <= now && next.turn < trial_.end; next.turn += turn_period()) {
    send(visit.builder->next_move(visit.world, ++sequence_), next.turn);
    ++trial_.tally.commands;
  }
  if (now >= trial_.end) return;

  if (now >= next.look) {
    next.look = std::max(next.look + kLookPeriod, now);
    if (visit.camera->follow(visit.world))
      visit.connection->send(client::view_message(visit.camera->min(), visit.camera->max()));
  }
  if (now < next.quirk) return;
  const Mix& mix = trial_.options.scenario.mix;
  if (casting_.part == Part::slow_reader) {
    next.quirk = now + mix.read_pause;
    paused_ = !paused_;
    visit.connection->pause_reading(paused_);
  } else if (casting_.part == Part::reconnector && next.turn != first_turn) {
    // Just after a command, which is the hardest moment: the server may or may not have it.
    next.quirk += mix.reconnect_every;
    dial();
  }
}

void Bot::send(Move move, Clock::time_point due) {
  visit_->connection->send(move.message);
  visit_->unanswered[sequence_] = {std::move(move), due};
}

void Bot::receive(std::span<const std::uint8_t> bytes) {
  const Clock::time_point now = Clock::now();
  trial_.tally.bytes_received += bytes.size();
  const Result<const wire::ServerMessage*> message = visit_->world.apply(bytes);
  if (!message) {
    give_up(message.error().message(), now);
  } else if ((*message)->body_as_Snapshot() != nullptr) {
    saw_snapshot(now);
  } else if (const wire::Answer* answer = (*message)->body_as_Answer()) {
    answered(*answer, now);
  } else if (const wire::Welcome* welcome = (*message)->body_as_Welcome()) {
    welcomed(*welcome);
  } else if (const wire::Goodbye* goodbye = (*message)->body_as_Goodbye()) {
    visit_->goodbye = escape_for_terminal(flatbuffers::GetString(goodbye->message()));
  }
}

void Bot::welcomed(const wire::Welcome& welcome) {
  Visit& visit = *visit_;
  visit.token = flatbuffers::GetString(welcome.token());
  for (const auto& [sequence, pending] : visit.unanswered)
    visit.connection->send(pending.move.message);

  if (!visit.camera) {
    const Scenario& scenario = trial_.options.scenario;
    visit.camera.emplace(*welcome.map(), scenario.match.view_m, casting_.number);
    if (casting_.starts) send({Move::Kind::start, client::start_message(++sequence_)}, {});
    if (plays()) {
      const auto [sites, is_new] =
          trial_.sites.try_emplace(server_.text() + "/" + welcome.map()->name()->str());
      if (Random order(scenario.seed); is_new) sites->second = survey(*welcome.map(), order);
      visit.builder.emplace(*welcome.rules(), sites->second, random(sequence_),
                            trial_.options.scenario.match.build_share);
    }
  }
  visit.connection->send(client::view_message(visit.camera->min(), visit.camera->max()));
}

void Bot::saw_snapshot(Clock::time_point now) {
  Visit& visit = *visit_;
  Tally& tally = trial_.tally;
  const client::Counts& counts = visit.world.counts();
  const client::Counts before = std::exchange(visit.counted, counts);
  const Clock::time_point last = std::exchange(visit.last_snapshot, now);
  const bool is_first = state_ == State::joining;
  const bool is_return = is_first && std::exchange(visit.has_played, true);
  if (is_first) {
    state_ = State::playing;
    visit.failed_returns = 0;
  }
  tally.desyncs += counts.desyncs - before.desyncs;
  if (casting_.part == Part::usher) return;

  ++tally.snapshots;
  tally.enemy_updates += counts.enemy_updates - before.enemy_updates;
  if (is_first) {
    tally.join_latency.record(now - visit.dialled);
    if (is_return) ++tally.reconnects;
    if (!std::exchange(counted_, true)) ++tally.clients;
  } else if (now >= trial_.start && casting_.part != Part::slow_reader) {
    tally.snapshot_gap.record(now - last);
  }
}

void Bot::answered(const wire::Answer& answer, Clock::time_point now) {
  using enum Move::Kind;
  Tally& tally = trial_.tally;
  const auto pending = visit_->unanswered.extract(answer.sequence());
  if (!pending) {
    tally.add_error("an Answer came for no command that was waiting");
    return;
  }
  const auto& [move, due] = pending.mapped();
  if (move.kind == start) return;
  tally.command_latency.record(now - due);
  visit_->builder->learn(move, answer);
  if (answer.refusal() != wire::Refusal::Accepted || move.kind == aim) return;
  ++(move.kind == chat      ? tally.chats_accepted
     : move.kind == upgrade ? tally.upgrades_accepted
                            : tally.builds_accepted);
}

void Bot::closed(const std::optional<Error>& error) {
  Visit& visit = *visit_;
  if (state_ == State::leaving) {
    visit_.reset();
    state_ = State::idle;
    return;
  }
  std::string why = visit.goodbye;
  if (why.empty()) why = error ? error->message() : "the server closed the socket";
  if (!visit.has_played) {
    give_up("could not join: " + why, Clock::now());
  } else if (state_ == State::joining && ++visit.failed_returns == kReturnTries) {
    give_up("could not return: " + why, Clock::now());
  } else {
    if (state_ == State::playing) trial_.tally.add_disconnect(why);
    state_ = State::away;
  }
}

// A command that was never answered has waited at least this long.
void Bot::give_up(const std::string& why, Clock::time_point now) {
  for (const auto& [sequence, pending] : visit_->unanswered) {
    if (pending.move.kind != Move::Kind::start)
      trial_.tally.command_latency.record(now - pending.due);
  }
  trial_.tally.add_error(why);
  visit_.reset();
  state_ = State::failed;
}

}  // namespace redoubt::loadtest
