// Random play, against a sidecar that fails in every way at once.
#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <random>

#include "tests/fleet/pod.hpp"
#include "tests/match/recording_link.hpp"

namespace redoubt::fleet {
namespace {

using namespace std::chrono_literals;

struct Chaos : testing::TestWithParam<int>, Pod {
  Chaos() { spdlog::set_level(spdlog::level::off); }

  bool one_in(unsigned count) { return random() % count == 0; }

  // The allocator works between any two calls.
  Fault meddle() {
    if (one_in(12) && agones.order(orders, order_for(orders))) ++orders;
    if (one_in(200)) agones.allocate();
    if (one_in(3)) agones.store();
    if (one_in(20)) agones.restart();
    return one_in(3) ? static_cast<Fault>(random() % 5) : Fault::none;
  }

  void play() {
    if (one_in(40)) lobby.open({}, [](const auto&) {});
    for (const auto& room : lobby.rooms()) {
      if (one_in(50)) room->close("");
      if (one_in(30) && !room->summary().was_joined) match::JoinedClient(*room, "Ada");
    }
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  int orders = 0;
};

TEST_P(Chaos, EveryOrderIsAnsweredNoneIsOpenedTwiceAndTheCounterHeals) {
  fault = [this](const auto&) { return meddle(); };
  for (int i = 0; i < 400; ++i) play(), step();
  fail_with(Fault::none);
  run(kPatience + 5s);

  EXPECT_GT(orders, 10);
  for (int i = 0; i < orders; ++i) {
    const bool is_open = agones.answer(i) == id_of(i) + " open";
    EXPECT_TRUE(is_open || agones.answer(i).starts_with(id_of(i) + " refused")) << i;
    EXPECT_EQ(openings[id_of(i)], is_open ? 1 : 0) << i;
  }
  EXPECT_EQ(agones.count, std::min<std::int64_t>(std::ssize(lobby.rooms()), agones.capacity));
  EXPECT_EQ(agones.state, lobby.rooms().empty() ? "Ready" : "Allocated");

  for (const auto& room : lobby.rooms()) room->close("");
  run(kPatience + 5s);
  EXPECT_EQ(agones.count, 0);
  EXPECT_EQ(agones.state, "Ready");
}

INSTANTIATE_TEST_SUITE_P(Seeds, Chaos, testing::Range(0, 12));

}  // namespace
}  // namespace redoubt::fleet
