#include "server/replay/routes.hpp"

#include <fmt/format.h>

#include <utility>

#include "server/net/routes.hpp"
#include "server/replay/json.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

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

Response no_replay(const std::string& id) {
  return not_found(fmt::format("there is no replay {} here; it may have expired", quote(id)));
}

// The cause names the database, so only the log has it.
Response store_is_away() {
  return net::error_response(
      {Status::unavailable, "busy", "the replays cannot be read just now; try again shortly"});
}

}  // namespace

ReplayRoutes::ReplayRoutes(ReplayStore* store, std::chrono::seconds cache_time)
    : cache_time_(cache_time) {
  if (store != nullptr) library_.emplace(*store);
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

Response ReplayRoutes::answer(std::string_view path, const std::string& network) {
  if (std::chrono::steady_clock::now() < unavailable_until_) return store_is_away();
  const std::string id = path.empty() ? "" : lower_case(path.substr(1, path.find('/', 1) - 1));
  StoreResult<Response> response =
      path.empty() ? list() : read(id, path.substr(1 + id.size()), network);
  if (response) return std::move(*response);

  const auto& [kind, error] = response.error();
  if (kind == StoreError::Kind::missing) return no_replay(id);
  if (kind != StoreError::Kind::unavailable) {
    return net::error_response({Status::internal_error, "bad_replay", error.message()});
  }
  log::warn("cannot read replays: {}", error.message());
  unavailable_until_ = std::chrono::steady_clock::now() + cache_time_;
  return store_is_away();
}

StoreResult<Response> ReplayRoutes::list() {
  if (std::chrono::steady_clock::now() < list_expires_) return list_;
  const auto entries = library_ ? library_->list() : std::vector<ListEntry>{};
  if (!entries) return tl::unexpected(entries.error());
  auto replays = nlohmann::ordered_json::array();
  for (const ListEntry& entry : *entries) {
    replays.push_back(replay_json(entry.origin, entry.summary, entry.is_recording));
  }
  list_ = json_response({{"replays", std::move(replays)}});
  list_expires_ = std::chrono::steady_clock::now() + cache_time_;
  return list_;
}

StoreResult<Response> ReplayRoutes::read(const std::string& id, std::string_view part,
                                         const std::string& network) {
  if (!library_ || !store::is_match_id(id)) return no_replay(id);
  if (part.empty()) {
    return library_->describe(id).map([](const Library::Description& found) {
      return json_response(replay_json(found.origin, found.index, found.is_recording));
    });
  }
  const std::int64_t number =
      part.starts_with(kReels) ? parse_integer(part.substr(kReels.size())).value_or(-1) : -1;
  StoreResult<store::Bytes> bytes;
  if (part == "/welcome") bytes = library_->welcome(id);
  if (number >= 0) bytes = library_->reel(id, number);
  if (!bytes) return tl::unexpected(bytes.error());
  if (bytes->empty()) return not_found(fmt::format("replay {} has no {}", id, quote(part)));
  return bytes_response(std::move(*bytes), network);
}

Response ReplayRoutes::bytes_response(store::Bytes bytes, const std::string& network) {
  std::optional<net::SharedBody> body = unread_.hold(network, std::move(bytes));
  if (!body) return busy();
  return {.content_type = "application/octet-stream", .shared = std::move(*body)};
}

}  // namespace redoubt::replay
