#include "loadtest/bots/simulated_client.hpp"

#include <algorithm>
#include <utility>

#include "loadtest/bots/server_api.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration kViewPeriod = 1s;
// Small, so that a slow reader's backlog soon reaches the server.
constexpr int kSlowReceiveBufferBytes = 4096;
// Keys of random streams, clear of the sequence numbers that key the bots'.
constexpr std::uint64_t kVisitKey = std::uint64_t{1} << 32U;
constexpr std::uint64_t kBackoffKey = 2 * kVisitKey;
constexpr std::uint64_t kLinkKey = 3 * kVisitKey;
constexpr std::uint64_t kClientKeyKey = 4 * kVisitKey;

Clock::duration scaled(Clock::duration span, double factor) {
  return std::chrono::duration_cast<Clock::duration>(span * factor);
}

bool is_chat(const client::Bytes& message) {
  const wire::Command* command =
      flatbuffers::GetRoot<wire::ClientMessage>(message.data())->body_as_Command();
  return command != nullptr && command->action_type() == wire::Action::Chat;
}

// Whether the server went away, as opposed to throwing this client out.
bool is_outage(std::optional<wire::Farewell> farewell) {
  return !farewell || farewell == wire::Farewell::ShuttingDown ||
         farewell == wire::Farewell::Recovering;
}

bool is_seat_lost(std::optional<wire::Farewell> farewell) {
  using enum wire::Farewell;
  return farewell == NoSuchMatch || farewell == BadToken || farewell == Kicked ||
         farewell == Banned;
}

}  // namespace

void SimulatedClient::join(const std::string& match_id,
                           std::shared_ptr<replication::DecodeCache> cache) {
  session_ = std::make_unique<Session>();
  session_->match_id = match_id;
  session_->world = client::World(std::move(cache));
  if (const auto& file = context_.options.history)
    session_->history = std::make_unique<HistoryRecorder>(*file, spec_.number, match_id);
  ++visits_;
  // Nobody saves up commands while a page loads, or while a server is known to be down.
  if (spec_.is_browser || context_.options.scenario.outage.is_expected) schedule_.reset();
  if (!spec_.is_browser) {
    connect();
    return;
  }
  session_->browser = std::make_unique<Browser>(
      context_, game_, std::make_shared<Downloads>(context_, server_, spec_.number, link()),
      random(kVisitKey + visits_));
  load_page();
}

void SimulatedClient::load_page() {
  state_ = State::joining;
  session_->browser->load_page(
      [this](const std::optional<Error>& error) { error ? on_close(error) : connect(); });
}

// A socket that is still open is dropped with no close frame, as in a network failure.
void SimulatedClient::connect() {
  state_ = State::joining;
  paused_ = false;
  Session& session = *session_;
  session.connected_at = Clock::now();
  session.goodbye.clear();
  session.farewell.reset();
  client::Handlers handlers{.on_message = [this](auto bytes) { on_message(bytes); },
                            .on_close = [this](const auto& error) { on_close(error); }};
  client::Credentials credentials{.token = session.token,
                                  .password = context_.options.password,
                                  .ticket = ticket_for(context_.options, spec_.number)};
  if (session.browser) {
    session.browser->on_socket_closed(session.connected_at);
    session.browser->on_connecting(session.connected_at);
    handlers.on_open = [this] { session_->browser->on_socket_open(); };
    // It returns to its seat by this if the socket broke before the Welcome came.
    credentials.client_key = std::to_string(random(kClientKeyKey).next());
  }
  client::Address address = socket_address(server_, context_.options);
  address.link = link();
  if (spec_.role == Role::slow_reader) address.receive_buffer_bytes = kSlowReceiveBufferBytes;
  session.connection =
      std::make_unique<client::Connection>(context_.io, std::move(address), std::move(handlers));
  const bool is_spectator = !is_player() && spec_.role != Role::starter;
  session.connection->send(client::hello_message(session.match_id,
                                                 "bot " + std::to_string(spec_.number),
                                                 is_spectator, /*colour=*/255, credentials));
}

