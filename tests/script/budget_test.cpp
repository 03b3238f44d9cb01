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
  const std::string sparse = "local t = {} for i = 50, 0, -1 do t[1 << i] = 1 end ";
  for (const std::string& code : std::vector<std::string>{
           "string.find(('a'):rep(100), ('a*'):rep(20) .. 'b')",
           "string.match(('a'):rep(60), ('a?'):rep(60) .. ('a'):rep(60))",
           "string.gsub(('a'):rep(4000), '.-.-.-b', '')",
           "for _ in string.gmatch(('a'):rep(4000), '(.*)(.*)%1b') do end", "string.rep('', 1e15)",
           "string.rep('a', '1000000000')", "table.move({}, 1, 1e15, 1)",
           "table.move({}, (1 << 62) - 1e7 // 1 | 0, 1 << 62, 1)", "table.unpack({}, 1, 1e9)",
           "table.concat({}, '', 1, 1e15)",
           "local s, t = ('a'):rep(4000), {} for i = 1, 1e4 do t[i] = s end table.concat(t)",
           "string.find(('^'):rep(100), '(' .. ('^*'):rep(9) .. ')b')",
           "string.find((']'):rep(100), ('[]]-'):rep(9) .. 'b')", sparse + "table.insert(t, 1, 1)",
           sparse + "table.remove(t, 1)", sparse + "table.sort(t)"}) {
    expect_stopped(code, "could take more than the 1000000 instructions");
  }
}

TEST(Budget, StopsSlowInstructionsByTheClock) {
  double now_s = 0;
  TestScript test(in_hook("\nfor i = 1, 1e4 do end"), 1, [&] { return now_s += 0.1; });
  EXPECT_EQ(test.raise(), "test.lua:2: the script ran for more than 0.5 s in one tick");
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
