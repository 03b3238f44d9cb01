#include "server/match/room.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "server/match/ballot.hpp"
#include "server/match/names.hpp"
#include "server/match/ranked.hpp"
#include "shared/core/secret.hpp"

namespace redoubt::match {
namespace {

using wire::Farewell;

constexpr std::size_t kMaxWaitingAnnouncements = 16;
constexpr std::string_view kMoving = "The match is moving to another server.";

store::Identity identity_of(const Client& client) {
  const auto digest = [](const std::string& secret) {
    return secret.empty() ? "" : digest_of(secret);
  };
  return {clean_name(client.name), client.colour,  digest(client.token), digest(client.client_key),
          client.account,          client.network, client.name_is_fixed};
}

store::RosterState opened_by(store::RosterState roster_state, const std::string& network) {
  roster_state.opener = network;
  return roster_state;
}

// A ranked match counts for the team that started it, so nobody else gets a seat after that.
tl::expected<Placement, Rejection> place_client(const Seating& seating, const MatchConfig& config,
                                                const store::Identity& client, bool spectator) {
  tl::expected<Placement, Rejection> placement = seating.rules().place(client, spectator);
  if (!placement || placement->seat == kNoPlayer || !is_ranked(config)) return placement;
  const Roster& roster = seating.roster();
  const bool has_started = std::ranges::any_of(roster.participants, &Participant::has_played);
  const Participant* known = roster.find(placement->participant);
  if (!has_started || (known != nullptr && known->has_played)) return placement;
  return tl::unexpected<Rejection>(
      {Farewell::Locked, "That daily challenge has started, so it takes only spectators."});
}

}  // namespace

std::string_view name_of(MatchState state) {
  static constexpr std::array kNames{"lobby", "running", "paused", "ended"};
  return kNames.at(static_cast<std::size_t>(state));
}

Room::Room(MatchConfig config, store::RosterState roster_state, ClientId last_client)
    : config_(std::move(config)),
      seating_(opened_by(std::move(roster_state), config_.opener), config_.seats,
               config_.is_private),
      last_id_(last_client),
      was_joined_(std::ranges::any_of(seating_.roster().participants, &Participant::is_seated)) {}

Summary Room::summary() const {
  const std::scoped_lock lock(mutex_);
  const Roster& roster = seating_.roster();
  Summary summary{config_,
                  status_,
                  roster.connected(),
                  spectators(),
                  roster.admission.locked,
                  seating_.is_reserved(),
                  was_joined_};
  if (was_joined_ && clients_.empty()) summary.empty_for = now_ - empty_since_.value_or(now_);
  return summary;
}

bool Room::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return closed_;
}

bool Room::was_abandoned() const {
  const std::scoped_lock lock(mutex_);
  return abandoned_;
}

tl::expected<Placement, Rejection> Room::place(const Client& client) const {
  const store::Identity identity = identity_of(client);
  const std::scoped_lock lock(mutex_);
  return place_client(seating_, config_, identity, client.spectator);
}

std::string Room::rematch_id() const {
  const std::scoped_lock lock(mutex_);
  return seating_.roster().rematch_id;
}

Roster Room::roster() const {
  const std::scoped_lock lock(mutex_);
  return make_roster();
}

std::vector<ClientInfo> Room::clients() const {
  const std::scoped_lock lock(mutex_);
  std::vector<ClientInfo> all;
  all.reserve(clients_.size());
  for (const auto& [id, entry] : clients_) {
    const Participant* player = seating_.roster().find(entry.participant);
    const store::Identity& who = player != nullptr ? *player : entry.identity;
    all.push_back(
        {id, entry.participant, who.name, who.network, who.account, entry.link->round_trip()});
  }
  return all;
}

std::optional<ClientId> Room::enter(Client client) {
  store::Identity identity = identity_of(client);
  const std::scoped_lock lock(mutex_);
  const auto turn_away = [&](Farewell reason, std::string_view why) {
    client.link->dismiss(reason, why);
    return std::nullopt;
  };
  if (has_moved_) return turn_away(Farewell::Recovering, kMoving);
  if (closed_) return turn_away(Farewell::MatchClosed, "That match has been closed.");
  const auto placement = place_client(seating_, config_, identity, client.spectator);
  if (!placement) return turn_away(placement.error().farewell, placement.error().message);
  const bool watches = placement->seat == kNoPlayer;
  // Departed clients count until an update has processed them, which bounds the inbox.
  if ((watches ? spectators() : 0) + inbox_.departures.size() >= kMaxSpectators) {
    return turn_away(Farewell::MatchFull, "That match has all the visitors it can take.");
  }

  ParticipantId participant = kNobody;
  if (watches) {
    client.token = identity.token_digest = "";
    if (!identity.name.empty()) identity.name = seating_.free_name(identity.name, kNobody);
    client.name = identity.name;
  } else {
    if (client.token.empty()) client.token = make_token();
    identity.token_digest = digest_of(client.token);
    const Participant* seated = seating_.seat(identity, *placement);
    if (seated == nullptr) {
      return turn_away(Farewell::TooMany, "You are reconnecting too often. Wait a moment.");
    }
    participant = seated->id;
    if (const auto old = connection_of(participant); old != clients_.end()) {
      old->second.link->dismiss(Farewell::Replaced, "You joined again from somewhere else.");
      remove_client(old);
    }
  }
  const ClientId id = ++last_id_;
  was_joined_ = true;
  empty_since_.reset();
  clients_[id] = {client.link, placement->seat, participant, std::move(identity)};
  inbox_.arrivals.push_back({id, placement->seat, participant, std::move(client)});
  return id;
}

