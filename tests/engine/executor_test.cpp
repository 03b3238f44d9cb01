#include "server/engine/executor.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <barrier>
#include <latch>
#include <numeric>
#include <set>
#include <thread>
#include <tuple>

#include "server/engine/job_label.hpp"
#include "server/engine/pool.hpp"
#include "server/engine/scratch.hpp"

namespace redoubt::engine {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Seed {
  int value = 1;
};
struct Left {
  std::vector<std::int64_t> values = std::vector<std::int64_t>(1000);
};
struct Right : Left {};
struct Total {
  std::int64_t value = 0;
};

struct World {
  template <class Data>
  Data& get() {
    return std::get<Data>(data);
  }

  std::tuple<Seed, Left, Right, Total> data;
};

const StageMaker<World> stage;

void fill(const Seed& seed, Left& side, Fork& fork) {
  fork.each(side.values.size(),
            [&](std::size_t i) { side.values[i] += seed.value * static_cast<int>(i); });
}

void add_up(const Left& left, const Right& right, Total& total) {
  total.value += std::inner_product(left.values.begin(), left.values.end(), right.values.begin(),
                                    std::int64_t{0});
}

std::vector<Stage<World>> diamond() {
  return {
      stage(
          "seed", [](Seed& seed) { ++seed.value; }, reads<>, writes<Seed>),
      stage("left", fill, reads<Seed>, writes<Left>),
      stage("right", fill, reads<Seed>, writes<Right>),
      stage("total", add_up, reads<Left, Right>, writes<Total>),
      stage(
          "reseed",
          [](const Total& total, Seed& seed) { seed.value = static_cast<int>(total.value % 7); },
          reads<Total>, writes<Seed>)};
}

Graph graph_of(const std::vector<Stage<World>>& stages) {
  return derive_graph({stages.begin(), stages.end()});
}

TEST(Graph, ReadersOverlapAndImpliedEdgesAreLeftOut) {
  EXPECT_EQ(to_mermaid(graph_of(diamond())),
            "flowchart LR\n  seed --> left\n  seed --> right\n  left --> total\n  right --> "
            "total\n  total --> reseed\n");
}

TEST(Graph, EachOfBernsteinsConditionsKeepsListOrder) {
  const Declaration reader{"reader", {typeid(Seed)}, {}};
  const Declaration writer{"writer", {}, {typeid(Seed)}};
  EXPECT_THAT(derive_graph({writer, reader})[1].after, ElementsAre(0));
  EXPECT_THAT(derive_graph({reader, writer})[1].after, ElementsAre(0));
  EXPECT_THAT(derive_graph({writer, writer})[1].after, ElementsAre(0));
  EXPECT_THAT(derive_graph({reader, reader})[1].after, IsEmpty());
}

TEST(Graph, ShufflingGivesEveryAllowedOrderAndNoOther) {
  std::set<std::vector<std::size_t>> orders;
  for (std::uint64_t seed = 0; seed < 50; ++seed)
    orders.insert(shuffled_order(graph_of(diamond()), seed));
  EXPECT_THAT(orders, ElementsAre(ElementsAre(0, 1, 2, 3, 4), ElementsAre(0, 2, 1, 3, 4)));
}

TEST(Stage, IsHandedItsReadsAsConst) {
  const auto probe = [](auto& read, auto& written) {
    written.value = std::is_const_v<std::remove_reference_t<decltype(read)>> ? 1 : -1;
  };
  World world;
  SerialFork fork;
  stage("probe", probe, reads<Seed>, writes<Total>).run(world, fork);
  EXPECT_EQ(world.get<Total>().value, 1);
}

TEST(Executor, EveryScheduleGivesTheResultOfRunningTheListInOrder) {
  std::vector<Stage<World>> stages = diamond();
  stages.push_back(stage("publish", [] {}, reads<>, writes<>));
  World expected;
  SerialFork fork;
  for (int tick = 0; tick < 20; ++tick) {
    for (const Stage<World>& each : stages) each.run(expected, fork);
  }
  for (const int threads : {1, 2, 8}) {
    for (const Schedule& schedule : kSchedules) {
      World world;
      Executor executor(stages, world);
      Pool(threads).run([&] {
        for (int tick = 0; tick < 20; ++tick) executor.run(schedule);
      });
      EXPECT_EQ(world.get<Total>().value, expected.get<Total>().value)
          << schedule.name << " on " << threads;
    }
  }
}

// Each of these two would wait for ever if its halves ran one after the other.
TEST(Executor, IndependentStagesRunAtTheSameTime) {
  std::latch both(2);
  const auto meet = [&](Left& side) {
    both.arrive_and_wait();
    side.values[0] = 1;
  };
  const std::vector stages{stage("left", meet, reads<>, writes<Left>),
                           stage("right", meet, reads<>, writes<Right>)};
  World world;
  Executor executor(stages, world);
  Pool(2).run([&] { executor.run(kForkJoin); });
  EXPECT_EQ(world.get<Left>().values[0] + world.get<Right>().values[0], 2);
}

TEST(Executor, APipelinePublishesOneTickWhileTheNextRuns) {
  std::barrier both(2);
  std::vector<int> published;
  const auto simulate = [&](Seed& seed) {
    both.arrive_and_wait();
    ++seed.value;
  };
  const auto capture = [](const Seed& seed, Total& copy) { copy.value = seed.value; };
  const auto publish = [&](const Total& copy) {
    both.arrive_and_wait();
    published.push_back(static_cast<int>(copy.value));
  };
  const std::vector stages{stage("simulate", simulate, reads<>, writes<Seed>),
                           stage("capture", capture, reads<Seed>, writes<Total>),
                           stage("publish", publish, reads<Total>, writes<>)};
  World world;
  world.get<Seed>().value = 0;
  Executor executor(stages, world);
  Pool(2).run([&] {
    for (int tick = 0; tick < 3; ++tick) executor.run(find_schedule("pipeline").value());
  });
  EXPECT_THAT(published, ElementsAre(0, 1, 2));
}

TEST(Executor, UnderAsyncNoTickWaitsForThePublisher) {
  std::latch ticks_done(1);
  int published = 0;
  const auto publish = [&] {
    ticks_done.wait();
    ++published;
  };
  const std::vector stages{
      stage(
          "simulate", [](Total& total) { ++total.value; }, reads<>, writes<Total>),
      stage("publish", publish, reads<>, writes<>)};
  World world;
  {
    Executor executor(stages, world);
    for (int tick = 0; tick < 5; ++tick) executor.run(find_schedule("async").value());
    ticks_done.count_down();
  }
  EXPECT_EQ(world.get<Total>().value, 5);
  EXPECT_EQ(published, 1);
}

TEST(Executor, AForksTasksRunOnDifferentWorkers) {
  std::latch both(2);
  const auto meet = [&](Fork& fork) { fork.each(2, [&](std::size_t) { both.arrive_and_wait(); }); };
  const std::vector stages{stage("meet", meet, reads<>, writes<>)};
  World world;
  Executor executor(stages, world);
  std::set<int> workers;
  Pool(2).run([&] {
    for (const TaskTiming& task : executor.run(kForkJoin).stages[0].tasks)
      workers.insert(task.worker);
  });
  EXPECT_EQ(workers.size(), 2);
}

TEST(Executor, WorkIsTheSumOfTasksAndSpanTheLongestChain) {
  const std::vector<Stage<World>> stages = diamond();
  World world;
  Executor executor(stages, world);
  const TickTiming serial = executor.run(kSerial);
  EXPECT_EQ(serial.span, serial.work);
  for (const StageTiming& each : serial.stages) EXPECT_EQ(each.tasks.size(), 1) << each.name;

  const TickTiming& forked = executor.run(kForkJoin);
  Duration work{};
  for (const StageTiming& each : forked.stages) {
    for (const TaskTiming& task : each.tasks) work += task.end - task.start;
  }
  const auto span = [&](std::size_t i) { return forked.stages[i].span; };
  EXPECT_EQ(forked.work, work);
  EXPECT_EQ(forked.span, span(0) + std::max(span(1), span(2)) + span(3) + span(4));
  EXPECT_EQ(forked.stages[1].name, "left");
  EXPECT_GT(forked.stages[1].tasks.size(), 2);
}

// How many tasks the executor timed, of a fork over these costs.
std::size_t tasks_timed(const std::vector<std::size_t>& costs_ns) {
  std::vector<int> runs(costs_ns.size());
  const auto weigh = [&](Fork& fork) {
    fork.each(
        runs.size(), [&](std::size_t i) { return costs_ns[i]; }, [&](std::size_t i) { ++runs[i]; });
  };
  const std::vector stages{stage("weigh", weigh, reads<>, writes<>)};
  World world;
  const std::size_t tasks = Executor(stages, world).run(kForkJoin).stages[0].tasks.size();
  EXPECT_THAT(runs, testing::Each(1));
  return tasks;
}

TEST(Executor, AForkIsCutByCostAndNotByCount) {
  constexpr std::size_t kStretches = 2;  // before and after
  std::vector<std::size_t> costs_ns(10'000, 0);
  EXPECT_EQ(tasks_timed(costs_ns), 1);
  std::fill_n(costs_ns.begin() + 500, 100, 1'000'000);
  EXPECT_EQ(tasks_timed(costs_ns), 100 + kStretches);
  std::ranges::fill(costs_ns, 1'000'000);
  EXPECT_EQ(tasks_timed(costs_ns), (10'000 / 5) + kStretches) << "past 4,096 batches, all grow";
}

TEST(Fork, ChunksCoverEachIndexOnceAndInvokeRunsEachTaskOnce) {
  std::vector<int> visits(1000);
  int calls = 0;
  const auto run = [&](Fork& fork) {
    fork.invoke([&] { ++calls; },
                [&](Fork& nested) {
                  nested.each_chunk(visits.size(), 64, [&](std::size_t first, std::size_t end) {
                    EXPECT_EQ(end, std::min(first + 64, visits.size()));
                    for (std::size_t i = first; i < end; ++i) ++visits[i];
                  });
                });
  };
  const std::vector stages{stage("run", run, reads<>, writes<>)};
  World world;
  Pool(4).run([&] { Executor(stages, world).run(kForkJoin); });
  EXPECT_EQ(calls, 1);
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(Executor, ATaskThatForksKeepsItsScratchSpace) {
  std::vector<std::size_t> seen(std::size_t{40} * 30);
  const auto nest = [&](Fork& fork) {
    fork.each(40, [&](std::size_t outer, Fork& nested) {
      const Scratch<std::size_t> scratch;
      const std::size_t& mine = *scratch = outer;
      nested.each(30, [&](std::size_t inner) {
        std::this_thread::yield();
        seen[(outer * 30) + inner] = (mine * 30) + inner;
      });
    });
  };
  const std::vector stages{stage("nest", nest, reads<>, writes<>)};
  World world;
  Executor executor(stages, world);
  Pool(8).run([&] {
    const StageTiming& timing = executor.run(kForkJoin).stages[0];
    Duration work{};
    for (const TaskTiming& task : timing.tasks) work += task.end - task.start;
    EXPECT_GT(timing.tasks.size(), seen.size());
    EXPECT_EQ(timing.work, work);
    EXPECT_LT(timing.span, work);
  });
  for (std::size_t i = 0; i < seen.size(); ++i) ASSERT_EQ(seen[i], i);
}

TEST(Pool, EveryTaskBearsItsCallersLabel) {
  std::latch both(2);
  std::array<const char*, 2> labels{};
  const auto meet = [&](Fork& fork) {
    fork.each(2, [&](std::size_t i) {
      both.arrive_and_wait();
      labels.at(i) = JobLabel::current();
    });
  };
  const std::vector stages{stage("meet", meet, reads<>, writes<>)};
  World world;
  Executor executor(stages, world);
  const JobLabel label("match");
  Pool(2).run([&] { executor.run(kForkJoin); });
  EXPECT_THAT(labels, testing::Each(testing::StrEq("match")));
}

TEST(Pool, RunsTwoCallersJobsAtOnce) {
  Pool pool(2);
  std::latch both(2);
  std::atomic<int> done = 0;
  const auto call = [&] { pool.run([&] { both.arrive_and_wait(), ++done; }); };
  std::jthread other(call);
  call();
  other.join();
  EXPECT_EQ(done, 2);
}

}  // namespace
}  // namespace redoubt::engine
