#include "server/fleet/sidecar.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::fleet {
namespace {

using Json = nlohmann::json;

constexpr const char* kCounterPath = "/v1beta1/counters/rooms";
constexpr std::string_view kOrderPrefix = "redoubt/order-";
constexpr std::string_view kAnswerPrefix = "agones.dev/sdk-order-";  // Agones adds all but "order-"
constexpr std::chrono::seconds kTimeout{2};
// Kubernetes allows an object 256 KiB of annotations, and escaping can make each byte six.
constexpr std::size_t kMaxAnswerBytes = std::size_t{2} * 1024 * 1024;

Json parse(const std::string& body) {
  return Json::parse(body, nullptr, /*allow_exceptions=*/false);
}

// Null if there is none.
const Json& member(const Json& json, const char* key) {
  static const Json kNull;
  return json.contains(key) ? json[key] : kNull;
}

std::string text_of(const Json& json) { return json.is_string() ? json.get<std::string>() : ""; }

// Protocol buffers write a 64-bit number as a string, and may leave out a zero.
std::optional<std::int64_t> count_of(const Json& json) {
  if (json.is_null()) return 0;
  if (json.is_structured()) return std::nullopt;
  const auto number = parse_integer(json.is_string() ? json.get<std::string>() : json.dump());
  return number >= 0 ? number : std::nullopt;
}

std::map<std::string, std::string> with_prefix(const Json& annotations, std::string_view prefix) {
  std::map<std::string, std::string> found;
  if (!annotations.is_object()) return found;
  for (const auto& [key, value] : annotations.items()) {
    if (key.starts_with(prefix)) found[key.substr(prefix.size())] = text_of(value);
  }
  return found;
}

GameServer game_server_in(const Json& json) {
  const Json& status = member(json, "status");
  const Json& meta = member(json, "object_meta");
  const Json& annotations = member(meta, "annotations");
  return {.state = text_of(member(status, "state")),
          .last_allocated = text_of(member(annotations, "agones.dev/last-allocated")),
          .has_counter = member(status, "counters").contains("rooms"),
          .is_retired = text_of(member(member(meta, "labels"), "redoubt/retired")) == "true",
          .orders = with_prefix(annotations, kOrderPrefix),
          .answers = with_prefix(annotations, kAnswerPrefix)};
}

}  // namespace

Sidecar::Sidecar(Exchange exchange) : exchange_(std::move(exchange)) {}

std::optional<GameServer> Sidecar::game_server() {
  GameServer server;
  const Outcome outcome = call("GET", "/gameserver", "", [&](const std::string& body) {
    server = game_server_in(parse(body));
    return !server.state.empty();
  });
  return outcome == Outcome::accepted ? std::optional(std::move(server)) : std::nullopt;
}

std::optional<Counter> Sidecar::rooms() { return call_counter("GET", ""); }

std::optional<Counter> Sidecar::set_capacity(std::int64_t capacity) {
  return call_counter("PATCH", fmt::format(R"({{"capacity":"{}"}})", capacity));
}

// Sends a difference, since setting the count could undo a concurrent allocation.
Outcome Sidecar::add_rooms(std::int64_t difference) {
  return call("PATCH", kCounterPath, fmt::format(R"({{"countDiff":"{}"}})", difference));
}

bool Sidecar::post(const std::string& path) {
  return call("POST", path, "{}") == Outcome::accepted;
}

bool Sidecar::answer(const std::string& slot, const std::string& text) {
  const Json pair{{"key", "order-" + slot}, {"value", text}};
  return call("PUT", "/metadata/annotation", pair.dump()) == Outcome::accepted;
}

Outcome Sidecar::call(const std::string& method, const std::string& path, std::string body,
                      const Read& read) {
  const Result<client::HttpResponse> response = exchange_({.method = method,
                                                           .path = path,
                                                           .body = std::move(body),
                                                           .timeout = kTimeout,
                                                           .max_answer_bytes = kMaxAnswerBytes});
  const std::string name = method + " " + path;
  const auto failed = [&](Outcome outcome, const std::string& why) {
    if (failing_.insert(name).second) log::warn("agones: {} fails: {}", name, why);
    return outcome;
  };
  if (!response) return failed(Outcome::unknown, response.error().message());
  if (response->status != 200) {
    return failed(Outcome::refused,
                  fmt::format("HTTP {}: {}", response->status, quote(response->body)));
  }
  if (read && !read(response->body)) {
    return failed(Outcome::unknown, "no sidecar would answer " + quote(response->body));
  }
  if (failing_.erase(name) > 0) log::info("agones: {} works again", name);
  return Outcome::accepted;
}

std::optional<Counter> Sidecar::call_counter(const std::string& method, std::string body) {
  std::optional<Counter> counter;
  call(method, kCounterPath, std::move(body), [&](const std::string& answer) {
    const Json json = parse(answer);
    const auto count = count_of(member(json, "count"));
    const auto capacity = count_of(member(json, "capacity"));
    if (json.contains("name") && count && capacity) counter = Counter{*count, *capacity};
    return counter.has_value();
  });
  return counter;
}

}  // namespace redoubt::fleet
