#include "server/match/clients.hpp"

#include <utility>

#include "server/match/messages.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::match {
namespace {

constexpr std::uint64_t kUpdatesPerSharedQuery = kTicksPerSecond / 2;
constexpr std::uint64_t kUpdatesPerDiagnostics = kTicksPerSecond / 2;
constexpr std::size_t kMaxBatchedClients = 32;

constexpr Reply kNoAnswer{wire::Refusal::NotAllowed, "This game has no answer to that preview."};

}  // namespace

Clients::Clients(game::Game& game, PostJob post_job)
    : game_(game), queries_(std::make_shared<QueryQueue>(std::move(post_job))) {}

void Clients::add_to(WriteBatch& batch) const {
  if (!game_.status().is_small || clients_.size() > kMaxBatchedClients) return batch.flush();
  batch.begin_match();
  for (const auto& [id, client] : clients_) batch.add(client.link);
}

void Clients::welcome(const Inbox::Arrival& arrival, const std::string& match_id,
                      std::uint32_t last_sequence) {
  const auto& [id, seat, participant, client] = arrival;
  const std::string invite_url = client.site_url + "?match=" + match_id;
  client.link->send_split(game_.welcome({match_id, seat, invite_url, client.token, last_sequence}));
  if (seat != kNoPlayer) inputs_.at(seat) = {};
  clients_[id] = {{id, seat, participant, client.name.empty() ? "Spectator" : client.name},
                  client.link,
                  game_.broadcaster().add_viewer(*client.link),
                  {{}, game_.level().map().terrain->size_m}};
}

void Clients::apply(const Inbox& inbox) {
  for (const auto& [id, view] : inbox.views) {
    ClientState& client = clients_.at(id);
    client.view = view;
    game_.broadcaster().set_view(client.viewer, view);
  }
  for (const auto& [id, on] : inbox.inspections) clients_.at(id).inspects = on;
  for (const ClientId id : inbox.departures) {
    ClientState& client = clients_.at(id);
    game_.broadcaster().remove_viewer(client.viewer);
    client.link = nullptr;
  }
  for (const auto& [id, inputs] : inbox.inputs) {
    const ClientState& client = at(id);
    if (!client.link) continue;  // its seat may be someone else's by now
    for (const StampedInput& input : inputs)
      inputs_.at(client.seat).add(input, game_.status().tick);
  }
}

void Clients::take_inputs(std::vector<game::Command>& commands) {
  const game::Status status = game_.status();
  if (game_.type().input_bytes() == 0 || status.phase != wire::Phase::Running) return;
  const auto seats = static_cast<PlayerId>(game_.type().seats());
  for (PlayerId seat = 0; seat < seats; ++seat) {
    if (auto input = inputs_[seat].take_change(status.tick)) {
      commands.push_back({seat, 0, std::move(*input)});
    }
  }
}

void Clients::send_seat_states() {
  const Tick tick = game_.status().tick;
  if (game_.type().input_bytes() == 0 || tick % replication::kTicksPerSnapshot != 0) return;
  for (const auto& [id, client] : clients_) {
    if (client.seat == kNoPlayer || !client.link || client.link->congested()) continue;
    client.link->send(
        make_seat_state(tick, game_.seat_state(client.seat), inputs_[client.seat].take_timing()));
  }
}

void Clients::send_to_all(const stream::SharedMessage& message) const {
  for (const auto& [id, client] : clients_) {
    if (client.link) client.link->send(message);
  }
}

void Clients::send_standing_announcements(const Inbox& inbox, Clock::time_point now) const {
  for (const auto& [kind, announcement] : inbox.earlier_announcements) {
    if (kind == Announcement::Kind::message && now >= announcement.until) continue;
    const stream::SharedMessage message = make_announcement(announcement, now, /*earlier=*/true);
    for (const Inbox::Arrival& arrival : inbox.arrivals) {
      if (const auto& link = at(arrival.id).link) link->send(message);
    }
  }
}

stream::SharedMessage Clients::end_update(const Inbox& inbox) {
  for (const auto& [id, message] : inbox.previews) {
    const auto* root = flatbuffers::GetRoot<wire::ClientMessage>(message.data());
    if (at(id).link) start_preview(at(id), *root->body_as_Preview());
  }
  start_shared_query();
  for (const ClientId id : inbox.departures) clients_.erase(id);
  const stream::SharedMessage before = std::exchange(shared_answer_, queries_->shared_answer());
  send_extras();
  ++updates_;
  return shared_answer_ == before ? nullptr : shared_answer_;
}

void Clients::start_preview(const ClientState& client, const wire::Preview& preview) {
  if (client.seat == kNoPlayer) {
    client.link->send(make_refused_survey(preview.sequence(), kNotAPlayer));
  } else if (game::Query query = game_.query(client.seat, preview)) {
    queries_->add(client.seat, client.link, std::move(query));
  } else {
    client.link->send(make_refused_survey(preview.sequence(), kNoAnswer));
  }
}

void Clients::start_shared_query() {
  if (clients_.empty() || updates_ < next_shared_query_) return;
  if (game::Query query = game_.shared_query()) {
    next_shared_query_ = updates_ + kUpdatesPerSharedQuery;
    queries_->add_shared(std::move(query));
  }
}

// Sends the optional messages, which congested clients skip. Inspecting clients are staggered to
// spread the work.
void Clients::send_extras() {
  for (auto& [id, client] : clients_) {
    if (client.shared_answer != shared_answer_ && !client.link->congested()) {
      client.shared_answer = shared_answer_;
      client.link->send(shared_answer_);
    }
    const bool due = client.inspects && (updates_ + id) % kUpdatesPerDiagnostics == 0;
    if (due && !client.link->congested()) {
      client.link->send(diagnostics_.message(game_.debug_lines(client.view)));
    }
  }
}

}  // namespace redoubt::match
