#include "server/replay/routes.hpp"

#include <fmt/format.h>

#include <utility>

#include "server/net/routes.hpp"
#include "server/replay/json.hpp"
#include "shared/core/text.hpp"

namespace redoubt::replay {
namespace {

using net::Response;
using net::Status;

constexpr std::string_view kRoot = "/api/replays";
constexpr std::string_view kReels = "/reels/";

Response json_response(const nlohmann::ordered_json& json) {
  return {Status::ok, "application/json", replay_json_text(json)};
}

Response busy() {
  return net::error_response(
      {Status::unavailable, "busy", "too many replays are being read; try again shortly"});
}

Response not_found(std::string message) {
  return net::error_response({Status::not_found, "not_found", std::move(message)});
}

Response or_damaged(Result<Response> response) {
  if (response) return std::move(*response);
  return net::error_response({Status::internal_error, "bad_replay", response.error().message()});
}

}  // namespace

ReplayRoutes::ReplayRoutes(const std::filesystem::path& folder, replay::IsRecording is_recording,
                           std::chrono::seconds list_lifetime)
    : is_recording_(std::move(is_recording)), list_lifetime_(list_lifetime) {
  if (!folder.empty()) library_.emplace(folder);
}

bool ReplayRoutes::operator()(const net::Request& request, const net::Respond& respond) {
  if (!request.path.starts_with(kRoot)) return false;
  std::string path = request.path.substr(kRoot.size());
  if (!path.empty() && !path.starts_with('/')) return false;

  if (request.method != "GET") {
    Response refusal = net::error_response(
        {Status::method_not_allowed, "method_not_allowed", request.path + " takes GET, HEAD"});
    refusal.allow = "GET, HEAD";
    respond(std::move(refusal));
  } else {
    const std::string& network = request.peer.network;
    const auto work = [this, path = std::move(path), network] { return answer(path, network); };
    if (!queue_.add(network, work, respond)) respond(busy());
  }
  return true;
}

Response ReplayRoutes::list() {
  if (std::chrono::steady_clock::now() < list_expires_) return list_;
  auto replays = nlohmann::ordered_json::array();
  if (library_) {
    for (const auto& [origin, summary] : library_->list()) {
      replays.push_back(replay_json(origin, summary, is_recording_(origin.match_id)));
    }
  }
  list_ = json_response({{"replays", std::move(replays)}});
  list_expires_ = std::chrono::steady_clock::now() + list_lifetime_;
  return list_;
}

Response ReplayRoutes::bytes_response(Result<store::Bytes> bytes, const std::string& network) {
  if (!bytes) return or_damaged(fail(bytes.error()));
  std::optional<net::SharedBody> body = unread_.hold(network, std::move(*bytes));
  if (!body) return busy();
  return {.content_type = "application/octet-stream", .shared = std::move(*body)};
}

Response ReplayRoutes::answer(std::string_view path, const std::string& network) {
  if (path.empty()) return list();
  const std::string id = lower_case(path.substr(1, path.find('/', 1) - 1));
  const std::string_view part = path.substr(1 + id.size());
  if (!library_ || !library_->has(id)) {
    return not_found(fmt::format("there is no replay {} here; it may have expired", quote(id)));
  }

  if (part.empty()) {
    const bool recording = is_recording_(id);  // check first, or the last chunks could be missed
    return or_damaged(library_->describe(id).map([&](const auto& found) {
      return json_response(replay_json(found.first.origin, *found.second, recording));
    }));
  }
  if (part == "/welcome") return bytes_response(library_->welcome(id), network);

  const std::int64_t number =
      part.starts_with(kReels) ? parse_integer(part.substr(kReels.size())).value_or(-1) : -1;
  Result<store::Bytes> reel = number < 0 ? store::Bytes{} : library_->reel(id, number);
  if (reel && reel->empty()) return not_found(fmt::format("replay {} has no {}", id, quote(part)));
  return bytes_response(std::move(reel), network);
}

}  // namespace redoubt::replay
