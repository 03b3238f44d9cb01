#include "server/admin/service.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/admin/handlers.hpp"
#include "server/admin/live_trace.hpp"
#include "server/admin/records.hpp"
#include "server/admin/token.hpp"
#include "server/net/routes.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::admin {
namespace {

using net::error_response;
using net::Status;

constexpr std::string_view kRoot = "/admin";
constexpr std::int64_t kDefaultRows = 50;
constexpr std::int64_t kDefaultTraceTicks = 90;

net::Response json_response(const Json& json) {
  return {Status::ok, "application/json",
          json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'};
}

net::Response deed_response(const std::string& summary, bool saved) {
  return json_response({{"summary", summary}, {"saved", saved}});
}

// The page's files are the same on every server, so they alone need no token.
std::optional<net::Response> page_file(EmbeddedFiles page, const net::Request& request) {
  const std::string name = request.path.size() <= kRoot.size() + 1
                               ? "index.html"
                               : request.path.substr(kRoot.size() + 1);
  const std::optional<std::string_view> file = find_embedded(page, name);
  if (!file || request.method != "GET") return std::nullopt;
  std::string body(*file);
  // The page's links are relative, so that a proxy may serve it under any path. Without the final
  // slash, a browser resolves them from the folder above.
  if (request.path == kRoot) boost::algorithm::replace_all(body, "=\"./", "=\"admin/");
  return net::Response{Status::ok, std::string(net::content_type_of(name)), std::move(body)};
}

net::Response wrong_method(const Command& command) {
  net::Response response =
      error_response({Status::method_not_allowed, "method_not_allowed",
                      fmt::format("{} takes {}", command.path(), command.method())});
  response.allow = command.method();
  return response;
}

using Rooms = std::vector<std::shared_ptr<match::Room>>;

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

}  // namespace

// Handles one request that has passed every check.
class AdminService::RequestHandler {
 public:
  AdminService& service;
  Context context;
  const std::function<void()>& begin_drain;
  const Command& command;
  const Arguments& given;
  const net::Request& request;
  const net::Respond& respond;

  void serve() {
    static const std::map<std::string_view, void (RequestHandler::*)()> kHandlers{
        {"status", &RequestHandler::show<show_status>},
        {"matches", &RequestHandler::show<list_matches>},
        {"players", &RequestHandler::show<list_players>},
        {"bans", &RequestHandler::show<list_bans>},
        {"results", &RequestHandler::look_up<read_results>},
        {"audit", &RequestHandler::look_up<read_audit_log>},
        {"kick", &RequestHandler::act<kick>},
        {"ban", &RequestHandler::act<ban>},
        {"unban", &RequestHandler::act<unban>},
        {"undo", &RequestHandler::act<undo>},
        {"end", &RequestHandler::act<end_match>},
        {"announce", &RequestHandler::act<announce>},
        {"trace", &RequestHandler::trace},
        {"drain", &RequestHandler::drain},
    };
    (this->*kHandlers.at(command.name))();
  }

 private:
  template <auto View>
  void show() {
    const Answer<Json> shown = View(context, given);
    respond(shown ? json_response(*shown) : error_response(shown.error()));
  }

  template <auto Read>
  void look_up() {
    const Page page{given.integer("limit", kDefaultRows),
                    given.integer("before", std::numeric_limits<std::int64_t>::max())};
    service.database_.read([page, name = command.name, reply = respond](Sqlite& sqlite) {
      const Result<Json> rows = Read(sqlite, page);
      reply(rows ? json_response({{name, *rows}})
                 : error_response({Status::internal_error, "database", rows.error().message()}));
    });
  }

  // The action takes effect at once. The answer waits for the disk, to say whether it is saved.
  template <auto Action>
  void act() {
    const Answer<ActionResult> action_result = Action(context, given);
    if (!action_result) {
      respond(error_response(action_result.error()));
      return;
    }
    audit(*action_result);
    // Wait for the database last, since ending a match writes its result there.
    const auto answer = [&database = service.database_, summary = action_result->summary,
                         reply = respond](bool matches_saved) {
      database.read([&database, summary, reply, matches_saved](Sqlite& /*sqlite*/) {
        const bool records_saved = database.is_on_disk() && database.unsaved_changes() == 0;
        reply(deed_response(summary, matches_saved && records_saved));
      });
    };
    when_all_saved(service.database_.is_on_disk() ? action_result->rooms : Rooms{}, answer);
  }

