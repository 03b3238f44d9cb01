#include "server/match/chat_and_votes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace redoubt::match {
namespace {

using wire::Motion;
using wire::NoticeKind;
using wire::Refusal;

// In one pass, so that a name which looks like a placeholder stays as it is.
std::string with_names(std::string_view text, std::string_view player, std::string_view other) {
  std::string filled;
  while (!text.empty()) {
    if (text.starts_with("{player}") || text.starts_with("{other}")) {
      filled += text.starts_with("{player}") ? player : other;
      text.remove_prefix(text.find('}') + 1);
    } else {
      filled += text.front();
      text.remove_prefix(1);
    }
  }
  return filled;
}

}  // namespace

void ChatAndVotes::begin_tick(const std::optional<Roster>& new_roster, const game::Status& status,
                              Clock::time_point now) {
  status_ = status;
  now_ = now;
  if (std::exchange(pause_is_due_, false)) paused_since_ = now;
  if (new_roster) {
    roster_ = *new_roster;
    roster_changed_ = true;
  }
  if (now - second_began_ >= std::chrono::seconds(1)) {
    second_began_ = now;
    spectator_lines_ = 0;
    game_notices_ = {};
  }
}

Reply ChatAndVotes::handle(const ClientRef& client, const Ready& ready) {
  if (!has_seat(client)) return kNotAPlayer;
  if (status_.has_started()) return {Refusal::AlreadyStarted, "The match has already started."};
  room_.set_ready(client.id, ready.ready);
  return {};
}

Reply ChatAndVotes::handle(const ClientRef& client, const Profile& profile) {
  if (!has_seat(client)) return kNotAPlayer;
  if (status_.is_over()) return {Refusal::NotNow, "The result is final."};
  if (ballot_ && ballot_->target == client.participant) {
    return {Refusal::VoteUnderWay, "Wait until the vote is over."};
  }
  const Reply reply = room_.set_profile(client.id, profile);
  // Update our copy now: the answer, journal entry and result are produced before the next inbox.
  const Roster latest = room_.roster();
  if (const Participant* changed = latest.find(client.participant)) {
    Participant& own = *roster_.find(client.participant);
    std::tie(own.name, own.colour) = std::tie(changed->name, changed->colour);
    roster_changed_ = true;
  }
  return reply;
}

Reply ChatAndVotes::handle(const ClientRef& client, const Chat& chat) {
  if (client.seat == kNoPlayer && ++spectator_lines_ > kSpectatorLinesPerSecond) {
    return {Refusal::TooFast, "Too many spectators are talking at once. Wait a moment."};
  }
  post(NoticeKind::Chat, client, chat.text);
  return {};
}

Reply ChatAndVotes::handle(const ClientRef& client, const Ping& ping) {
  if (!has_seat(client)) return kNotAPlayer;
  const Vec3 at = ping.at;
  const bool on_the_map = at.x >= 0 && at.x <= map_size_m_.x && at.z >= 0 &&
                          at.z <= map_size_m_.z && std::abs(at.y) <= 2 * terrain::kMaxHeightM;
  if (!on_the_map) return {Refusal::OffTheMap, "That place is off the map."};
  post(NoticeKind::Ping, client, name_of(client) + " marked a place.", at);
  return {};
}

Reply ChatAndVotes::handle(const ClientRef& client, const Vote& vote) {
  if (!has_seat(client)) return kNotAPlayer;
  if (vote.motion == Motion::Kick && vote.yes && can_kick_without_vote(client)) {
    return kick_as_host(client, vote);
  }
  if (!ballot_) {
    if (const Reply opened = open_ballot(client, vote); !ballot_) return opened;
  }
  if (!ballot_->is_about(vote)) return {Refusal::VoteUnderWay, "Another vote is under way."};
  ballot_->votes[client.seat] = vote.yes;
  roster_changed_ = true;
  return {};
}

// The new match is opened when the command arrives, since only the I/O thread may use the lobby.
Reply ChatAndVotes::handle(const ClientRef& client, const Rematch& /*rematch*/) {
  if (!has_seat(client)) return kNotAPlayer;
  if (!status_.is_over()) return {Refusal::NotNow, "The match is not over yet."};
  if (roster_.rematch_id.empty()) {
    return {Refusal::NotNow, "The server has no room for another match."};
  }
  return {};
}

