#include "server/daily/routes.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "server/admin/responses.hpp"
#include "server/admin/retention.hpp"
#include "server/daily/boards.hpp"
#include "server/net/routes.hpp"
#include "shared/core/url.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::daily {
namespace {

using net::Status;

constexpr std::string_view kTodayPath = "/api/daily";
constexpr std::string_view kBoardsPath = "/api/daily/leaderboards";
// Like other previews, these need no credentials.
constexpr std::string_view kPreviewsPath = "/api/maps/daily/";

net::Response refusal(Status status, const char* code, std::string message) {
  return net::error_response({status, code, std::move(message)});
}

std::string preview_path(const LoadedChallenge& challenge) {
  return fmt::format("{}{}.png", kPreviewsPath, admin::iso_date(challenge.day));
}

}  // namespace

bool DailyRoutes::operator()(const net::Request& request, const net::Respond& respond) {
  const std::string& path = request.path;
  if (path != kTodayPath && path != kBoardsPath && !path.starts_with(kPreviewsPath)) return false;
  if (request.method != "GET") {
    net::Response response =
        refusal(Status::method_not_allowed, "method_not_allowed", path + " takes GET, HEAD");
    response.allow = "GET, HEAD";
    respond(std::move(response));
  } else if (path == kTodayPath) {
    respond(describe_today());
  } else if (path == kBoardsPath) {
    show_boards(request, respond);
  } else {
    show_preview(request, respond);
  }
  return true;
}

net::Response DailyRoutes::describe_today() {
  constexpr std::array kStates{"off", "preparing", "ready", "unavailable"};
  const Today today = challenges_.ask();
  const admin::UnixTime next = (today.day + 1) * admin::kDayS;
  admin::Json json{{"day", admin::iso_date(today.day)},
                   {"state", kStates.at(static_cast<std::size_t>(today.state))},
                   {"next", admin::iso_time(next)},
                   {"seconds_left", std::max<admin::UnixTime>(next - now_(), 0)}};
  if (today.challenge) {
    const host::Challenge& playable = today.challenge->playable;
    json["map"] = playable.name;
    json["description"] = today.challenge->description;
    json["preview"] = preview_path(*today.challenge).substr(1);
    json["rules"] = playable.rules.front().name;
  }
  return admin::json_response(json);
}

// It waits, since behind a load balancer another server may have described the challenge.
void DailyRoutes::show_preview(const net::Request& request, const net::Respond& respond) {
  challenges_.when_ready([path = request.path, respond](const auto& today) {
    if (!today && today.error().status == Status::unavailable) {
      respond(net::error_response(today.error()));
    } else if (!today || path != preview_path(*today->challenge)) {
      respond(refusal(Status::not_found, "not_found", "there is nothing at " + path));
    } else {
      respond({.content_type = "image/png",
               .shared = {today->challenge->preview_png, today->challenge}});
    }
  });
}

void DailyRoutes::show_boards(const net::Request& request, const net::Respond& respond) {
  const Result<QueryParameters> parameters = parse_query(request.query);
  if (!parameters) {
    return respond(refusal(Status::bad_request, "bad_field", parameters.error().message()));
  }
  const admin::Day today = admin::day_of(now_());
  const admin::Day oldest = admin::monday_of(today - admin::kDailyLifetimeDays);
  const std::optional<std::string> date = find_parameter(*parameters, "day");
  const admin::Day day = date ? admin::parse_date(*date).value_or(today + 1) : today;
  if (day < oldest || day > today) {
    return respond(refusal(Status::bad_request, "bad_field",
                           fmt::format("day must be a date from {} to {}", admin::iso_date(oldest),
                                       admin::iso_date(today))));
  }
  if (!queue_.add(request.peer.network, [this, day] { return boards_of(day); }, respond)) {
    respond(refusal(Status::unavailable, "busy", "too many wait for a board; try again shortly"));
  }
}

net::Response DailyRoutes::boards_of(admin::Day day) {
  if (now_() == cached_at_ && cache_.contains(day)) return cache_.at(day);
  const Result<admin::Json> boards = read_boards(database_, replays_, day);
  // The cause names the database, so only the log has it.
  if (!boards) log::warn("cannot read the leaderboards: {}", boards.error().message());
  if (const admin::UnixTime now = now_(); std::exchange(cached_at_, now) != now) cache_.clear();
  return cache_[day] = boards ? admin::json_response(*boards)
                              : refusal(Status::unavailable, "busy",
                                        "the leaderboards cannot be read just now");
}

}  // namespace redoubt::daily