Clock::time_point SimulatedClient::advance(Clock::time_point now) {
  if (session_ && session_->history) session_->history->poll(now);
  if (state_ == State::joining || state_ == State::playing) watch_for_silence(now);
  if (state_ == State::disconnected && now >= session_->retry_at)
    session_->browser && !session_->has_joined ? load_page() : connect();
  if (state_ == State::disconnected) return session_->retry_at;
  if (state_ != State::playing) return state_ == State::joining ? now : Clock::time_point::max();

  if (!is_done() && now >= context_.start) {
    if (!schedule_) schedule_ = first_schedule();
    run_schedule(*schedule_, now);
    if (state_ != State::playing) return now;
  }
  if (!is_done() && now < context_.end) return schedule_ ? next_due(*schedule_) : now;
  if (session_->unanswered.empty()) try_to_leave(now);
  return now;
}

void SimulatedClient::watch_for_silence(Clock::time_point now) {
  Session& session = *session_;
  if (!session.browser || !session.connection) return;
  const bool is_heard = session.browser->hears_server(now, *session.connection);
  // A slow first join is measured, unless a server may have frozen.
  const bool may_retry = session.has_joined || context_.options.scenario.outage.is_expected;
  if (is_heard || !may_retry || spec_.role == Role::slow_reader) return;
  on_close(Error{"", "the server fell silent"});
  if (state_ == State::disconnected) session_->retry_at = now;  // the silence was a wait already
}

void SimulatedClient::try_to_leave(Clock::time_point now) {
  Session& session = *session_;
  if (session.history) {
    if (auto repeat = session.history->leave(session.world, now))
      session.connection->send(std::move(*repeat));
    if (!session.history->has_left()) return;
  }
  state_ = State::leaving;
  session.connection->close();
}

void SimulatedClient::request_leave() {
  if (session_) session_->wants_to_leave = true;
}

void SimulatedClient::abandon(Clock::time_point now) {
  if (!session_) return;
  if (state_ == State::playing) context_.stats.snapshot_gap.record(now - session_->last_snapshot);
  give_up(session_->has_joined ? "the server stopped answering" : "no Welcome and Snapshot came",
          now);
}

bool SimulatedClient::is_player() const {
  return spec_.role == Role::player || spec_.role == Role::reconnector;
}

bool SimulatedClient::is_done() const {
  const wire::Phase phase = session_->world.status().phase;
  return spec_.role == Role::starter || session_->wants_to_leave || phase == wire::Phase::Won ||
         phase == wire::Phase::Lost;
}

Random SimulatedClient::random(std::uint64_t purpose) const {
  return Random(context_.options.scenario.seed, spec_.number, purpose);
}

Clock::duration SimulatedClient::command_period() const {
  return scaled(1s, 1.0 / match_.commands_per_second);
}

Clock::time_point SimulatedClient::next_due(const Schedule& next) const {
  return std::min(next.command, session_->browser ? session_->browser->next_due() : next.view);
}

client::LinkDelay SimulatedClient::link() const {
  const Network& network = context_.options.scenario.network;
  return {network.delay, network.jitter, random(kLinkKey + sequence_).next()};
}

SimulatedClient::Schedule SimulatedClient::first_schedule() const {
  const Mix& mix = context_.options.scenario.mix;
  // A client that joins during the run starts its schedule when it joins.
  const Clock::time_point origin =
      session_->connected_at < context_.start ? context_.start : session_->last_snapshot;
  const Clock::duration disruption_period = is_player() ? mix.reconnect_every : mix.read_pause;
  return {is_player() ? origin + scaled(command_period(), spec_.phase) : Clock::time_point::max(),
          origin + scaled(kViewPeriod, spec_.phase),
          origin + scaled(disruption_period, random(UINT64_MAX).unit())};
}

void SimulatedClient::run_schedule(Schedule& next, Clock::time_point now) {
  Session& session = *session_;
  const Clock::time_point first_command = next.command;
  for (; next.command <= now && next.command < context_.end; next.command += command_period()) {
    send(session.bot->next_command(session.world, ++sequence_), next.command);
    ++context_.stats.commands;
  }
  if (now >= context_.end) return;

  if (session.browser) {
    session.browser->advance(now, *session.connection, session.world, *session.camera,
                             session.bot.get());
  } else if (now >= next.view) {
    next.view = std::max(next.view + kViewPeriod, now);
    if (session.camera->follow(game_.view_target(session.world))) send_view();
  }
  if (now >= next.disruption) disrupt(next, now, next.command != first_command);
}

