#include "tests/fleet/fake_agones.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace redoubt::fleet {
namespace {

using Json = nlohmann::json;

client::HttpResponse error(int status, const std::string& message) {
  return {status, Json{{"code", 2}, {"message", message}}.dump()};
}

std::int64_t number_in(const Json& body, const char* key) {
  return std::stoll(body.value(key, "0"));
}

}  // namespace

client::HttpResponse FakeAgones::handle(const client::HttpRequest& request) {
  static const Texts kStates{{"POST /ready", "RequestReady"},
                             {"POST /allocate", "Allocated"},
                             {"POST /shutdown", "Shutdown"}};
  const std::string call = request.method + " " + request.path;
  ++calls[call];
  if (request.method != "GET" && !Json::accept(request.body)) return error(400, "no body");
  if (call == "GET /gameserver") return {200, describe()};
  if (request.path == "/v1beta1/counters/rooms") return handle_counter(request);

  if (kStates.contains(call)) {
    pending_.state = kStates.at(call);
  } else if (call == "PUT /metadata/annotation") {
    const Json pair = Json::parse(request.body);
    pending_.annotations["agones.dev/sdk-" + pair.value("key", "")] = pair.value("value", "");
  } else if (call != "POST /health") {
    return error(404, "Not Found");
  }
  return {200, "{}"};
}

void FakeAgones::store() {
  if (state == "RequestReady") state = "Ready";
  const Pending pending = std::exchange(pending_, {});
  if (pending.state && state != "Shutdown") {
    state = *pending.state;
    if (state == "Allocated") mark_allocated();
  }
  capacity = pending.capacity.value_or(capacity);
  count = std::clamp<std::int64_t>(count + pending.difference, 0, capacity);
  for (const auto& [key, value] : pending.annotations) annotations[key] = value;
}

bool FakeAgones::allocate(const Texts& metadata) {
  if ((state != "Ready" && state != "Allocated") || count >= capacity) return false;
  for (const auto& [key, value] : metadata) annotations[key] = value;
  ++count;
  mark_allocated();
  return true;
}

bool FakeAgones::order(int slot, const std::string& text) {
  return allocate({{"redoubt/order-" + std::to_string(slot), text}});
}

std::string FakeAgones::answer(int slot) const {
  const auto found = annotations.find("agones.dev/sdk-order-" + std::to_string(slot));
  return found == annotations.end() ? "" : found->second;
}

std::string FakeAgones::describe() const {
  Json json;
  json["object_meta"] = {{"name", "redoubt-1"}, {"labels", labels}, {"annotations", annotations}};
  json["status"] = {{"state", state}, {"players", nullptr}, {"counters", Json::object()}};
  if (has_counter) {
    json["status"]["counters"]["rooms"] = {{"count", std::to_string(count)},
                                           {"capacity", std::to_string(capacity)}};
  }
  return json.dump();
}

client::HttpResponse FakeAgones::handle_counter(const client::HttpRequest& request) {
  if (!has_counter) return error(500, "counter not found: rooms");
  if (request.method == "PATCH") {
    const Json body = Json::parse(request.body);
    const std::int64_t difference = number_in(body, "countDiff");
    if (body.contains("capacity")) {
      pending_.capacity = number_in(body, "capacity");
    } else if (difference == 0) {
      return error(500, "invalid argument");
    }
    const std::int64_t after = count + pending_.difference + difference;
    if (difference != 0 && (after < 0 || after > pending_.capacity.value_or(capacity))) {
      return error(500, "out of range");
    }
    pending_.difference += difference;
  }
  const std::int64_t most = pending_.capacity.value_or(capacity);
  const auto now = std::clamp<std::int64_t>(count + pending_.difference, 0, most);
  const Json counter{
      {"name", "rooms"}, {"count", std::to_string(now)}, {"capacity", std::to_string(most)}};
  return {200, counter.dump()};
}

void FakeAgones::mark_allocated() {
  state = "Allocated";
  annotations["agones.dev/last-allocated"] = std::to_string(++allocations_);
}

}  // namespace redoubt::fleet
