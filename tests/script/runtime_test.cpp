#include "tests/script/test_script.hpp"

namespace redoubt::script {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Hooks, RunInTheOrderTheyWereSetAndOnlyForTheirSubject) {
  TestScript test(R"(
    script.on_death("tank", function(death) game.say("tank " .. death.count) end)
    script.on_death(function(death) game.say{ text = "any", times = death.count } end))");
  EXPECT_EQ(test.raise({"death", "soldier", Record{{"count", 1}}}), "");
  EXPECT_EQ(test.raise({"death", "tank", Record{{"count", 2}}}), "");
  EXPECT_THAT(test.said, ElementsAre("any", "tank 2", "any", "any"));
  EXPECT_TRUE(test.runtime->has_hook("death", "soldier"));
  EXPECT_FALSE(test.runtime->has_hook("tick"));
}

TEST(Hooks, ThatCannotBeMeantAreRefused) {
  EXPECT_EQ(TestScript("\nscript.on_death('tnak', print)").raise(),
            R"(test.lua:2: script.on_death: unknown kind "tnak"; did you mean "tank"?)");
  EXPECT_EQ(TestScript("script.on_tick(5)").raise(), "test.lua:1: script.on_tick: give a function");
  EXPECT_THAT(error_in("script.on_tick(print)"), HasSubstr("hooks are set at the top level"));
  EXPECT_THAT(TestScript("game.say('hi')").raise(), HasSubstr("works only in a hook"));
  EXPECT_THAT(TestScript("for i = 1, 257 do script.on_tick(print) end").raise(),
              HasSubstr("there can be 256 hooks"));
}

TEST(Errors, NameTheFileAndTheLine) {
  EXPECT_EQ(TestScript("\n\nif then").raise(), "test.lua:3: unexpected symbol near 'then'");
  EXPECT_EQ(error_in("\nlocal a\nreturn a.b"),
            "test.lua:3: attempt to index a nil value (local 'a')");
  EXPECT_EQ(error_in("\nerror('no: never')"), "test.lua:2: no: never");
  EXPECT_EQ(error_in("\nerror('bare', 0)"), "test.lua:2: bare");
  EXPECT_EQ(error_in("\nerror({})"), "test.lua:2: error() was given no text");
  EXPECT_EQ(error_in("\nassert(false, 'a\\27[2Jb')"), R"(test.lua:2: a\x1b[2Jb)");
  EXPECT_THAT(error_in("\nstring.rep()"), StartsWith("test.lua:2: bad argument #1"));
}

TEST(Calls, CheckEveryArgument) {
  EXPECT_EQ(value_of("game.say{ text = 'a', times = 0 }.lines"), "0");
  const auto problem = [](const std::string& call) { return error_in(call).substr(12); };
  EXPECT_EQ(problem("game.say{ txet = 'a' }"),
            R"(game.say: unknown key "txet"; did you mean "text"?)");
  EXPECT_EQ(problem("game.say()"), "game.say: text is missing");
  EXPECT_EQ(problem("game.say(5)"), "game.say: text must be a string, not a number");
  EXPECT_EQ(problem("game.say('a', 2)"), "game.say takes one table, as in game.say{ text = ... }");
  EXPECT_EQ(problem("game.say{ 'a' }"),
            "game.say: each value needs its name, as in { text = ... }");
  EXPECT_EQ(problem("game.say{ text = 'a', times = 10 }"),
            "game.say: times must be from 0 to 9, not 10");
  EXPECT_THAT(problem("game.say{ text = 'a', times = 1.5 }"), HasSubstr("a whole number"));
  EXPECT_THAT(problem("game.say{ text = 'a', times = 0/0 }"), HasSubstr("NaN"));
  for (const char* text : {R"('a\nb')", R"('\xff')", "('a'):rep(201)"})
    EXPECT_THAT(problem(std::string("game.say(") + text + ")"), HasSubstr("one line of UTF-8"));
}

TEST(Calls, ThatAreRefusedCanBeCaught) { EXPECT_EQ(value_of("(pcall(game.say, 5))"), "false"); }

TEST(Timers, FireOnceOrRepeatUntilCancelled) {
  TestScript test(R"(
    script.set_timer{ name = "once", after_s = 0.1 }
    script.set_timer{ name = "again", every_s = 2 / 30 }
    script.on_timer(function(timer) game.say(timer.name) end)
    script.on_timer("again", function()
      storage.count = (storage.count or 0) + 1
      if storage.count == 3 then script.cancel_timer("again") end
    end))");
  EXPECT_FALSE(Runtime::has_due_timer(test.state, 1));
  EXPECT_TRUE(Runtime::has_due_timer(test.state, 2));
  for (int i = 0; i < 20; ++i) ASSERT_EQ(test.raise(), "");
  EXPECT_THAT(test.said, ElementsAre("again", "once", "again", "again"));
  EXPECT_TRUE(test.state.timers.empty());
  EXPECT_THAT(error_in("for i = 1, 65 do script.set_timer{ name = 't' .. i, after_s = 1 } end"),
              HasSubstr("64 timers"));
}

TEST(Timers, OneThatIsCancelledInItsLastTickDoesNotFire) {
  TestScript test(R"(
    script.set_timer{ name = "a", after_s = 0 }
    script.set_timer{ name = "b", after_s = 0 }
    script.on_timer(function(timer) game.say(timer.name) script.cancel_timer("b") end))");
  EXPECT_EQ(test.raise(), "");
  EXPECT_THAT(test.said, ElementsAre("a"));
}

TEST(Print, KeepsEscapedLinesUpToALimit) {
  TestScript test(in_hook(R"(for i = 1, 200 do print(i, {}, "\27") end)"));
  ASSERT_EQ(test.raise(), "");
  const std::vector<std::string> lines = test.runtime->take_printed();
  ASSERT_EQ(lines.size(), 100);
  EXPECT_EQ(lines[1], R"(2 table \x1b)");
}

}  // namespace
}  // namespace redoubt::script
