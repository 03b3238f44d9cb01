#include "server/admin/request_handler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/admin/cluster_requests.hpp"
#include "server/admin/daily_records.hpp"
#include "server/admin/live_trace.hpp"
#include "server/admin/responses.hpp"
#include "server/net/routes.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::admin {
namespace {

constexpr std::int64_t kDefaultTraceTicks = 90;

// An action waits up to 5 s for its match's journal, and then for the records.
std::chrono::seconds owner_timeout(const Command& command) {
  if (command.name == "trace") return std::chrono::seconds(110);
  return std::chrono::seconds(command.is_action ? 15 : 4);
}

void when_all_saved(const Rooms& rooms, const match::Room::Saved& done) {
  struct Progress {
    std::atomic<std::size_t> waiting;
    std::atomic<bool> saved = true;
  };
  const auto progress = std::make_shared<Progress>();
  progress->waiting = rooms.size() + 1;
  const auto count = [progress, done](bool saved) {
    if (!saved) progress->saved = false;
    if (--progress->waiting == 0) done(progress->saved);
  };
  for (const std::shared_ptr<match::Room>& room : rooms) room->when_saved(count);
  count(true);
}

// The action has taken effect. Its answer waits, to say whether it is saved. The records come last,
// since ending a match writes its result there.
void respond_when_saved(Database& database, const ActionResult& action_result,
                        const net::Respond& respond) {
  const auto answer = [&database, summary = action_result.summary, respond](bool matches_saved) {
    database.use([&database, summary, respond, matches_saved](sql::Database& /*store*/) {
      const bool records_saved = database.is_durable() && database.unsaved_changes() == 0;
      respond(json_response({{"summary", summary}, {"saved", matches_saved && records_saved}}));
    });
  };
  when_all_saved(database.is_durable() ? action_result.rooms : Rooms{}, answer);
}

}  // namespace

void AdminService::RequestHandler::serve() const {
  static const std::map<std::string_view, View> kMergedViews{{"status", show_status},
                                                             {"matches", list_matches},
                                                             {"players", list_players},
                                                             {"content", list_content}};
  if (!is_in_cluster()) return serve_here();
  if (given.has("match")) {
    route_to_owner(*service.peers_, given.text("match"), request, owner_timeout(command), respond,
                   [*this] { serve_here(); });
  } else if (const auto view = kMergedViews.find(command.name); view != kMergedViews.end()) {
    show_merged(view->second);
  } else if (command.name == "announce") {
    announce_everywhere();
  } else {
    serve_here();
  }
}

void AdminService::RequestHandler::serve_here() const {
  using Self = const RequestHandler&;
  static const std::map<std::string_view, void (*)(Self)> kHandlers{
      {"status", [](Self self) { self.show(show_status); }},
      {"servers", [](Self self) { self.show(list_servers); }},
      {"matches", [](Self self) { self.show(list_matches); }},
      {"players", [](Self self) { self.show(list_players); }},
      {"content", [](Self self) { self.show(list_content); }},
      {"bans", [](Self self) { self.with_latest_bans([](Self same) { same.show(list_bans); }); }},
      {"results", [](Self self) { self.look_up(read_results); }},
      {"audit", [](Self self) { self.look_up(read_audit_log); }},
      {"kick", [](Self self) { self.act(kick); }},
      {"ban", [](Self self) { self.add_ban(); }},
      {"unban", [](Self self) { self.with_latest_bans([](Self same) { same.act(unban); }); }},
      {"undo", [](Self self) { self.act(undo); }},
      {"end", [](Self self) { self.act(end_match); }},
      {"announce", [](Self self) { self.act(announce); }},
      {"unrank", [](Self self) { self.unrank(); }},
      {"trace", [](Self self) { self.trace(); }},
      {"drain", [](Self self) { self.drain(); }},
  };
  // The database has named this server as the owner, so it is still loading or has just let go.
  if (is_in_cluster() && given.has("match") && !lobby.find(lower_case(given.text("match")))) {
    respond(between_owners(given.text("match")));
  } else {
    kHandlers.at(command.name)(*this);
  }
}

Context AdminService::RequestHandler::context() const {
  return {.lobby = lobby,
          .bans = service.bans_,
          .database = service.database_,
          .now = service.options_.now(),
          .takes_tickets = service.options_.takes_tickets,
          .peers = service.peers_};
}

void AdminService::RequestHandler::show(View view) const {
  Context here = context();
  const Answer<Json> shown = view(here, given);
  respond(shown ? json_response(*shown) : net::error_response(shown.error()));
}