void SimulatedClient::disrupt(Schedule& next, Clock::time_point now, bool has_sent_command) {
  const Mix& mix = context_.options.scenario.mix;
  if (spec_.role == Role::slow_reader) {
    next.disruption = now + mix.read_pause;
    paused_ = !paused_;
    session_->connection->pause_reading(paused_);
  } else if (spec_.role == Role::reconnector && has_sent_command) {
    // Just after a command, which is the hardest moment: the server may or may not have it.
    next.disruption += mix.reconnect_every;
    connect();
  }
}

void SimulatedClient::send_view() {
  const Camera& camera = session_->camera.value();
  session_->connection->send(
      client::view_message(camera.min(), camera.max(), /*overview=*/spec_.is_browser));
}

void SimulatedClient::send(client::Bytes message, std::optional<Clock::time_point> due) {
  session_->connection->send(message);
  session_->unanswered[sequence_] = {std::move(message), due, Clock::now()};
}

void SimulatedClient::on_message(std::span<const std::uint8_t> bytes) {
  const Clock::time_point now = Clock::now();
  context_.stats.bytes_received += bytes.size();
  const Result<const wire::ServerMessage*> message = session_->world.apply(bytes);
  if (message && session_->browser) session_->browser->on_message(**message, now);
  if (!message) {
    give_up(message.error().message(), now);
  } else if ((*message)->body_as_Snapshot() != nullptr) {
    on_snapshot(now);
  } else if (const wire::SeatState* state = (*message)->body_as_SeatState()) {
    on_seat_state(*state);
  } else if (const wire::Answer* answer = (*message)->body_as_Answer()) {
    on_answer(*answer, now);
  } else if (const wire::Welcome* welcome = (*message)->body_as_Welcome()) {
    on_welcome(*welcome, now);
  } else if (const wire::Goodbye* goodbye = (*message)->body_as_Goodbye()) {
    session_->goodbye = escape_for_terminal(flatbuffers::GetString(goodbye->message()));
    session_->farewell = goodbye->reason();
  }
}

void SimulatedClient::on_welcome(const wire::Welcome& welcome, Clock::time_point now) {
  Session& session = *session_;
  session.token = flatbuffers::GetString(welcome.token());
  if (session.history) {
    for (client::Bytes& repeat : session.history->on_welcome(welcome, now))
      session.connection->send(std::move(repeat));
  }
  for (const auto& [sequence, pending] : session.unanswered)
    session.connection->send(pending.message);

  if (!session.camera) {
    session.camera.emplace(*welcome.map(), match_.view_m, spec_.number);
    if (session.browser) session.browser->on_first_welcome(session.world);
    if (spec_.starts) send(client::start_message(++sequence_), std::nullopt);
    if (is_player()) {
      Result<std::unique_ptr<Bot>> bot =
          game_.make_bot({match_, context_.options.scenario.seed, session.world, server_.text(),
                          random(sequence_)});
      if (!bot) {
        give_up(bot.error().message(), now);
        return;
      }
      session.bot = std::move(*bot);
    }
  }
  send_view();
}

void SimulatedClient::on_snapshot(Clock::time_point now) {
  Session& session = *session_;
  Stats& stats = context_.stats;
  const client::Counts& counts = session.world.counts();
  const client::Counts before = std::exchange(session.counted, counts);
  const Clock::time_point last = std::exchange(session.last_snapshot, now);
  const bool is_first = state_ == State::joining;
  const bool is_reconnect = is_first && std::exchange(session.has_joined, true);
  if (is_first) state_ = State::playing;
  if (is_reconnect && session.backoff.is_out()) on_return(now - last);
  session.backoff.on_snapshot(now);
  if (session.history) session.history->on_snapshot(session.world.status().tick, now);
  stats.desyncs += counts.desyncs - before.desyncs;
  if (spec_.role == Role::starter) return;

  ++stats.snapshots;
  stats.enemy_updates += counts.enemy_updates - before.enemy_updates;
  if (is_first) {
    stats.join_latency.record(now - session.connected_at);
    if (is_reconnect) ++stats.reconnects;
    if (!std::exchange(counted_, true)) ++stats.clients;
  } else if (now >= context_.start && spec_.role != Role::slow_reader) {
    stats.snapshot_gap.record(now - last);
  }
}