Reply ChatAndVotes::handle(const ClientRef& client, const Lock& lock) {
  if (!has_seat(client)) return kNotAPlayer;
  if (client.participant != roster_.presence.host) {
    return {Refusal::NotTheHost, "Only the host can lock or unlock the match."};
  }
  room_.set_locked(lock.locked);
  roster_.admission.locked = lock.locked;
  roster_changed_ = true;
  return {};
}

// Scripted clients join in no fixed order, so any client at the host's address may start.
std::optional<Reply> ChatAndVotes::check(const ClientRef& client, const Move& move) const {
  if (!has_seat(client)) return kNotAPlayer;
  if (!std::holds_alternative<game::Start>(move) || status_.has_started()) return {};
  const Participant* host = roster_.host();
  const bool may_start = host == nullptr || roster_.presence.host_is_idle ||
                         host->network == roster_.find(client.participant)->network;
  if (may_start) return {};
  return Reply{Refusal::NotTheHost, "Only the host can start before everyone is ready."};
}

void ChatAndVotes::on_leave(const ClientRef& client) {
  if (ballot_) ballot_->votes.erase(client.seat);
}

void ChatAndVotes::broadcast(const Announcement& announcement) {
  notices_.push_back(make_announcement(announcement, now_, /*earlier=*/false));
}

void ChatAndVotes::broadcast(const std::string& game_message) {
  notices_.push_back(make_notice({.kind = wire::NoticeKind::Message, .text = game_message}));
}

void ChatAndVotes::end_tick() {
  using enum Ballot::Outcome;
  if (ballot_ && ballot_->motion != Motion::Kick && status_.is_over()) {
    ballot_.reset();
    roster_changed_ = true;
  }
  const Ballot::Outcome outcome = ballot_ ? ballot_->outcome(roster_, now_) : open;
  if (outcome != open) {
    const Ballot ballot = *std::exchange(ballot_, std::nullopt);
    const std::string text =
        fmt::format("The vote {} {}.", ballot.purpose(), outcome == passed ? "passed" : "failed");
    notices_.push_back(
        make_notice({outcome == passed ? NoticeKind::VotePassed : NoticeKind::VoteFailed,
                     ballot.mover, ballot.mover_name, text}));
    if (outcome == passed) carry_out(ballot);
    roster_changed_ = true;
  }
  if (paused_since_ && (status_.is_over() || now_ - *paused_since_ >= kMaxPauseTime)) {
    paused_since_.reset();
    if (ballot_ && ballot_->motion == Motion::Resume) ballot_.reset();
    roster_changed_ = true;
  }
}

void ChatAndVotes::announce(const ClientRef& client, const game::Notice& notice) {
  const Participant* other = roster_.in_seat(notice.other);
  if (other == nullptr && notice.other != kNoPlayer) return;
  if (++game_notices_.at(client.seat) > kGameNoticesPerSecond) return;
  post(notice.kind, client,
       with_names(notice.text, name_of(client), other != nullptr ? other->name : ""));
}

void ChatAndVotes::set_result(std::vector<Outcome::Player> result) {
  result_ = std::move(result);
  roster_changed_ = true;
}

std::vector<stream::SharedMessage> ChatAndVotes::take_messages(bool awaits_players) {
  if (std::exchange(awaits_players_, awaits_players) != awaits_players) roster_changed_ = true;
  if (std::exchange(roster_changed_, false)) {
    notices_.insert(notices_.begin(),
                    make_roster(roster_, paused() || awaits_players, ballot_, result_, now_));
  }
  return std::exchange(notices_, {});
}

bool ChatAndVotes::has_seat(const ClientRef& client) const {
  const Participant* who = roster_.find(client.participant);
  return who != nullptr && who->is_seated();
}

std::optional<PlayerId> ChatAndVotes::starter() const {
  if (status_.has_started() || roster_.presence.awaits_return) return std::nullopt;
  const std::vector<Participant>& all = roster_.participants;
  const auto first = std::ranges::find(all, true, &Participant::connected);
  const bool all_ready = std::ranges::all_of(
      all, [](const Participant& each) { return each.ready || !each.connected; });
  return first != all.end() && all_ready ? std::optional(first->seat) : std::nullopt;
}