bool Room::has_seat(ClientId id) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = clients_.find(id);
  return entry != clients_.end() && entry->second.participant != kNobody;
}

void Room::leave(ClientId id) {
  const std::scoped_lock lock(mutex_);
  const auto entry = clients_.find(id);
  if (entry == clients_.end()) return;
  if (entry->second.participant != kNobody) seating_.disconnect(entry->second.participant);
  remove_client(entry);
}

void Room::set_view(ClientId id, stream::View view) {
  const std::scoped_lock lock(mutex_);
  if (note_activity(id) != nullptr) inbox_.views[id] = view;
}

void Room::preview(ClientId id, PreviewMessage message) {
  const std::scoped_lock lock(mutex_);
  if (note_activity(id) != nullptr) inbox_.previews[id] = std::move(message);
}

void Room::inspect(ClientId id, bool on) {
  const std::scoped_lock lock(mutex_);
  if (note_activity(id) != nullptr) inbox_.inspections[id] = on;
}

void Room::input(ClientId id, StampedInput input) {
  const std::scoped_lock lock(mutex_);
  const ClientEntry* entry = note_activity(id);
  if (entry == nullptr || entry->seat == kNoPlayer) return;
  std::deque<StampedInput>& waiting = inbox_.inputs[id];
  if (waiting.size() == kMaxWaitingInputs) waiting.pop_front();
  waiting.push_back(std::move(input));
}

store::RosterState Room::name_rematch(std::string id) {
  const std::scoped_lock lock(mutex_);
  seating_.set_rematch(std::move(id));
  roster_changed_ = true;
  return seating_.rematch_roster();
}

bool Room::post(ClientId id, std::uint32_t sequence, const Action& action, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  ClientEntry* entry = note_activity(id);
  if (entry == nullptr) return true;
  if (entry->waiting_commands >= kMaxWaitingCommands) return false;
  ++entry->waiting_commands;
  inbox_.commands.push_back({id, sequence, action, entry->seat, entry->participant, now});
  return true;
}

bool Room::kick_client(ClientId id, const Kick& kick) {
  const std::scoped_lock lock(mutex_);
  const auto entry = clients_.find(id);
  if (entry == clients_.end()) return false;
  if (entry->second.participant != kNobody) {
    kick_participant(entry->second.participant, kick);
    return true;
  }
  entry->second.link->dismiss(kick.farewell, kick.message);
  seating_.ban(entry->second.identity, kick, "");
  std::erase_if(inbox_.commands, [&](const Inbox::Command& command) { return command.from == id; });
  remove_client(entry);
  return true;
}

bool Room::kick(ParticipantId id, const Kick& kick) {
  const std::scoped_lock lock(mutex_);
  const Participant* who = seating_.roster().find(id);
  if (who == nullptr || who->status == Participant::Status::kicked) return false;
  kick_participant(id, kick);
  return true;
}

void Room::add_ban(store::MatchBan ban) {
  const std::scoped_lock lock(mutex_);
  seating_.add_ban(std::move(ban));
  roster_changed_ = true;
}

void Room::retract(ParticipantId id) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == MatchState::ended || std::ranges::count(inbox_.retractions, id) > 0) return;
  inbox_.retractions.push_back(id);
  seating_.forget_entities(id);
}

void Room::announce(const Announcement& announcement) {
  const std::scoped_lock lock(mutex_);
  announcements_[announcement.kind] = announcement;
  if (clients_.empty() || inbox_.announcements.size() >= kMaxWaitingAnnouncements) return;
  inbox_.announcements.push_back(announcement);
}

void Room::trace(std::size_t ticks, Tracer::Report report) {
  std::list<Tracer> tracer;
  tracer.emplace_back(ticks, std::move(report));
  const std::scoped_lock lock(mutex_);
  if (!closed_) tracers_.splice(tracers_.end(), tracer);
}

void Room::close(std::string_view why) {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const auto& [id, entry] : clients_) entry.link->dismiss(Farewell::MatchClosed, why);
}

void Room::when_saved(Saved saved) {
  std::unique_lock lock(mutex_);
  const std::optional<bool> removal_saved = removal_saved_;
  if (!removal_saved) {
    inbox_.save_requests.push_back(std::move(saved));
    return;
  }
  lock.unlock();
  saved(*removal_saved);
}

