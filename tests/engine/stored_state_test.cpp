#include "server/engine/stored_state.hpp"

#include <gtest/gtest.h>

#include "shared/core/random.hpp"

namespace redoubt::engine {
namespace {

struct OldBody {
  std::uint32_t id = 0;
  Vec3 position{};
};
struct OldState {
  std::vector<OldBody> bodies;
  std::string name;
  std::int16_t score = 0;
};

// The same, with a field added inside and another at the end.
struct NewBody {
  std::uint32_t id = 0;
  Vec3 position{};
  float drag = 0.5F;
  bool operator==(const NewBody&) const = default;
};
struct NewState {
  std::vector<NewBody> bodies;
  std::string name;
  std::int16_t score = 0;
  std::vector<std::uint8_t> flags{1, 2};
  bool operator==(const NewState&) const = default;
};

TEST(StoredState, DescribesItsOwnLayout) {
  EXPECT_EQ(layout_of<NewState>().text(), "{[{u4 f12 f4}] [u1] i2 [u1]}");
}

TEST(StoredState, FieldsThatWereAddedSinceTakeTheirDefaults) {
  const OldState before{{{7, {1, 2, 3}}, {8, {4, 5, 6}}}, "Ada", -3};
  EXPECT_EQ(load_state<NewState>(save_state(before)).value(),
            (NewState{{{7, {1, 2, 3}}, {8, {4, 5, 6}}}, "Ada", -3}));
}

TEST(StoredState, AFieldThatIsUnknownOrOfAnotherTypeIsRefused) {
  EXPECT_EQ(load_state<OldState>(save_state(NewState{})).error().remedy, "use a newer Redoubt");
  struct Retyped {
    float id = 0;
  };
  EXPECT_FALSE(load_state<OldBody>(save_state(Retyped{})));
  for (const char* text : {"", "{}", "{[{}]}", "{[{u4}] }", "{[{u4}]}}", "{[{u48}]}", "[[[[[["}) {
    EXPECT_FALSE(layout_of<OldState>().parse_earlier(text)) << text;
  }
}

TEST(StoredState, AnyStateComesBackAndEveryTruncationIsRefused) {
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    NewState state{.name = std::string(random.below(9), 'x'),
                   .flags = std::vector<std::uint8_t>(random.below(4), 9)};
    state.bodies.resize(random.below(5));
    for (NewBody& body : state.bodies)
      body = {random.below(99), Vec3{random.unit()}, random.unit()};
    const std::vector<std::uint8_t> bytes = save_state(state);
    EXPECT_EQ(load_state<NewState>(bytes).value(), state);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_FALSE(load_state<NewState>(std::span(bytes).first(size))) << size;
    }
  }
}

}  // namespace
}  // namespace redoubt::engine