  void trace() {
    const auto room = room_named(context, given);
    if (!room) {
      respond(error_response(room.error()));
      return;
    }
    const std::int64_t wanted = given.integer("ticks", kDefaultTraceTicks);
    audit(
        {fmt::format("Asked for a trace of {} ticks of match {}.", wanted, (*room)->config().id)});
    (*room)->trace(wanted, [weak = std::weak_ptr(service.trace_writer_),
                            reply = respond](auto timings) {
      const std::shared_ptr<platform::WorkerThread> writer = weak.lock();
      if (!writer) return;
      writer->post([ticks = std::move(timings), reply] {
        reply(ticks.empty() ? error_response({Status::conflict, "not_ticking",
                                              "that match is paused, empty or over"})
                            : net::Response{Status::ok, "application/json", to_live_trace(ticks)});
      });
    });
  }

  // With no match to wait for, the server soon stops, so the answer cannot wait for the disk.
  void drain() {
    const ActionResult action_result{context.lobby.is_draining()
                                         ? "The server was draining already."
                                         : "The server is draining."};
    audit(action_result);
    respond(json_response({{"summary", action_result.summary}}));
    if (!context.lobby.is_draining()) begin_drain();
  }

  void audit(ActionResult action_result) {
    const std::string match = given.has("match") ? given.text("match") : "";
    log::info(log::MatchId{match}, "admin {}: {}", request.peer.address,
              printable(action_result.summary));
    action_result.change.push_back(add_audit_entry(
        {context.now, request.peer.address, std::string(command.name), action_result.summary}));
    service.database_.write(std::move(action_result.change));
  }
};

Result<std::unique_ptr<AdminService>> AdminService::open(AdminOptions options) {
  const bool has_folder = !options.data_dir.empty();
  std::error_code ignored;  // the next write there reports any failure
  if (has_folder) std::filesystem::create_directories(options.data_dir, ignored);
  Result<Sqlite> sqlite = open_database(options.data_dir);
  if (!sqlite) return fail(sqlite.error());
  Result<BanList> bans = BanList::load(*sqlite);
  if (!bans) return fail(bans.error());
  if (has_folder && !options.token) {
    const auto token = token_of_folder(options.data_dir);
    if (!token) return fail(token.error());
    options.token = *token;
  }
  return std::make_unique<AdminService>(std::move(options), std::move(*sqlite), std::move(*bans));
}

AdminService::AdminService(AdminOptions options, Sqlite sqlite, BanList bans)
    : options_(std::move(options)), bans_(std::move(bans)), database_(std::move(sqlite)) {}

void AdminService::record(const match::Outcome& outcome) {
  database_.write(add_result(outcome, options_.now()));
}

std::optional<std::string> AdminService::banned(const std::string& network,
                                                const std::string& account) {
  const Ban* found = bans_.find(network, account, options_.now());
  return found != nullptr ? std::optional(found->explanation()) : std::nullopt;
}

net::MoreRoutes AdminService::routes(host::Lobby& lobby, std::function<void()> drain) {
  return [this, &lobby, drain = std::move(drain)](const net::Request& request,
                                                  const net::Respond& respond) {
    if (request.path != kRoot && !request.path.starts_with(std::string(kRoot) + '/')) return false;
    const std::span<const Command> commands = all_commands();
    const auto command = std::ranges::find(commands, request.path, &Command::path);
    if (const auto foreign = check_site(request)) {
      respond(error_response(*foreign));
    } else if (auto file = page_file(options_.page, request)) {
      respond(std::move(*file));
    } else if (const auto stranger = check_token(request, options_.token)) {
      respond(error_response(*stranger));
    } else if (command == commands.end()) {
      respond(
          error_response({Status::not_found, "not_found", "there is nothing at " + request.path}));
    } else if (request.method != command->method()) {
      respond(wrong_method(*command));
    } else if (const Result<Arguments> given = read_arguments(*command, request); !given) {
      respond(error_response({Status::bad_request, "bad_argument", given.error().message()}));
    } else {
      const Context context{lobby, bans_, database_, options_.now(), options_.takes_tickets};
      RequestHandler{*this, context, drain, *command, *given, request, respond}.serve();
    }
    return true;
  };
}

net::MoreRoutes AdminService::link_routes(host::Lobby& lobby) {
  return [this, own = routes(lobby, [] {})](net::Request request, const net::Respond& respond) {
    request.host = "localhost";
    request.authorization = "Bearer " + options_.token.value_or("");
    return own(request, respond);
  };
}

}  // namespace redoubt::admin
