#include "server/match/clients.hpp"

#include "server/stream/welcome.hpp"
#include "server/match/messages.hpp"

namespace redoubt::match {
namespace {

constexpr std::uint64_t kBeatsPerSurvey = kTicksPerSecond / 2;
constexpr std::uint64_t kBeatsPerDiagnostics = kTicksPerSecond / 2;

// A steady load has no waves for snapshots to announce.
defense::Rules rules_in_force(const defense::Setup& setup) {
  defense::Rules rules = *setup.rules;
  if (setup.load) {
    rules.goal = defense::Goal::survive;
    rules.waves.clear();
  }
  return rules;
}

}  // namespace

Audience::Audience(const defense::Setup& setup, SendErrand send_errand)
    : setup_(setup),
      broadcaster_(*setup.level, rules_in_force(setup)),
      surveys_(std::make_shared<SurveyDesk>(setup, std::move(send_errand))) {}

void Audience::welcome(const Mail::Arrival& arrival, const std::string& match_id,
                       std::uint32_t last_sequence) {
  const auto& [id, seat, participant, visitor] = arrival;
  const std::string invite_url = visitor.site_url + "?match=" + match_id;
  const Result<stream::SplitMessage> welcome = stream::make_split_welcome(
      setup_.level, *setup_.rules,
      {match_id, seat, invite_url, setup_.difficulty, visitor.token, last_sequence});
  if (welcome) {
    visitor.link->send_split(*welcome);
  } else {
    visitor.link->dismiss(wire::Farewell::MatchClosed, welcome.error().message());
  }
  attendees_[id] = {{id, seat, participant, visitor.name.empty() ? "Spectator" : visitor.name},
                    visitor.link,
                    broadcaster_.add_viewer(*visitor.link),
                    {{}, setup_.level->terrain->size_m}};
}

void Audience::follow(const Mail& mail) {
  for (const auto& [id, view] : mail.views) {
    Attendee& attendee = attendees_.at(id);
    attendee.view = view;
    broadcaster_.set_view(attendee.viewer, view);
  }
  for (const auto& [id, on] : mail.inspections) attendees_.at(id).inspects = on;
  for (const VisitorId id : mail.departures) {
    Attendee& attendee = attendees_.at(id);
    broadcaster_.remove_viewer(attendee.viewer);
    attendee.link = nullptr;
  }
}

void Audience::tell(const stream::SharedMessage& message) const {
  for (const auto& [id, attendee] : attendees_) {
    if (attendee.link) attendee.link->send(message);
  }
}

void Audience::tell_earlier_announcements(const Mail& mail, Clock::time_point now) const {
  for (const auto& [kind, announcement] : mail.earlier_announcements) {
    if (kind == Announcement::Kind::message && now >= announcement.until) continue;
    const stream::SharedMessage message = make_announcement(announcement, now, /*earlier=*/true);
    for (const Mail::Arrival& arrival : mail.arrivals) {
      if (const auto& link = at(arrival.id).link) link->send(message);
    }
  }
}

stream::SharedMessage Audience::end_beat(const Mail& mail, const defense::Game& game,
                                 SurveyDesk::SharedSituation projected) {
  ask_previews(mail, game.state(), std::move(projected));
  ask_routes(game);
  for (const VisitorId id : mail.departures) attendees_.erase(id);
  const stream::SharedMessage before = std::exchange(routes_, surveys_->routes());
  send_extras(game);
  ++beats_;
  return routes_ == before ? nullptr : routes_;
}

void Audience::ask_previews(const Mail& mail, const defense::State& state,
                            SurveyDesk::SharedSituation copy) {
  const auto situation = [&] {
    if (!copy) copy = std::make_shared<const defense::Situation>(state);
    return copy;
  };
  for (const auto& [id, preview] : mail.previews) {
    const Attendee& attendee = attendees_.at(id);
    if (!attendee.link) continue;
    if (attendee.seat == kNoPlayer) {
      attendee.link->send(make_survey(preview.sequence, {defense::Refusal::not_a_player}));
    } else {
      surveys_->ask_preview(situation(), attendee.link, attendee.seat, preview);
    }
  }
}

void Audience::ask_routes(const defense::Game& game) {
  if (attendees_.empty() || beats_ < next_survey_beat_) return;
  const nav::Routes& walked = game.routes().foot;
  std::pair<std::size_t, EntityId> carved{0, kNoEntity};
  for (const nav::Obstacle& obstacle : walked.obstacles) {
    if (!obstacle.rubble) carved = {carved.first + 1, obstacle.id};
  }
  if (std::exchange(surveyed_, carved) == carved) return;
  next_survey_beat_ = beats_ + kBeatsPerSurvey;
  // Routes are shown as if there were no wrecks. Where there are none, the game's own will do.
  if (carved.first == walked.obstacles.size()) {
    surveys_->ask_routes(walked);
  } else {
    surveys_->ask_routes(std::make_shared<const defense::Situation>(game.state()));
  }
}

// What a congested client can do without for now. Inspectors take turns, to spread the work.
void Audience::send_extras(const defense::Game& game) {
  for (auto& [id, attendee] : attendees_) {
    if (attendee.routes != routes_ && !attendee.link->congested()) {
      attendee.routes = routes_;
      attendee.link->send(routes_);
    }
    const bool due = attendee.inspects && (beats_ + id) % kBeatsPerDiagnostics == 0;
    if (due && !attendee.link->congested()) {
      attendee.link->send(diagnostics_.message(game.routes().foot.mesh, attendee.view));
    }
  }
}

}  // namespace redoubt::match
