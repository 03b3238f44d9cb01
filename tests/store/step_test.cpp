#include "server/store/step.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "server/engine/archive.hpp"
#include "server/store/records.hpp"
#include "tests/support/defense.hpp"

namespace redoubt::store {
namespace {

using defense::Build;
using defense::CallWave;
using defense::Command;
using defense::Give;
using defense::Join;
using defense::Leave;
using defense::Priority;
using defense::Retract;
using defense::Sell;
using defense::SetPriority;
using defense::Start;
using defense::Upgrade;
using defense::Vacate;

// Its kind and every field.
std::string text_of(const Command& command) {
  engine::Writer writer;
  std::visit(
      [&]<class Kind>(const Kind& action) {
        if constexpr (std::is_same_v<Kind, Build>) {
          const Vec3 place{action.cell.x, action.y.value_or(-1), action.cell.z};
          engine::visit_fields(writer, action.kind);
          engine::visit_fields(writer, place);
        } else if constexpr (!std::is_empty_v<Kind>) {
          engine::visit_fields(writer, action);
        }
      },
      command.action);
  return testing::PrintToString(
      std::tuple(command.player, command.sequence, command.action.index(), writer.bytes()));
}

void expect_to_read(ByteView stored, const std::vector<Command>& commands) {
  std::size_t budget = stored.size();
  const Step step = read_step(*verified<stored::Step>(stored), budget).value();
  ASSERT_EQ(step.commands.size(), commands.size());
  for (std::size_t i = 0; i < commands.size(); ++i) {
    EXPECT_EQ(text_of(defense::from_engine(step.commands[i]).value()), text_of(commands[i])) << i;
  }
}

TEST(Step, EveryKindOfCommandComesBack) {
  const std::vector<Command> commands{{1, 2, Join{}},
                                      {1, 3, Start{}},
                                      {2, 4, Build{3, {-5, 6}, 0.F}},
                                      {2, 4, Build{3, {5, 6}}},
                                      {3, 5, Sell{7}},
                                      {3, 6, Upgrade{8}},
                                      {3, 7, SetPriority{9, Priority::weakest}},
                                      {4, 8, Give{0, 50, 3}},
                                      {4, 9, CallWave{}},
                                      {5, 0, Leave{4}},
                                      {5, 0, Retract{7}},
                                      {6, 0, Join{9}},
                                      {7, 0, Vacate{}}};
  Step step;
  for (const Command& command : commands) step.commands.push_back(to_engine(command));
  flatbuffers::FlatBufferBuilder builder;
  expect_to_read(finish(builder, write_step(builder, step)), commands);
}

TEST(Step, OrdersFromBeforeGamesHadTheirOwnEncodingAreMigrated) {
  using stored::CreateOrder;
  using stored::Verb;
  constexpr auto kFirst = wire::Priority::First;
  flatbuffers::FlatBufferBuilder builder;
  const std::vector orders{CreateOrder(builder, 1, 1, Verb::Build, 3, -5, 6, 2),
                           CreateOrder(builder, 1, 2, Verb::Build, 0, 5, 6),
                           CreateOrder(builder, 1, 3, Verb::Sell, 0, 0, 0, NAN, 7),
                           CreateOrder(builder, 1, 4, Verb::Upgrade, 0, 0, 0, NAN, 8),
                           CreateOrder(builder, 1, 5, Verb::SetPriority, 0, 0, 0, NAN, 9, kFirst),
                           CreateOrder(builder, 1, 6, Verb::Give, 0, 0, 0, NAN, 0, {}, 0, 50, 3),
                           CreateOrder(builder, 1, 7, Verb::CallWave)};
  expect_to_read(finish(builder, stored::CreateStepDirect(builder, 0, false, &orders)),
                 {{1, 1, Build{3, {-5, 6}, 2.F}},
                  {1, 2, Build{0, {5, 6}}},
                  {1, 3, Sell{7}},
                  {1, 4, Upgrade{8}},
                  {1, 5, SetPriority{9, Priority::first}},
                  {1, 6, Give{0, 50, 3}},
                  {1, 7, CallWave{}}});
}

}  // namespace
}  // namespace redoubt::store
