#include "server/match/match.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "server/match/broadcast_welcome.hpp"
#include "server/match/messages.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::match {
namespace {

// A client may repeat its numbers, and a seat may change hands within a tick. So the game gets
// numbers of ours: this one for what nobody ordered, and then each order's place in the mail,
// from 1.
constexpr std::uint32_t kUnordered = 0;

constexpr std::uint64_t kBeatsPerSurvey = kTicksPerSecond / 3;
constexpr std::uint64_t kBeatsPerDiagnostics = kTicksPerSecond / 2;

// A steady load has no waves for snapshots to announce.
game::Rules rules_in_force(const game::Setup& setup) {
  game::Rules rules = *setup.rules;
  if (setup.load) {
    rules.goal = game::Goal::survive;
    rules.waves.clear();
  }
  return rules;
}

}  // namespace

Match::Match(std::shared_ptr<Room> room, const game::Setup& setup, SendErrand send_errand)
    : room_(std::move(room)),
      broadcaster_(*setup.level, rules_in_force(setup)),
      game_(setup, &broadcaster_),
      council_(*room_, setup.level->terrain->size_m),
      surveys_(std::make_shared<SurveyDesk>(setup, std::move(send_errand))) {
  report(false);
}

Need Match::review(Clock::time_point now) {
  now_ = now;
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

const engine::TickTiming* Match::tick(const engine::Schedule& schedule) {
  const Mail mail = room_->collect();
  const game::State& state = game_.state();
  council_.convene(mail.roster, state.progress.phase, now_);
  for (const Mail::Arrival& arrival : mail.arrivals) admit(arrival);
  for (const auto& [id, view] : mail.views) {
    Attendee& attendee = attendees_.at(id);
    attendee.view = view;
    broadcaster_.set_view(attendee.viewer, view);
  }
  for (const auto& [id, on] : mail.inspections) attendees_.at(id).inspects = on;
  // A leaver's vote goes before a successor's is cast in the same seat.
  for (const VisitorId id : mail.departures) see_out(id);
  hear_orders(mail);
  council_.adjourn();
  tell_news();

  // A pause begins on a snapshot, so that everyone sees the match just as it stands.
  const bool held = council_.paused() && state.progress.tick % replication::kTicksPerSnapshot == 0;
  const engine::TickTiming* timing = held ? nullptr : &play(mail, schedule);
  if (held) broadcaster_.hold(state);
  report(held);
  answer(mail);
  tell_news();
  ask_surveys(mail);
  for (const VisitorId id : mail.departures) attendees_.erase(id);
  send_extras();
  ++beats_;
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
  const std::string& name = arrival.visitor.name;
  attendees_[arrival.id] = {{arrival.id, arrival.seat, name.empty() ? "Spectator" : name},
                            arrival.visitor.link,
                            broadcaster_.add_viewer(link),
                            {{}, setup.level->terrain->size_m}};
  visited_ = true;

  // Joins wait out a pause, and each seat needs only one.
  const bool joining = std::ranges::count(commands_, arrival.seat, &game::Command::player) > 0;
  if (arrival.seat != kNoPlayer && !joining) {
    commands_.push_back({arrival.seat, kUnordered, game::Join{}});
  }
}

// They stay among the attendees until the end of the beat, since their last moves still count.
void Match::see_out(VisitorId id) {
  Attendee& attendee = attendees_.at(id);
  broadcaster_.remove_viewer(attendee.viewer);
  council_.see_out(attendee);
  attendee.link = nullptr;
}

// Moves are left for play(), which replaces their replies unless the match is paused.
void Match::hear_orders(const Mail& mail) {
  replies_.clear();
  for (const Mail::Order& order : mail.orders) {
    const Attendee& attendee = attendees_.at(order.from);
    const auto hear = [&]<class Kind>(const Kind& action) -> Reply {
      if constexpr (std::is_same_v<Kind, Move>) {
        return {wire::Refusal::NotNow, "The match is paused."};
      } else {
        const bool counts = attendee.link || std::is_same_v<Kind, Chat>;
        return counts ? council_.hear(attendee, action) : Reply{};
      }
    };
    replies_.push_back(std::visit(hear, order.action));
  }
}

const engine::TickTiming& Match::play(const Mail& mail, const engine::Schedule& schedule) {
  if (const std::optional<PlayerId> starter = council_.starter()) {
    commands_.push_back({*starter, kUnordered, game::Start{}});
  }
  std::uint32_t place = 0;
  for (const Mail::Order& order : mail.orders) {
    ++place;
    if (const Move* move = std::get_if<Move>(&order.action)) {
      commands_.push_back({attendees_.at(order.from).seat, place, *move});
    }
  }

  const engine::TickTiming& timing = game_.tick(commands_, schedule);
  commands_.clear();
  diagnostics_.record(timing);
  for (const game::Verdict& verdict : game_.verdicts()) {
    if (verdict.sequence == kUnordered) continue;
    const Mail::Order& order = mail.orders.at(verdict.sequence - 1);
    replies_[verdict.sequence - 1] = reply_of(verdict.refusal, verdict.structure);
    if (verdict.refusal != game::Refusal::none) continue;
    council_.announce(attendees_.at(order.from), std::get<Move>(order.action));
  }
  return timing;
}

void Match::answer(const Mail& mail) {
  for (std::size_t i = 0; i < mail.orders.size(); ++i) {
    const Mail::Order& order = mail.orders[i];
    if (const std::shared_ptr<Link>& link = attendees_.at(order.from).link) {
      link->send(make_answer(order.sequence, game_.state().progress.tick, replies_[i]));
    }
  }
}

void Match::tell_news() {
  for (const SharedMessage& message : council_.take_news()) {
    for (const auto& [id, attendee] : attendees_) {
      if (attendee.link) attendee.link->send(message);
    }
  }
}

void Match::ask_surveys(const Mail& mail) {
  SurveyDesk::SharedSituation copy;
  const auto situation = [&] {
    if (!copy) copy = std::make_shared<const game::Situation>(game_.state());
    return copy;
  };
  for (const auto& [id, preview] : mail.previews) {
    const Attendee& attendee = attendees_.at(id);
    if (!attendee.link) continue;
    if (attendee.seat == kNoPlayer) {
      attendee.link->send(make_survey(preview.sequence, {game::Refusal::not_a_player}));
    } else {
      surveys_->ask_preview(situation(), attendee.link, attendee.seat, preview);
    }
  }

  const std::vector<game::Structure>& built = game_.state().structures.list;
  const std::pair standing(built.size(), built.empty() ? kNoEntity : built.back().id);
  if (attendees_.empty() || standing == surveyed_ || beats_ < next_survey_beat_) return;
  surveyed_ = standing;
  next_survey_beat_ = beats_ + kBeatsPerSurvey;
  surveys_->ask_routes(situation());
}

// What a congested client can do without for now. Inspectors take turns, to spread the work.
void Match::send_extras() {
  const SharedMessage routes = surveys_->routes();
  for (auto& [id, attendee] : attendees_) {
    if (attendee.routes != routes && !attendee.link->congested()) {
      attendee.routes = routes;
      attendee.link->send(routes);
    }
    const bool due = attendee.inspects && (beats_ + id) % kBeatsPerDiagnostics == 0;
    if (due && !attendee.link->congested()) {
      attendee.link->send(diagnostics_.message(game_.routes().foot.mesh, attendee.view));
    }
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