void SimulatedClient::on_return(Clock::duration away) {
  context_.stats.outage.record(away);
  if (context_.options.scenario.outage.is_expected) schedule_.reset();
  // A Start whose answer was not durable may have gone with the server.
  if (spec_.starts && session_->world.status().phase == wire::Phase::Preparing)
    send(client::start_message(++sequence_), std::nullopt);
}

void SimulatedClient::on_answer(const wire::Answer& answer, Clock::time_point now) {
  Stats& stats = context_.stats;
  if (session_->history && session_->history->on_repeated_answer(answer, now)) return;
  const auto pending = session_->unanswered.extract(answer.sequence());
  if (!pending) {
    stats.add_error("an Answer came for no command that was waiting");
    return;
  }
  const auto& [message, due, sent] = pending.mapped();
  if (session_->history) session_->history->on_answer(answer, message, sent, now);
  if (!due) return;
  stats.command_latency.record(now - *due);
  if (answer.refusal() == wire::Refusal::Accepted && is_chat(message)) ++stats.chats_accepted;
  session_->bot->on_answer(answer, stats.game_counts);
}

void SimulatedClient::on_seat_state(const wire::SeatState& state) {
  if (!session_->bot || state_ != State::playing) return;
  for (client::Bytes& input : session_->bot->on_seat_state(state, context_.stats.game_counts)) {
    session_->connection->send(std::move(input));
  }
}

void SimulatedClient::on_close(const std::optional<Error>& error) {
  Session& session = *session_;
  const Clock::time_point now = Clock::now();
  if (session.browser) session.browser->on_socket_closed(now);
  if (state_ == State::leaving) {
    session_.reset();
    state_ = State::idle;
    return;
  }
  std::string why = session.goodbye;
  if (why.empty()) why = error ? error->message() : "the server closed the socket";
  if (session.history) session.history->on_socket_closed(why, now);
  const bool is_expected = context_.options.scenario.outage.is_expected;
  // A seat that was never durable may have gone with the server. It asks again, as a newcomer.
  if (is_expected && session.farewell == wire::Farewell::BadToken) {
    session.token.clear();
    session.farewell.reset();
  }
  const bool is_excused = is_expected && is_outage(session.farewell);
  if (state_ == State::playing && !is_excused) context_.stats.add_disconnect(why);
  if (session.has_joined || is_excused) {
    retry(why, now);
  } else {
    give_up("could not join: " + why, now);
  }
}

void SimulatedClient::retry(const std::string& why, Clock::time_point now) {
  Session& session = *session_;
  const int failures = session.backoff.failures();
  if (session.has_joined && !session.backoff.is_out()) ++context_.stats.outages;
  const auto retry_at = session.backoff.retry_at(now, context_.options.scenario.outage.patience(),
                                                 random(kBackoffKey + failures));
  if (!retry_at || is_seat_lost(session.farewell)) {
    give_up((session.has_joined ? "could not return: " : "could not join: ") + why, now);
    return;
  }
  session.connection.reset();
  session.retry_at = *retry_at;
  state_ = State::disconnected;
}

// Unanswered commands, and an outage that never ended, have lasted at least this long.
void SimulatedClient::give_up(const std::string& why, Clock::time_point now) {
  for (const auto& [sequence, pending] : session_->unanswered) {
    if (pending.due) context_.stats.command_latency.record(now - *pending.due);
  }
  if (session_->has_joined && session_->backoff.is_out())
    context_.stats.outage.record(now - session_->last_snapshot);
  if (session_->browser) session_->browser->on_socket_closed(now);
  if (session_->history) session_->history->on_give_up(why, now);
  context_.stats.add_error(why);
  session_.reset();
  state_ = State::failed;
}

}  // namespace redoubt::loadtest
