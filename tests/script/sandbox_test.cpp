#include "tests/script/test_script.hpp"

namespace redoubt::script {
namespace {

using testing::HasSubstr;

TEST(Sandbox, HasNothingThatReachesOutside) {
  for (const char* name :
       {"io",           "os",           "debug",     "package",     "require",
        "load",         "loadfile",     "dofile",    "coroutine",   "collectgarbage",
        "getmetatable", "setmetatable", "rawset",    "xpcall",      "warn",
        "_G",           "string.dump",  "('').dump", "string.pack", "math.randomseed"}) {
    EXPECT_EQ(value_of(name), "nil") << name;
  }
  EXPECT_THAT(TestScript("\x1bLuaT").raise(), HasSubstr("compiled Lua"));
}

TEST(Sandbox, ShowsNoAddress) {
  EXPECT_EQ(value_of("{}"), "table");
  EXPECT_EQ(value_of("('%s %s %5s'):format(print, math, 1.5)"), "function userdata   1.5");
  EXPECT_THAT(value_of("('%-9p'):format('a')"), HasSubstr("cannot format addresses"));
  EXPECT_EQ(value_of("('100%%p'):format()"), "100%p");
}

TEST(Sandbox, LibrariesCannotBeChanged) {
  EXPECT_EQ(error_in("math.pi = 3"), "test.lua:1: a library cannot be changed");
  EXPECT_THAT(error_in("table.insert(game, 1)"), HasSubstr("table expected"));
}

TEST(Pairs, GoesInOrderAndSkipsWhatWasRemoved) {
  const std::string table = "local t, s = { b = 1, [true] = 1, [2.5] = 1, a = 1, 7, [-3] = 1 }, ''";
  EXPECT_EQ(
      value_of("s", table + " for k in pairs(t) do s = s .. tostring(k) .. ' ' t.b = nil end"),
      "-3 1 2.5 a true ");
  EXPECT_EQ(
      value_of("s", table + " for k in next, t do s = s .. tostring(k) .. ' ' t[k] = nil end"),
      "-3 1 2.5 a b true ");
  EXPECT_EQ(value_of("next({})"), "nil");
  EXPECT_THAT(error_in("for _ in pairs{ [{}] = 1 } do end"), HasSubstr("others have no order"));
}

TEST(Length, DependsOnlyOnTheKeys) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    TestScript test(in_hook(R"(
      local a, b = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 }, {}
      for i = 15, 1, -1 do
        if math.random(3) == 1 then a[i] = nil else b[i] = 1 end
      end
      b[16] = 1
      assert(#a == #b and (#a == 0 or a[#a]) and not a[#a + 1])
      assert(select("#", table.unpack(a)) == #a)
      table.insert(a, 2) table.insert(b, 2)
      assert(table.remove(a) == table.remove(b) and #a == #b))"),
                    seed);
    EXPECT_EQ(test.raise(), "") << seed;
  }
}

TEST(Length, KeepsItsPrecedenceAndLeavesStringsAndCommentsAlone) {
  EXPECT_EQ(value_of("-#'abc' + 2 ^ #{ 1, 2 } * #{ 1 } .. #'ab'"), "1.02");
  EXPECT_EQ(value_of(R"('#\'#' .. "#\\" .. [==[#]]#]==] .. --[[ ' ]] #"#" -- " #)"
                     "\n"),
            R"(#'##\#]]#1)");
  EXPECT_EQ(value_of("t[#t]", "local t = { [#{ 1 }] = 7 }"), "7");
  EXPECT_EQ(value_of("#nothing"), "test.lua:1: attempt to get length of a nil value");
  EXPECT_THAT(value_of("2 ^ false"), HasSubstr("arithmetic on a boolean"));
  EXPECT_EQ(TestScript("# a comment").raise(), "test.lua:1: unexpected symbol near '#'");
}

TEST(Sort, IsStableForSeededLists) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    TestScript test(in_hook(R"(
      local list = {}
      for i = 1, math.random(0, 300) do list[i] = { key = math.random(9), position = i } end
      local size = #list
      table.sort(list, function(a, b) return a.key < b.key end)
      assert(#list == size)
      for i = 2, size do
        local a, b = list[i - 1], list[i]
        assert(a.key < b.key or (a.key == b.key and a.position < b.position))
      end)"),
                    seed);
    EXPECT_EQ(test.raise(), "") << seed;
  }
  EXPECT_EQ(value_of("table.concat(t)", "local t = { 3, 1, 2 } table.sort(t)"), "123");
}

TEST(MathRandom, FollowsTheSeedAndStaysInRange) {
  const auto draws = [](std::uint64_t seed) {
    TestScript test(in_hook(R"(
      local unit, die, wide = math.random(), math.random(6), math.random(math.mininteger, math.maxinteger)
      assert(unit >= 0 and unit < 1 and die >= 1 and die <= 6 and math.random(-2, -2) == -2)
      game.say(unit .. " " .. die .. " " .. wide))"),
                    seed);
    for (int i = 0; i < 50; ++i) EXPECT_EQ(test.raise(), "");
    return test.said;
  };
  EXPECT_EQ(draws(1), draws(1));
  EXPECT_NE(draws(1), draws(2));
  EXPECT_NE(draws(1).at(0), draws(1).at(1));
}

TEST(Libraries, DoOrdinaryWorkAsLuaDoes) {
  EXPECT_EQ(value_of("(('A is about to fall, so build more towers in it. '):rep(8):match('(.-) is "
                     "(.-), (.*)'))"),
            "A");
  EXPECT_EQ(value_of("table.concat(table.move(table.move({ 1, 2, 3 }, 1, 3, 2), 2, 4, 1))"),
            "1233");
  EXPECT_THAT(value_of("('a'):find('a[')"), HasSubstr("malformed pattern"));
  const std::string text = "local text = ' ' .. ('key=2027-01-02, '):rep(60)";
  EXPECT_EQ(value_of("#text:match('^%s*(.-)%s*$')", text), "959");
  EXPECT_EQ(value_of("select(3, text:match('(%d+)%-(%d+)%-(%d+)'))", text), "02");
  EXPECT_EQ(value_of("select(2, text:gsub('(%w+)=([^,]*)', '%2'))", text), "60");
  EXPECT_EQ(
      value_of("s",
               "local s = '' for a, b in ('a=1, b=2'):gmatch('(%a)=(%d)') do s = s .. b .. a end"),
      "1a2b");
  EXPECT_EQ(value_of("(('a.b'):find('.', 1, true))"), "2");
  EXPECT_EQ(
      value_of("table.concat(t, ',')",
               "local t = { 1, 2 } table.insert(t, 1, 0) table.insert(t, 3) table.remove(t, 2)"),
      "0,2,3");
  EXPECT_EQ(value_of("math.max(table.unpack{ 4, 9, 2 }) + '1' + tonumber('10', 2)"), "12");
}

}  // namespace
}  // namespace redoubt::script
