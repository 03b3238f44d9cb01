#include "server/match/council.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace redoubt::match {
namespace {

using wire::Motion;
using wire::NoticeKind;
using wire::Refusal;

bool is_over(game::Phase phase) { return phase == game::Phase::won || phase == game::Phase::lost; }

Reply not_a_player() { return reply_of(game::Refusal::not_a_player); }

}  // namespace

void Council::convene(const std::optional<Roster>& new_roster, game::Phase phase,
                      Clock::time_point now) {
  phase_ = phase;
  now_ = now;
  if (std::exchange(pause_is_due_, false)) paused_since_ = now;
  if (new_roster) {
    roster_ = *new_roster;
    roster_changed_ = true;
  }
  if (now - second_began_ >= std::chrono::seconds(1)) {
    second_began_ = now;
    spectator_lines_ = 0;
  }
}

Reply Council::hear(const Speaker& speaker, const Ready& ready) {
  if (speaker.seat == kNoPlayer) return not_a_player();
  if (phase_ != game::Phase::preparing) return reply_of(game::Refusal::already_started);
  room_.set_ready(speaker.id, ready.ready);
  return {};
}

Reply Council::hear(const Speaker& speaker, const Profile& profile) {
  if (speaker.seat == kNoPlayer) return not_a_player();
  if (ballot_ && ballot_->target == speaker.seat) {
    return {Refusal::VoteUnderWay, "Wait until the vote is over."};
  }
  if (!room_.set_profile(speaker.id, profile)) return {Refusal::BadText, "That name is taken."};
  // The next mail says so too, but a kick that is moved before then must name the right player.
  if (!profile.name.empty()) roster_.seats[speaker.seat].name = profile.name;
  return {};
}

Reply Council::hear(const Speaker& speaker, const Chat& chat) {
  if (speaker.seat == kNoPlayer && ++spectator_lines_ > kSpectatorLinesPerSecond) {
    return {Refusal::TooFast, "Too many spectators are talking at once. Wait a moment."};
  }
  post(NoticeKind::Chat, speaker, chat.text);
  return {};
}

Reply Council::hear(const Speaker& speaker, const Ping& ping) {
  if (speaker.seat == kNoPlayer) return not_a_player();
  const Vec3 at = ping.at;
  const bool on_the_map = at.x >= 0 && at.x <= map_size_m_.x && at.z >= 0 &&
                          at.z <= map_size_m_.z && std::abs(at.y) <= 2 * terrain::kMaxHeightM;
  if (!on_the_map) return {Refusal::OffTheMap, "That place is off the map."};
  post(NoticeKind::Ping, speaker, name_of(speaker) + " marked a place.", at);
  return {};
}

Reply Council::hear(const Speaker& speaker, const Vote& vote) {
  if (speaker.seat == kNoPlayer) return not_a_player();
  if (!ballot_) {
    if (const Reply opened = open_ballot(speaker, vote); !ballot_) return opened;
  }
  if (!ballot_->is_about(vote)) return {Refusal::VoteUnderWay, "Another vote is under way."};
  ballot_->votes[speaker.seat] = vote.yes;
  roster_changed_ = true;
  return {};
}

// The match itself is opened as the command comes in, since only the I/O thread may use the lobby.
Reply Council::hear(const Speaker& speaker, const Rematch& /*rematch*/) {
  if (speaker.seat == kNoPlayer) return not_a_player();
  if (!is_over(phase_)) return {Refusal::NotNow, "The match is not over yet."};
  if (roster_.rematch_id.empty()) {
    return {Refusal::NotNow, "The server has no room for another match."};
  }
  return {};
}

void Council::see_out(const Speaker& speaker) {
  if (ballot_) ballot_->votes.erase(speaker.seat);
}

void Council::proclaim(const std::string& text) {
  notices_.push_back(make_notice({NoticeKind::Announcement, kNoPlayer, "Host", text}));
}

void Council::adjourn() {
  using enum Ballot::Outcome;
  const Ballot::Outcome outcome = ballot_ ? ballot_->outcome(roster_.seats, now_) : open;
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
  if (paused_since_ && (is_over(phase_) || now_ - *paused_since_ >= kLongestPause)) {
    paused_since_.reset();
    if (ballot_ && ballot_->motion == Motion::Resume) ballot_.reset();
    roster_changed_ = true;
  }
}

void Council::announce(const Speaker& speaker, const Move& move) {
  if (const auto* gift = std::get_if<game::Give>(&move)) {
    post(NoticeKind::Gift, speaker,
         fmt::format("{} gave {} {} credit{}.", name_of(speaker), roster_.seats.at(gift->to).name,
                     gift->credits, gift->credits == 1 ? "" : "s"));
  } else if (std::holds_alternative<game::CallWave>(move)) {
    post(NoticeKind::WaveCalled, speaker, name_of(speaker) + " called the next wave early.");
  }
}

std::vector<SharedMessage> Council::take_news(bool awaits_players) {
  if (std::exchange(awaits_players_, awaits_players) != awaits_players) roster_changed_ = true;
  if (std::exchange(roster_changed_, false)) {
    notices_.insert(notices_.begin(),
                    make_roster(roster_, paused() || awaits_players, ballot_, now_));
  }
  return std::exchange(notices_, {});
}

std::optional<PlayerId> Council::starter() const {
  const std::vector<Seat>& seats = roster_.seats;
  const auto first = std::ranges::find(seats, true, &Seat::connected);
  const bool all_ready =
      std::ranges::all_of(seats, [](const Seat& seat) { return seat.ready || !seat.connected; });
  if (phase_ != game::Phase::preparing || first == seats.end() || !all_ready) return std::nullopt;
  return static_cast<PlayerId>(first - seats.begin());
}

Reply Council::open_ballot(const Speaker& speaker, const Vote& vote) {
  if (!vote.yes) return {Refusal::NotNow, "There is no vote to say no to."};
  Ballot ballot{.motion = vote.motion,
                .mover = speaker.seat,
                .mover_name = name_of(speaker),
                .deadline = now_ + kVoteTime};
  if (vote.motion == Motion::Kick) {
    if (vote.player == speaker.seat || vote.player >= roster_.seats.size() ||
        !roster_.seats[vote.player].connected) {
      return {Refusal::NoSuchPlayer, "No other player is in that seat."};
    }
    ballot.target = vote.player;
    ballot.target_name = roster_.seats[vote.player].name;
  } else if (phase_ != game::Phase::running) {
    return {Refusal::NotNow, "The match is not running."};
  } else if (paused() == (vote.motion == Motion::Pause)) {
    return {Refusal::NotNow,
            paused() ? "The match is paused already." : "The match is not paused."};
  }
  ballot_ = std::move(ballot);
  return {};
}

void Council::carry_out(const Ballot& ballot) {
  switch (ballot.motion) {
    case Motion::Pause:
      paused_since_ = now_;
      break;
    case Motion::Resume:
      paused_since_.reset();
      break;
    case Motion::Kick:
      room_.expel(ballot.target, ballot.target_name);
      break;
  }
}

void Council::post(NoticeKind kind, const Speaker& speaker, std::string text,
                   std::optional<Vec3> at) {
  notices_.push_back(make_notice({kind, speaker.seat, name_of(speaker), std::move(text), at}));
}

// A player may have changed theirs since arriving.
const std::string& Council::name_of(const Speaker& speaker) const {
  return speaker.seat == kNoPlayer ? speaker.name : roster_.seats[speaker.seat].name;
}

}  // namespace redoubt::match
