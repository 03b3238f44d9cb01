// An agent between a real lobby and the stand-in for Agones, with no socket, thread or clock.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "server/fleet/agent.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "tests/fleet/fake_agones.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::fleet {

inline constexpr std::chrono::seconds kPatience{60};

enum class Fault : std::uint8_t { none, down, error_500, answer_lost, gibberish };

inline std::string id_of(int number) { return fmt::format("match{:07}", number); }

inline std::string order_for(int number, const std::string& more = "") {
  return fmt::format(R"({{"id":"{}"{}}})", id_of(number), more);
}

struct Pod {
  Pod() {
    catalog.add_map("meadow", {});
    catalog.add_rules(defense::game_type(), {defense::texts_of("classic")});
    start_agent();
  }

  void start_agent() {
    agent.emplace([this](const client::HttpRequest& request) { return exchange(request); },
                  [this](const Instructions& instructions) {
                    Occupancy occupancy = adapter.sync(instructions, now);
                    occupancy.is_overdue = is_overdue;
                    occupancy.is_terminated = is_terminated;
                    return std::optional(occupancy);
                  },
                  AgentOptions{kMaxMatches, kPatience}, [this] { return now; });
  }

  Result<client::HttpResponse> exchange(const client::HttpRequest& request) {
    const Fault what = fault(request);
    if (what == Fault::down) return fail("", "cannot connect");
    if (what == Fault::error_500) return client::HttpResponse{500, "{}"};
    client::HttpResponse response = agones.handle(request);
    if (what == Fault::answer_lost) return fail("", "no answer");
    if (what == Fault::gibberish) return client::HttpResponse{200, R"({"status":[1],"count":{}})"};
    return response;
  }

  void fail_with(Fault what, const std::string& method = "") {
    fault = [=](const auto& call) { return call.method.starts_with(method) ? what : Fault::none; };
  }

  void step() {
    now += kStepPeriod;
    for (const auto& room : lobby.rooms()) {
      match::MatchStatus status = room->summary().status;
      if (room->config().id != stuck) ++status.tick;
      room->report(status);
    }
    agent->step();
  }

  void run(Clock::duration span = std::chrono::seconds(1)) {
    for (const auto end = now + span; now < end; agones.store()) step();
  }

  [[nodiscard]] int health_calls_in(Clock::duration span) {
    agones.calls.clear();
    run(span);
    return agones.calls["POST /health"];
  }

  static constexpr int kMaxMatches = 12;

  Clock::time_point now;
  FakeAgones agones;
  std::function<Fault(const client::HttpRequest&)> fault = [](const auto&) { return Fault::none; };
  std::string stuck;  // the id of a match whose tick stands still
  bool is_overdue = false;
  bool is_terminated = false;

  std::map<std::string, int> openings;  // by match
  host::Catalog catalog{defense::only_defense()};
  host::Lobby lobby{catalog,
                    {"meadow", "classic", kMaxMatches},
                    [this](const auto& room, const auto&) { ++openings[room->config().id]; }};
  FleetAdapter adapter{lobby, kPatience};
  std::optional<Agent> agent;
};

}  // namespace redoubt::fleet
