#include "loadtest/bot.hpp"

#include <fmt/format.h>

#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::loadtest {

void Bot::join(const Url& server, const std::string& match_id) {
  state_ = State::joining;
  visit_ = std::make_unique<Visit>();
  visit_->connection = std::make_unique<client::Connection>(
      trial_.io,
      client::Address{.host = server.host, .port = server.port, .headers = trial_.options.headers},
      client::Handlers{.on_message = [this](auto bytes) { receive(bytes); },
                       .on_close = [this](const auto& error) { closed(error); }});
  visit_->connection->send(client::hello_message(match_id, fmt::format("bot {}", casting_.number),
                                                 casting_.part == Part::spectator));
}

void Bot::advance(Clock::time_point now) {
  if (state_ != State::in_match) return;
  const bool takes_part = casting_.part != Part::usher && !has_seen_the_end();
  while (takes_part && now >= trial_.start && next_turn() <= now && next_turn() < trial_.end) {
    take_turn(next_turn());
    ++turns_;
  }
  if (takes_part && now < trial_.end) return;
  if (!visit_->unanswered.empty() || visit_->unanswered_start || !visit_->last_snapshot) return;
  state_ = State::leaving;
  visit_->connection->close();
}

void Bot::abandon(Clock::time_point now) {
  if (!visit_) return;
  note_gap(now);
  for (const auto& [sequence, due] : visit_->unanswered)
    trial_.report.command_latency.record(now - due);
  trial_.report.add_error(state_ == State::joining ? "no Welcome came"
                                                   : "the server stopped answering");
  end_visit(State::failed);
}

bool Bot::has_seen_the_end() const {
  const wire::Phase phase = visit_->world.status().phase;
  return phase == wire::Phase::Won || phase == wire::Phase::Lost;
}

Clock::time_point Bot::next_turn() const {
  return trial_.start + casting_.offset + (turns_ * kTurnPeriod);
}

void Bot::take_turn(Clock::time_point due) {
  Visit& visit = *visit_;
  if (visit.builder) {
    visit.connection->send(visit.builder->next_command(visit.world, ++sequence_));
    visit.unanswered[sequence_] = due;
    ++trial_.report.commands;
  }
  if (visit.camera && visit.camera->follow(visit.world)) {
    visit.connection->send(client::view_message(visit.camera->min(), visit.camera->max()));
  }
}

void Bot::receive(std::span<const std::uint8_t> bytes) {
  const Clock::time_point now = Clock::now();
  trial_.report.bytes_received += bytes.size();
  const Result<const wire::ServerMessage*> message = visit_->world.apply(bytes);
  if (!message) {
    trial_.report.add_error(message.error().message());
    end_visit(State::failed);
  } else if ((*message)->body_as_Snapshot() != nullptr) {
    note_gap(now);
  } else if (const wire::Answer* answer = (*message)->body_as_Answer()) {
    answered(*answer, now);
  } else if (const wire::Welcome* welcome = (*message)->body_as_Welcome()) {
    welcomed(*welcome);
  } else if (const wire::Goodbye* goodbye = (*message)->body_as_Goodbye()) {
    visit_->goodbye = printable(flatbuffers::GetString(goodbye->message()));
  }
}

void Bot::welcomed(const wire::Welcome& welcome) {
  state_ = State::in_match;
  if (casting_.starts) {
    visit_->connection->send(client::start_message(++sequence_));
    visit_->unanswered_start = sequence_;
  }
  if (casting_.part == Part::usher) return;

  if (!std::exchange(counted_, true)) ++trial_.report.clients;
  if (casting_.part == Part::player)
    visit_->builder.emplace(welcome, Random(casting_.number, sequence_).next());
  const Camera& camera =
      visit_->camera.emplace(*welcome.map(), trial_.options.view_m, casting_.number);
  visit_->connection->send(client::view_message(camera.min(), camera.max()));
}

void Bot::answered(const wire::Answer& answer, Clock::time_point now) {
  if (answer.sequence() == visit_->unanswered_start) {
    visit_->unanswered_start.reset();
    return;
  }
  const auto command = visit_->unanswered.extract(answer.sequence());
  if (!command || !visit_->builder) {
    trial_.report.add_error("an Answer came for no command that was waiting");
    return;
  }
  trial_.report.command_latency.record(now - command.mapped());
  if (answer.refusal() == wire::Refusal::Accepted) ++trial_.report.builds_accepted;
  visit_->builder->learn(answer);
}

void Bot::note_gap(Clock::time_point now) {
  const std::optional<Clock::time_point> last = std::exchange(visit_->last_snapshot, now);
  if (last && now >= trial_.start) trial_.report.snapshot_gap.record(now - *last);
}

void Bot::closed(const std::optional<Error>& error) {
  if (state_ == State::leaving) {
    end_visit(State::idle);
    return;
  }
  std::string why = visit_->goodbye;
  if (why.empty()) why = error ? error->message() : "the server closed the socket";
  if (state_ == State::joining) {
    trial_.report.add_error("could not join: " + why);
  } else {
    trial_.report.add_disconnect(why);
  }
  end_visit(State::failed);
}

void Bot::end_visit(State next) {
  const client::Counts& counts = visit_->world.counts();
  if (casting_.part != Part::usher) trial_.report.snapshots += counts.snapshots;
  trial_.report.enemy_updates += counts.enemy_updates;
  trial_.report.desyncs += counts.desyncs;
  visit_.reset();
  state_ = next;
}

}  // namespace redoubt::loadtest