Reply ChatAndVotes::open_ballot(const ClientRef& client, const Vote& vote) {
  if (!vote.yes) return {Refusal::NotNow, "There is no vote to say no to."};
  Ballot ballot{.motion = vote.motion,
                .mover = client.seat,
                .mover_name = name_of(client),
                .deadline = now_ + kVoteTime};
  if (vote.motion == Motion::Kick) {
    const auto target = target_of(client, vote);
    if (!target) return target.error();
    if (!(*target)->connected) return {Refusal::NoSuchPlayer, "That player is away."};
    ballot.target = (*target)->id;
    ballot.target_seat = vote.player;
    ballot.target_name = (*target)->name;
  } else if (status_.phase != wire::Phase::Running) {
    return {Refusal::NotNow, "The match is not running."};
  } else if (paused() == (vote.motion == Motion::Pause)) {
    return {Refusal::NotNow,
            paused() ? "The match is paused already." : "The match is not paused."};
  }
  ballot_ = std::move(ballot);
  return {};
}

tl::expected<const Participant*, Reply> ChatAndVotes::target_of(const ClientRef& client,
                                                                const Vote& vote) const {
  const Participant* target = roster_.in_seat(vote.player);
  std::optional<Reply> refusal;
  if (target == nullptr || target->id == client.participant) {
    refusal = {Refusal::NoSuchPlayer, "No other player is in that seat."};
  } else if (vote.participant != kNobody && vote.participant != target->id) {
    refusal = {Refusal::NoSuchPlayer, "That player has gone."};
  } else if (seats_are_kept_ && !target->connected) {
    refusal = {Refusal::NotNow, "That seat is kept for its player, since the server restarted."};
  } else {
    refusal = check_kick(roster_, target->id);
  }
  if (refusal) return tl::unexpected(*refusal);
  return target;
}

// A kick cannot be undone, so a stranger who is only acting host must call a vote like anyone else.
bool ChatAndVotes::can_kick_without_vote(const ClientRef& client) const {
  const Participant* host = roster_.host();
  return host != nullptr && host->id == client.participant &&
         roster_.presence.awaited_network.value_or(host->network) == host->network;
}

Reply ChatAndVotes::kick_as_host(const ClientRef& client, const Vote& vote) {
  const auto target = target_of(client, vote);
  if (!target) return target.error();
  const Participant& kicked = **target;
  const Reply reply = expel(
      kicked.id, {.message = name_of(client) + ", the match's host, removed you from the match.",
                  .by_the_host = true});
  if (reply.refusal != Refusal::Accepted) return reply;
  if (ballot_ && ballot_->target == kicked.id) ballot_.reset();
  post(NoticeKind::VotePassed, client, name_of(client) + " kicked " + kicked.name + ".");
  return reply;
}

// Updates our copy of the roster too, since the journal entry is written before the next inbox.
Reply ChatAndVotes::expel(ParticipantId target, const Kick& kick) {
  const Reply reply = room_.expel(target, kick);
  if (reply.refusal != Refusal::Accepted) return reply;
  Participant& kicked = *roster_.find(target);
  if (ballot_ && kicked.connected) ballot_->votes.erase(kicked.seat);
  kicked.unseat(Participant::Status::kicked);
  roster_.admission.bans = room_.roster().admission.bans;
  roster_changed_ = true;
  return reply;
}

void ChatAndVotes::carry_out(const Ballot& ballot) {
  switch (ballot.motion) {
    case Motion::Pause:
      paused_since_ = now_;
      break;
    case Motion::Resume:
      paused_since_.reset();
      break;
    case Motion::Kick:
      expel(ballot.target, {.message = "The other players voted you out of the match."});
      break;
  }
}

void ChatAndVotes::post(NoticeKind kind, const ClientRef& client, std::string text,
                        std::optional<Vec3> at) {
  notices_.push_back(make_notice({kind, client.seat, name_of(client), std::move(text), at}));
}

const std::string& ChatAndVotes::name_of(const ClientRef& client) const {
  const Participant* player = roster_.find(client.participant);
  return player != nullptr ? player->name : client.name;
}

}  // namespace redoubt::match
