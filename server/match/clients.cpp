#include "server/match/clients.hpp"

#include "server/stream/welcome.hpp"
#include "server/match/messages.hpp"

namespace redoubt::match {
namespace {

constexpr std::uint64_t kUpdatesPerSurvey = kTicksPerSecond / 2;
constexpr std::uint64_t kUpdatesPerDiagnostics = kTicksPerSecond / 2;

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

Clients::Clients(const defense::Setup& setup, PostJob post_job)
    : setup_(setup),
      broadcaster_(*setup.level, rules_in_force(setup)),
      surveys_(std::make_shared<SurveyDesk>(setup, std::move(post_job))) {}

void Clients::welcome(const Inbox::Arrival& arrival, const std::string& match_id,
                       std::uint32_t last_sequence) {
  const auto& [id, seat, participant, client] = arrival;
  const std::string invite_url = client.site_url + "?match=" + match_id;
  const Result<stream::SplitMessage> welcome = stream::make_split_welcome(
      setup_.level, *setup_.rules,
      {match_id, seat, invite_url, setup_.difficulty, client.token, last_sequence});
  if (welcome) {
    client.link->send_split(*welcome);
  } else {
    client.link->dismiss(wire::Farewell::MatchClosed, welcome.error().message());
  }
  clients_[id] = {{id, seat, participant, client.name.empty() ? "Spectator" : client.name},
                    client.link,
                    broadcaster_.add_viewer(*client.link),
                    {{}, setup_.level->terrain->size_m}};
}

void Clients::follow(const Inbox& inbox) {
  for (const auto& [id, view] : inbox.views) {
    ClientState& client = clients_.at(id);
    client.view = view;
    broadcaster_.set_view(client.viewer, view);
  }
  for (const auto& [id, on] : inbox.inspections) clients_.at(id).inspects = on;
  for (const ClientId id : inbox.departures) {
    ClientState& client = clients_.at(id);
    broadcaster_.remove_viewer(client.viewer);
    client.link = nullptr;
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

stream::SharedMessage Clients::end_update(const Inbox& inbox, const defense::Game& game,
                                 SurveyDesk::SharedBuildState projected) {
  ask_previews(inbox, game.state(), std::move(projected));
  ask_routes(game);
  for (const ClientId id : inbox.departures) clients_.erase(id);
  const stream::SharedMessage before = std::exchange(routes_, surveys_->routes());
  send_extras(game);
  ++updates_;
  return routes_ == before ? nullptr : routes_;
}

void Clients::ask_previews(const Inbox& inbox, const defense::State& state,
                            SurveyDesk::SharedBuildState copy) {
  const auto build_state = [&] {
    if (!copy) copy = std::make_shared<const defense::BuildState>(state);
    return copy;
  };
  for (const auto& [id, preview] : inbox.previews) {
    const ClientState& client = clients_.at(id);
    if (!client.link) continue;
    if (client.seat == kNoPlayer) {
      client.link->send(make_survey(preview.sequence, {defense::Refusal::not_a_player}));
    } else {
      surveys_->ask_preview(build_state(), client.link, client.seat, preview);
    }
  }
}

void Clients::ask_routes(const defense::Game& game) {
  if (clients_.empty() || updates_ < next_survey_update_) return;
  const nav::Routes& walked = game.routes().foot;
  std::pair<std::size_t, EntityId> carved{0, kNoEntity};
  for (const nav::Obstacle& obstacle : walked.obstacles) {
    if (!obstacle.rubble) carved = {carved.first + 1, obstacle.id};
  }
  if (std::exchange(surveyed_, carved) == carved) return;
  next_survey_update_ = updates_ + kUpdatesPerSurvey;
  // Routes are shown as if there were no wrecks. Where there are none, the game's own will do.
  if (carved.first == walked.obstacles.size()) {
    surveys_->ask_routes(walked);
  } else {
    surveys_->ask_routes(std::make_shared<const defense::BuildState>(game.state()));
  }
}

// What a congested client can do without for now. Inspectors take turns, to spread the work.
void Clients::send_extras(const defense::Game& game) {
  for (auto& [id, client] : clients_) {
    if (client.routes != routes_ && !client.link->congested()) {
      client.routes = routes_;
      client.link->send(routes_);
    }
    const bool due = client.inspects && (updates_ + id) % kUpdatesPerDiagnostics == 0;
    if (due && !client.link->congested()) {
      client.link->send(diagnostics_.message(game.routes().foot.mesh, client.view));
    }
  }
}

}  // namespace redoubt::match
