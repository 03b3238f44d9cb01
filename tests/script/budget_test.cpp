#include "tests/script/test_script.hpp"

namespace redoubt::script {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// Each must be stopped on its own line: in a hook, under pcall, and at the top level.
void expect_stopped(const std::string& code, const std::string& cause) {
  const auto is_stopped = AllOf(StartsWith("test.lua:2: "), HasSubstr(cause));
  EXPECT_THAT(error_in("\n" + code), is_stopped) << code;
  EXPECT_THAT(error_in("while true do pcall(function()\n" + code + " end) end"), is_stopped)
      << code;
  EXPECT_THAT(TestScript("\n" + code).raise(), is_stopped) << code;
}

TEST(Budget, StopsEndlessLoops) {
  for (const char* code :
       {"while true do end", "::again:: goto again", "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "string.gsub('a', 'a', function() while true do end end)"}) {
    expect_stopped(code, "more than 1000000 instructions");
  }
}

TEST(Budget, StopsMemoryHogs) {
  expect_stopped("local s = ('a'):rep(4000) local t = {} for i = 1, 1e9 do t[i] = s .. i end",
                 "more than 16 MiB of memory");
  expect_stopped("local function f() return 1 + f() end f()", "more than 16 MiB of memory");
  expect_stopped("local s = 'a' while true do s = s .. s end", "longer than 4096 bytes");
}

TEST(Budget, RefusesLongLibraryCallsBeforeTheyBegin) {
  for (const char* code :
       {"string.find(('a'):rep(100), ('a*'):rep(20) .. 'b')",
        "string.match(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60))",
        "string.find(('^'):rep(100), '(' .. ('^*'):rep(9) .. ')b')",
        "string.find((']'):rep(100), ('[]]-'):rep(9) .. 'b')",
        "string.find(('a'):rep(4000), '%a+$')", "string.gsub(('a'):rep(4000), '.-.-.-b', '')",
        "string.find(('('):rep(4000), '%b()')",
        "for _ in string.gmatch(('a'):rep(4000), '(.*)(.*)%1b') do end", "string.rep('', 1e15)",
        "string.rep('a', '1000000000')", "table.move({}, 1, 1e15, 1)",
        "table.move({}, math.mininteger, math.maxinteger, 1)", "table.unpack({}, 1, 1e9)",
        "table.concat({}, '', 1, 1e15)"}) {
    expect_stopped(code, "could take more than the 1000000 instructions");
  }
}

TEST(Budget, CountsTheWorkInsideLibraryCalls) {
  const std::string sparse = "local t = {} for i = 62, 0, -1 do t[1 << i] = 1 end ";
  const std::string long_strings =
      R"(local s, t = ('\0'):rep(4000), {} for i = 1, 5000 do t[i] = s end )";
  for (const std::string& code :
       {sparse + "table.insert(t, 1, 1)", sparse + "table.remove(t, 1)",
        sparse + "table.sort(t, function() end)", long_strings + "table.sort(t)",
        long_strings + "table.concat(t)", long_strings + "math.max(table.unpack(t))"}) {
    expect_stopped(code, "1000000 instructions");
  }
}

// Keys that collide make these slow, with no instruction run.
TEST(Budget, ReadsTheClockWhileItLoadsAndSavesState) {
  for (const char* top :
       {"for i = 1, 2000 do storage[i] = i end", "BIG = {} for i = 1, 5000 do BIG[i] = i end"}) {
    double now_s = 0;
    double step_s = 0;
    TestScript test(top + ("\n" + in_hook("")), 1, [&] { return now_s += step_s; });
    ASSERT_EQ(test.raise(), "");
    step_s = 0.05;
    EXPECT_THAT(test.raise(), HasSubstr("more than 0.25 s"));
  }
}

TEST(Budget, StopsSlowInstructionsByTheClock) {
  double now_s = 0;
  TestScript test(in_hook("\nfor i = 1, 1e4 do end"), 1, [&] { return now_s += 0.1; });
  EXPECT_EQ(test.raise(), "test.lua:2: the script ran for more than 0.25 s in one tick");
}

TEST(Budget, IsRenewedEachTick) {
  TestScript test(in_hook("for i = 1, 100000 do local garbage = { i } end"));
  for (int i = 0; i < 10; ++i) ASSERT_EQ(test.raise(), "");
}

TEST(Budget, IsSharedByTheHooksOfATick) {
  const std::string hook = in_hook("for i = 1, 600000 do end");
  EXPECT_EQ(TestScript(hook).raise(), "");
  EXPECT_THAT(TestScript(hook + "\n" + hook).raise(),
              StartsWith("test.lua:3: the script ran more"));
}

TEST(Budget, LimitsTheSourceAndItsConstants) {
  EXPECT_EQ(TestScript(std::string((128 * 1024) + 1, ' ')).raise(),
            "test.lua: a script can be 128 KiB long");
  EXPECT_THAT(TestScript("BIG = {} for i = 1, 20001 do BIG[i] = i end").raise(),
              HasSubstr("more than 20000 values outside storage"));
}

}  // namespace
}  // namespace redoubt::script
