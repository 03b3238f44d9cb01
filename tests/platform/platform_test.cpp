#include <gtest/gtest.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <csignal>
#include <fstream>
#include <random>

#include "shared/platform/cgroup.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/platform/cpu.hpp"
#include "shared/platform/process.hpp"
#include "shared/platform/usage.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/wine.hpp"

namespace redoubt::platform {
namespace {

using namespace std::chrono_literals;

#ifndef _WIN32  // where no name can hold a colon
TEST(CpuQuota, IsTheTightestOfAGroupAndItsAncestors) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "0::/pods/a:b/game\n");
  root.write("sys/fs/cgroup/pods/a:b/game/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/pods/a:b/cpu.max", "150000 100000\n");
  root.write("sys/fs/cgroup/pods/cpu.max", "400000 100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 1.5);
}
#endif

TEST(CpuQuota, IsFoundAtTheMountWhereAContainerHidesItsVersion1Path) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 0.5);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), std::nullopt);
}

TEST(CpuQuota, IsAbsentWithoutCgroups) {
  EXPECT_EQ(cgroup_cpu_quota(ScratchFolder().path()), std::nullopt);
}

TEST(CpuLimit, HasTheThrottlingOfTheGroupWhoseQuotaIsTightest) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "0::/pod/game\n");
  root.write("sys/fs/cgroup/pod/game/cpu.stat", "nr_periods 0\nnr_throttled 0\n");
  root.write("sys/fs/cgroup/pod/cpu.max", "50000 100000\n");
  root.write("sys/fs/cgroup/pod/cpu.stat",
             "usage_usec 9\nnr_periods 40\nnr_throttled 3\nthrottled_usec 250000\n");
  const CpuLimit limit = cgroup_cpu_limit(root.path()).value();
  EXPECT_EQ(limit.periods, 40);
  EXPECT_EQ(limit.throttled_periods, 3);
  EXPECT_EQ(limit.throttled_s, 0.25);
  root.write("sys/fs/cgroup/pod/cpu.stat", "throttled_time 500000000\n");
  EXPECT_EQ(cgroup_cpu_limit(root.path()).value().throttled_s, 0.5);
}

TEST(Usage, FollowsTheFilesThatAreOpenAndTheMemoryThatIsTouched) {
  const Usage before = current_usage();
  const std::ifstream file("CMakeLists.txt");
  const std::string block(std::size_t{64} << 20U, 'x');
  ASSERT_EQ(block.find('y'), std::string::npos);
  const Usage after = current_usage();
  if (counts_open_files()) {
    EXPECT_EQ(after.open_files, before.open_files + 1);
  }
  EXPECT_GT(after.max_open_files, after.open_files);
  EXPECT_GT(after.resident_bytes, before.resident_bytes + (block.size() / 2));
  EXPECT_LT(after.resident_bytes, before.resident_bytes + (block.size() * 10));
  EXPECT_GE(after.cpu_s, before.cpu_s);
}

TEST(PeakMemory, IsCountedInBytes) {
  const std::string block(std::size_t{32} << 20U, 'x');
  ASSERT_EQ(block.find('y'), std::string::npos);
  EXPECT_GT(peak_rss_bytes(), block.size());
  EXPECT_LT(peak_rss_bytes(), 100 * block.size());
}

TEST(ChildProcess, HandsBackItsOutputItsErrorsAndItsStatus) {
  const ScratchFolder folder;
  const auto child = ChildProcess::start({REDOUBT_CHILD, {"out"}, folder.path("err")}).value();
  EXPECT_EQ(child->read_line(30s), "out");
  EXPECT_EQ(child->read_line(30s), std::nullopt);
  EXPECT_EQ(child->wait(30s), 3);
  EXPECT_EQ(folder.read("err"), "err\n");
}

TEST(ChildProcess, GetsAnyArgumentsJustAsTheyWereGiven) {
  const std::array<std::string, 8> pieces{"a", " ", "\\", "\"", "\t", "é", "龍", "%PATH%"};
  std::mt19937 random(1);
  std::vector<std::string> words(200);
  for (std::string& word : words) {
    for (auto count = random() % 6; count > 0; --count) word += pieces[random() % pieces.size()];
  }
  const auto child = ChildProcess::start({REDOUBT_CHILD, words}).value();
  for (const std::string& word : words) ASSERT_EQ(child->read_line(30s), word);
}

TEST(ChildProcess, HearsEachSignalEvenIfItWasFrozenWhenItCame) {
  for (const auto& [signal, status] : {std::pair(Signal::interrupt, SIGINT),
                                       {Signal::terminate, SIGTERM},
                                       {Signal::kill, 128 + 9}}) {
    const auto child = ChildProcess::start({REDOUBT_CHILD}).value();
    ASSERT_EQ(child->read_line(30s), "waiting");
    child->signal(Signal::freeze);
    EXPECT_EQ(child->wait(0s), std::nullopt);
    child->signal(signal);
    child->signal(Signal::thaw);
    EXPECT_EQ(child->wait(30s), status);
  }
}

TEST(ChildProcess, DoesNotKeepItsParentsSocketsOpen) {
  using boost::asio::ip::tcp;
  boost::asio::io_context io;
  tcp::acceptor listener(io, {boost::asio::ip::address_v4::loopback(), 0});
  tcp::socket caller(io);
  caller.connect(listener.local_endpoint());
  tcp::socket called = listener.accept();
  const auto child = ChildProcess::start({REDOUBT_CHILD}).value();
  ASSERT_EQ(child->read_line(30s), "waiting");

  called.close();
  char byte = 0;
  boost::system::error_code outcome;
  caller.async_read_some(boost::asio::buffer(&byte, 1),
                         [&](const auto& error, std::size_t /*bytes*/) { outcome = error; });
  io.run_for(30s);
  EXPECT_EQ(outcome, boost::asio::error::eof);
}

TEST(ChildProcess, ThatIsMissingIsAnErrorWithItsPath) {
  const auto child = ChildProcess::start({"/no/such/program"});
  ASSERT_FALSE(child);
  EXPECT_EQ(child.error().message(), "/no/such/program: cannot be run: No such file or directory");
}

}  // namespace
}  // namespace redoubt::platform
