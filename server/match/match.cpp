#include "server/match/match.hpp"

#include <utility>

#include "server/match/broadcast_welcome.hpp"
#include "server/match/messages.hpp"

namespace redoubt::match {
namespace {

// A client may repeat its numbers, and a seat may change hands within a tick. So the game gets
// numbers of ours: this one for a Join, and then each order's place in the mail, from 1.
constexpr std::uint32_t kJoinSequence = 0;

}  // namespace

Match::Match(std::shared_ptr<Room> room, const game::Setup& setup)
    : room_(std::move(room)),
      broadcaster_(*setup.level, *setup.rules),
      game_(setup, &broadcaster_) {
  report(false);
}

Need Match::review(Clock::time_point now) {
  const game::Progress& progress = game_.state().progress;
  const bool occupied = room_->is_occupied();
  if (occupied || !last_occupied_) last_occupied_ = now;
  if (progress.over() && !ended_) ended_ = now;
  const Clock::duration empty_for = now - *last_occupied_;

  if (ended_ && now - *ended_ >= kEndedLifetime) room_->close("The match is over.");
  if (room_->is_closed()) return Need::removal;
  if (empty_for >= kEmptyLifetime && room_->close_if_empty()) return Need::removal;
  if (occupied) return Need::tick;

  // A steady load runs from the start, with nobody there.
  const bool under_way = progress.phase == game::Phase::running || game_.setup().load;
  if (under_way && (!visited_ || empty_for < kPauseAfter)) return Need::tick;
  if (under_way) report(true);
  return Need::rest;
}

const engine::TickTiming& Match::tick(const engine::Schedule& schedule) {
  const Mail mail = room_->collect();
  for (const Mail::Arrival& arrival : mail.arrivals) admit(arrival);
  for (const auto& [id, view] : mail.views) broadcaster_.set_view(attendees_.at(id).viewer, view);
  queue_commands(mail);
  for (const VisitorId id : mail.departures) see_out(id);
  if (mail.roster) {
    const SharedMessage roster = make_roster(*mail.roster);
    for (const auto& [id, attendee] : attendees_) attendee.link->send(roster);
  }

  const engine::TickTiming& timing = game_.tick(commands_, schedule);
  report(false);
  answer(mail);
  return timing;
}

void Match::admit(const Mail::Arrival& arrival) {
  const std::string& id = room_->plan().id;
  const std::string invite_url = arrival.visitor.site_url + "?match=" + id;
  const game::Setup& setup = game_.setup();
  const Result<SharedMessage> welcome =
      make_welcome(*setup.level, *setup.rules, {id, arrival.seat, invite_url, setup.difficulty});
  Link& link = *arrival.visitor.link;
  if (welcome) {
    link.send(*welcome);
  } else {
    link.dismiss(wire::Farewell::MatchClosed, welcome.error().message());
  }
  attendees_[arrival.id] = {arrival.visitor.link, arrival.seat, broadcaster_.add_viewer(link)};
  visited_ = true;
}

void Match::see_out(VisitorId id) {
  broadcaster_.remove_viewer(attendees_.at(id).viewer);
  attendees_.erase(id);
}

void Match::queue_commands(const Mail& mail) {
  commands_.clear();
  for (const Mail::Arrival& arrival : mail.arrivals) {
    if (arrival.seat != kNoPlayer) commands_.push_back({arrival.seat, kJoinSequence, game::Join{}});
  }
  std::uint32_t place = 0;
  for (const Mail::Order& order : mail.orders) {
    commands_.push_back({attendees_.at(order.from).seat, ++place, order.action});
  }
}

void Match::answer(const Mail& mail) {
  for (game::Verdict verdict : game_.verdicts()) {
    if (verdict.sequence == kJoinSequence) continue;
    const Mail::Order& order = mail.orders.at(verdict.sequence - 1);
    const auto attendee = attendees_.find(order.from);
    if (attendee == attendees_.end()) continue;
    verdict.sequence = order.sequence;
    attendee->second.link->send(make_answer(verdict, game_.state().progress.tick));
  }
}

void Match::report(bool paused) {
  const game::Progress& progress = game_.state().progress;
  Stage stage = paused ? Stage::paused : Stage::running;
  if (progress.phase == game::Phase::preparing && !game_.setup().load) stage = Stage::lobby;
  if (progress.over()) stage = Stage::ended;
  room_->report({stage, progress.tick, game_.census(), progress.wave});
}

}  // namespace redoubt::match