bool Room::poll_activity(Clock::time_point now, std::list<Tracer>& tracers) {
  const std::scoped_lock lock(mutex_);
  now_ = now;
  if (clients_.empty() && !empty_since_) empty_since_ = now;
  // With no clients to notify, a change of host does not need an update.
  const bool changed = seating_.note_time(now, status_.awaits_players);
  if (changed && !clients_.empty()) roster_changed_ = true;
  tracers.splice(tracers.end(), tracers_);
  return !clients_.empty() || !inbox_.departures.empty() || !inbox_.retractions.empty() ||
         !inbox_.save_requests.empty() || roster_changed_;
}

bool Room::is_awaited() const {
  const std::scoped_lock lock(mutex_);
  return !inbox_.commands.empty() || !inbox_.previews.empty() || !inbox_.arrivals.empty() ||
         !inbox_.save_requests.empty();
}

Inbox Room::collect() {
  const std::scoped_lock lock(mutex_);
  for (const Inbox::Command& command : inbox_.commands) {
    const auto entry = clients_.find(command.from);
    if (entry != clients_.end()) entry->second.waiting_commands = 0;
  }
  // Drop commands from participants who lost their seat, or they would count as the next holder's.
  std::erase_if(inbox_.commands, [&](const Inbox::Command& command) {
    const Participant* holder = seating_.roster().in_seat(command.seat);
    return command.participant != (holder != nullptr ? holder->id : kNobody);
  });
  if (std::exchange(roster_changed_, false) || !inbox_.arrivals.empty() ||
      !inbox_.departures.empty()) {
    inbox_.roster = make_roster();
  }
  if (!inbox_.arrivals.empty()) {
    inbox_.earlier_announcements = announcements_;
    for (const Announcement& fresh : inbox_.announcements) {
      inbox_.earlier_announcements.erase(fresh.kind);
    }
  }
  return std::exchange(inbox_, {});
}

void Room::set_ready(ClientId id, bool ready) {
  const std::scoped_lock lock(mutex_);
  const auto entry = clients_.find(id);
  if (entry == clients_.end()) return;
  seating_.set_ready(entry->second.participant, ready);
  roster_changed_ = true;
}

Reply Room::set_profile(ClientId id, const Profile& profile) {
  const std::scoped_lock lock(mutex_);
  const auto entry = clients_.find(id);
  if (entry == clients_.end()) return {};
  roster_changed_ = true;
  return seating_.set_profile(entry->second.participant, profile);
}

void Room::set_locked(bool locked) {
  const std::scoped_lock lock(mutex_);
  seating_.set_locked(locked);
  roster_changed_ = true;
}

Reply Room::expel(ParticipantId id, const Kick& kick) {
  const std::scoped_lock lock(mutex_);
  if (const std::optional<Reply> refusal = check_kick(seating_.roster(), id)) return *refusal;
  kick_participant(id, kick);
  return {};
}

void Room::begin_play(std::span<const ParticipantId> players) {
  const std::scoped_lock lock(mutex_);
  roster_changed_ = seating_.begin_play(players) || roster_changed_;
}

void Room::report_owners(std::span<const ParticipantId> owners) {
  const std::scoped_lock lock(mutex_);
  seating_.set_owners(owners);
}

void Room::report(const MatchStatus& status) {
  const std::scoped_lock lock(mutex_);
  status_ = status;
  seating_.set_state(status.state);
}

bool Room::close_if_empty() {
  const std::scoped_lock lock(mutex_);
  if (!closed_ && clients_.empty()) closed_ = abandoned_ = true;
  return closed_;
}

void Room::interrupt(std::string_view why) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, entry] : clients_) entry.link->dismiss(Farewell::Recovering, why);
}

bool Room::close_to_move() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(closed_, true)) return false;
  has_moved_ = true;
  for (const auto& [id, entry] : clients_) entry.link->dismiss(Farewell::Recovering, kMoving);
  return true;
}

void Room::report_removal(bool saved) {
  std::unique_lock lock(mutex_);
  removal_saved_ = saved;
  const std::vector<Saved> requests = std::exchange(inbox_.save_requests, {});
  lock.unlock();
  for (const Saved& request : requests) request(saved);
}

Roster Room::make_roster() const {
  Roster roster = seating_.roster();
  roster.spectators = spectators();
  return roster;
}

std::size_t Room::spectators() const { return clients_.size() - seating_.roster().connected(); }

Room::ClientEntries::iterator Room::connection_of(ParticipantId id) {
  return std::ranges::find(clients_, id, [](const auto& each) { return each.second.participant; });
}

Room::ClientEntry* Room::note_activity(ClientId id) {
  const auto found = clients_.find(id);
  if (found == clients_.end()) return nullptr;
  if (found->second.participant != kNobody) seating_.note_activity(found->second.participant);
  return &found->second;
}

void Room::remove_client(ClientEntries::iterator entry) {
  inbox_.departures.push_back(entry->first);
  clients_.erase(entry);
}

void Room::kick_participant(ParticipantId id, const Kick& kick) {
  const auto entry = connection_of(id);
  const bool is_connected = entry != clients_.end();
  seating_.kick(id, kick, is_connected ? entry->second.identity.name : "");
  roster_changed_ = true;
  if (!is_connected) return;
  entry->second.link->dismiss(kick.farewell, kick.message);
  remove_client(entry);
}

}  // namespace redoubt::match