void AdminService::RequestHandler::show_merged(View view) const {
  ask_other_servers(*service.peers_, request, [*this, view](std::vector<ServerAnswer> others) {
    Context here = context();
    // With no match named, these views cannot fail.
    service.formatter_->post(
        [name = command.name, id = service.peers_->own_id(), own = view(here, given).value(),
         others = std::move(others),
         reply = respond] { reply(json_response(merge_views(name, id, own, others))); });
  });
}

void AdminService::RequestHandler::look_up(ReadPage read) const {
  respond_with_page(service.database_, read, command, given, respond);
}

void AdminService::RequestHandler::act(Action action, std::int64_t ban_id) const {
  Context here = context();
  here.ban_id = ban_id;
  const Answer<ActionResult> action_result = action(here, given);
  if (!action_result) return respond(net::error_response(action_result.error()));
  // The server that was asked to announce in every match audits that, once.
  if (is_in_cluster() && command.name == "announce" && !given.has("match")) {
    return respond(json_response({{"summary", action_result->summary}}));
  }
  audit(*action_result);
  respond_when_saved(service.database_, *action_result, respond);
}

void AdminService::RequestHandler::add_ban() const {
  if (!is_in_cluster()) return act(ban);
  service.ban_sync_->reserve_id([*this](const Result<std::int64_t>& id) {
    id ? act(ban, *id) : respond(store_failure(service.database_, id.error()));
  });
}

void AdminService::RequestHandler::with_latest_bans(
    const std::function<void(const RequestHandler& same)>& step) const {
  if (!is_in_cluster()) return step(*this);
  service.ban_sync_->refresh([*this, step] { step(*this); });
}

void AdminService::RequestHandler::announce_everywhere() const {
  Context here = context();
  const ActionResult announced = announce(here, given).value();
  ask_other_servers(
      *service.peers_, request, [*this, announced](const std::vector<ServerAnswer>& others) {
        std::vector<std::string> silent;
        for (const ServerAnswer& other : others) {
          if (other.body.empty()) silent.push_back(other.server);
        }
        ActionResult action_result = announced;
        if (!silent.empty()) {
          action_result.summary += fmt::format(" No answer from: {}.", fmt::join(silent, ", "));
        }
        audit(action_result);
        respond_when_saved(service.database_, action_result, respond);
      });
}

// It goes on on the database's thread.
void AdminService::RequestHandler::unrank() const {
  service.database_.use([*this](sql::Database& store) {
    const std::string id = lower_case(given.text("entry"));
    const Result<std::optional<DailyEntry>> found = read_daily_entry(store, id);
    if (!found) return respond(store_failure(service.database_, found.error()));
    const std::optional<DailyEntry>& entry = *found;
    if (!entry) {
      return respond(net::error_response(
          {net::Status::not_found, "no_such_entry", "no leaderboard has a match " + quote(id)}));
    }
    const ActionResult action_result{
        fmt::format("Took match {} of {:?} off the leaderboards of {}.", id,
                    fmt::join(entry->names, ", "), iso_date(entry->day)),
        {remove_daily_entry(id)}};
    audit(action_result);
    respond_when_saved(service.database_, action_result, respond);
  });
}

void AdminService::RequestHandler::trace() const {
  Context here = context();
  const auto room = room_named(here, given);
  if (!room) return respond(net::error_response(room.error()));
  const std::int64_t wanted = given.integer("ticks", kDefaultTraceTicks);
  audit({fmt::format("Asked for a trace of {} ticks of match {}.", wanted, (*room)->config().id)});
  (*room)->trace(wanted, [weak = std::weak_ptr(service.formatter_), reply = respond](auto timings) {
    const std::shared_ptr<platform::WorkerThread> formatter = weak.lock();
    if (!formatter) return;
    formatter->post([ticks = std::move(timings), reply] {
      reply(ticks.empty()
                ? net::error_response(
                      {net::Status::conflict, "not_ticking", "that match is paused, empty or over"})
                : net::Response{net::Status::ok, "application/json", to_live_trace(ticks)});
    });
  });
}

// With no match to wait for, the server soon stops, so the answer cannot wait for the disk.
void AdminService::RequestHandler::drain() const {
  const std::string server = is_in_cluster() ? "Server " + service.peers_->own_id() : "The server";
  const ActionResult action_result{
      server + (lobby.is_draining() ? " was draining already." : " is draining.")};
  audit(action_result);
  respond(json_response({{"summary", action_result.summary}}));
  if (!lobby.is_draining()) begin_drain();
}

void AdminService::RequestHandler::audit(ActionResult action_result) const {
  const std::string match = given.text("match");
  log::info(log::MatchId{match}, "admin {}: {}", request.peer.address,
            printable(action_result.summary));
  action_result.change.push_back(
      add_audit_entry({service.options_.now(), request.peer.address, std::string(command.name),
                       action_result.summary}));
  service.database_.write(std::move(action_result.change));
}

}  // namespace redoubt::admin
