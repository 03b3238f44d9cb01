#include "server/fleet/agent.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "server/fleet/order.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::fleet {
namespace {

using namespace std::chrono_literals;

// The sidecar accepts at once and updates Kubernetes later, or never if it restarts. A change that
// is not visible after this long is requested again.
constexpr auto kRepeatAfter = 3s;
// Per step, so that a slow sidecar and many orders cannot delay the health call.
constexpr auto kTimeForAnswers = 1s;
constexpr std::size_t kMaxRefusalBytes = 200;

bool is_starting(const std::string& state) {
  static constexpr std::array kStates{"PortAllocation", "Creating", "Starting", "Scheduled"};
  return std::ranges::count(kStates, state) > 0;
}

}  // namespace

Agent::Agent(Sidecar::Exchange exchange, SyncAdapter visit, AgentOptions options, Now now)
    : sidecar_(std::move(exchange)),
      visit_(std::move(visit)),
      options_(options),
      now_(std::move(now)),
      room_counter_(options.patience),
      allocated_(now_()) {}

void Agent::step() {
  // Read orders before the counter, so that an order is never seen without its counter increment.
  const std::optional<GameServer> server = sidecar_.game_server();
  Instructions instructions{.retire = server && server->is_retired};
  const auto slots = server ? take_orders(*server, instructions) : std::vector<std::string>{};
  const std::optional<Occupancy> occupancy = visit_(instructions);
  if (!occupancy) return;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    settle(slots[i], instructions.orders[i].id, occupancy->refusals.at(i));
  }
  room_counter_.claim(occupancy->claims);

  if (occupancy->is_ticking && now_() >= next_health_ && sidecar_.post("/health")) {
    next_health_ = now_() + kHealthPeriod;
  }
  if (server) {
    const bool is_balanced = balance(*server, *occupancy);
    if (!occupancy->is_closing) update_state(*server, *occupancy, is_balanced);
    publish_answers(*server);
  }
  if (leaving_since_ || occupancy->is_overdue || (occupancy->is_closing && occupancy->rooms == 0)) {
    leave(*occupancy);
  }
}

std::vector<std::string> Agent::take_orders(const GameServer& server, Instructions& instructions) {
  std::erase_if(slots_, [&](const auto& slot) { return !server.orders.contains(slot.first); });
  std::vector<std::string> taken;
  for (const auto& [name, text] : server.orders) {
    const auto [slot, is_new] = slots_.try_emplace(name);
    if (!is_new && slot->second.order == text) continue;
    slot->second = {text};
    if (!is_slot(name)) {
      log::warn("agones: order {} is ignored; number it from 0 to {}", quote(name),
                kOrderSlots - 1);
      continue;
    }
    Result<host::MatchRequest> order = parse_order(text);
    const auto answer = server.answers.find(name);
    const std::string id = order ? order->id : order.error().place;
    if (is_new && answer != server.answers.end() && answer->second.starts_with(id + " ")) {
      slot->second.answer = answer->second;  // an earlier run in this pod handled it
    } else if (order) {
      instructions.orders.push_back(std::move(*order));
      taken.push_back(name);
    } else {
      settle(name, id, Error{"", order.error().cause, order.error().remedy}.message());
      room_counter_.claim(1);
    }
  }
  return taken;
}

void Agent::settle(const std::string& slot, const std::string& id, const std::string& refusal) {
  const std::string result =
      refusal.empty() ? "open" : "refused: " + printable(refusal.substr(0, kMaxRefusalBytes));
  slots_.at(slot).answer = id.empty() ? result : id + " " + result;
  log::write(refusal.empty() ? log::Level::info : log::Level::warn, log::MatchId{id},
             "agones: order {}: {}", fmt::make_format_args(slot, result));
}

void Agent::publish_answers(const GameServer& server) {
  const Time deadline = now_() + kTimeForAnswers;
  for (auto& [name, slot] : slots_) {
    const auto told = server.answers.find(name);
    const bool shows = told != server.answers.end() && told->second == slot.answer;
    if (slot.answer.empty() || shows || now_() < slot.next_publish) continue;
    if (now_() >= deadline || !sidecar_.answer(name, slot.answer)) return;
    slot.next_publish = now_() + kRepeatAfter;
  }
}

bool Agent::balance(const GameServer& server, const Occupancy& occupancy) {
  if (!server.has_counter) {
    if (!std::exchange(misses_counter_, true)) {
      log::warn("agones: the GameServer has no counter \"rooms\", so its matches go uncounted");
    }
    return true;
  }
  std::optional<Counter> counter = sidecar_.rooms();
  // Zero capacity stops new allocations, and tells the autoscaler that another pod is needed.
  const std::int64_t most = occupancy.is_closing ? 0 : options_.max_matches;
  if (counter && counter->capacity > most) {
    const std::int64_t before = counter->capacity;
    counter = sidecar_.set_capacity(most);
    if (counter) log::info("agones: lowered the capacity from {} rooms to {}", before, most);
  }
  if (!counter || counter->capacity > most) return false;
  // A full counter stops allocations too, and unlike zero capacity it can be undone.
  const std::int64_t in_use = occupancy.is_held ? counter->capacity : occupancy.rooms;
  const std::int64_t difference = room_counter_.correction(*counter, in_use, now_());
  if (difference != 0) room_counter_.record(difference, sidecar_.add_rooms(difference));
  return difference == 0;
}

// Agones may delete a Ready server at any time, but never an Allocated one.
void Agent::update_state(const GameServer& server, const Occupancy& occupancy, bool is_balanced) {
  if (std::exchange(last_allocated_, server.last_allocated) != server.last_allocated) {
    allocated_ = now_();
  }
  const bool is_wanted = occupancy.rooms > 0 || room_counter_.holds_any();
  const bool is_idle = !is_wanted && is_balanced && now_() - allocated_ >= options_.patience;
  if (is_starting(server.state) || (server.state == "Allocated" && is_idle)) {
    request_state("/ready");
  } else if (server.state == "Ready" && is_wanted) {
    request_state("/allocate");
  }
}

void Agent::leave(const Occupancy& occupancy) {
  if (!leaving_since_) leaving_since_ = now_();
  const bool is_heard = request_state("/shutdown");
  const auto waited = now_() - *leaving_since_;
  may_exit_ = occupancy.is_terminated ? is_heard || waited >= kRepeatAfter
                                      : waited >= kLongestWaitForSigterm;
}

bool Agent::request_state(const std::string& path) {
  if (path == asked_ && now_() < next_request_) return true;
  if (!sidecar_.post(path)) return false;
  log::info("agones: called {}", path);
  asked_ = path;
  next_request_ = now_() + kRepeatAfter;
  return true;
}

}  // namespace redoubt::fleet
