#include "tests/script/test_script.hpp"

namespace redoubt::script {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// It makes random changes to a nest of tables, some of which are shared, and reads them back.
const std::string kChurn = in_hook(R"(
  local at = storage
  for _ = 1, 30 do
    local key = ({ math.random(9), math.random(4) + 0.5, "k" .. math.random(5), true })[math.random(4)]
    if type(at[key]) == "table" then
      at = at[key]
    else
      at[key] = ({ {}, storage, math.random(), math.random(1 << 60), "text", false })[math.random(7)]
    end
  end
  local seen = ""
  for key, value in pairs(at) do seen = seen .. tostring(key) .. tostring(value) end
  game.say(seen:sub(1, 200)))");

TEST(Storage, ANewInterpreterGoesOnAsTheOldOneDoes) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    TestScript kept(kChurn, seed);
    for (int tick = 0; tick < 20; ++tick) {
      TestScript fresh(kChurn, seed);
      fresh.state = kept.state;
      ASSERT_EQ(kept.raise(), "");
      ASSERT_EQ(fresh.raise(), "");
      ASSERT_EQ(fresh.state.storage, kept.state.storage);
      ASSERT_EQ(fresh.said.back(), kept.said.back());
    }
    EXPECT_GT(kept.state.storage.size(), 100);
  }
}

TEST(Storage, KeepsTypesAndSharedTables) {
  TestScript test(R"(
    storage.a = { 1, 1.0, "x\0y", 1 / 0 }
    storage.b = storage.a
    storage.self = storage
  )" + in_hook(R"(
    local a = storage.a
    assert(a == storage.b and storage.self == storage and a[3] == "x\0y" and a[4] == math.huge)
    game.say(math.type(a[1]) .. " " .. math.type(a[2])))"));
  EXPECT_EQ(test.raise(), "");
  EXPECT_THAT(test.said, ElementsAre("integer float"));
}

TEST(Storage, Version1StillLoads) {
  const std::vector<std::uint8_t> version_1{1, 5, 4, 0, 0, 0,  // a table of four
                                            2, 1, 0, 0, 0, 0,   0,  0, 0, 3, 0,
                                            0, 0, 0, 0, 0, 4,   64,              // [1] = 2.5
                                            4, 1, 0, 0, 0, 'a', 6,  0, 0, 0, 0,  // a = storage
                                            0, 1, 1, 0};  // [false] = true, [true] = false
  TestScript test(
      in_hook("assert(storage.a[1] == 2.5 and storage[false] == true and storage[true] == false)"));
  test.state.storage = version_1;
  EXPECT_EQ(test.raise(), "");
  EXPECT_EQ(test.state.storage, version_1);
}

TEST(Storage, ThatIsCutShortOrFromANewerReleaseIsAnError) {
  const std::string text = "storage.list = { 1, 2.5, 'three', { true } }";
  const std::vector<std::uint8_t> whole = TestScript(text).state.storage;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    TestScript test(text);
    test.state.storage.resize(size);
    EXPECT_THAT(test.raise(), HasSubstr("damaged")) << size;
  }
  TestScript newer(text);
  newer.state.storage[0] = 2;
  EXPECT_THAT(newer.raise(), HasSubstr("newer Redoubt"));
}

TEST(Storage, HoldsOnlyPlainDataWithinItsLimits) {
  EXPECT_EQ(error_in("storage.a = { [3] = print }"),
            "test.lua:1: storage.a[3] is a function, and storage holds only numbers, strings, "
            "booleans and tables");
  EXPECT_THAT(error_in("storage.x = 0 / 0"), HasSubstr("storage.x is not a number"));
  EXPECT_THAT(error_in("storage[{}] = 1"), HasSubstr("keys must be"));
  EXPECT_THAT(error_in("storage = 5"), HasSubstr("must stay a table"));
  EXPECT_THAT(error_in("for i = 1, 15000 do storage[i] = i end"), HasSubstr("more than 256 KiB"));
  EXPECT_EQ(error_in("for i = 1, 14000 do storage[i] = i end"), "");
  EXPECT_THAT(error_in("for i = 1, 32 do storage = { storage } end"), HasSubstr("32 tables deep"));
  EXPECT_EQ(error_in("for i = 1, 31 do storage = { storage } end"), "");
}

TEST(StateOutsideStorage, IsAnErrorThatNamesIt) {
  const auto error_with = [](const std::string& top, const std::string& hook) {
    return TestScript(top + "\n" + in_hook(hook)).raise();
  };
  const auto changed = [](const std::string& name) {
    return "test.lua:2: `" + name +
           "` was changed, but only `storage` is saved with a match; keep it there";
  };
  EXPECT_EQ(error_with("local count = 0", "count = count + 1"), changed("count"));
  EXPECT_EQ(error_with("local count = 1", "count = 1.0"), changed("count"));
  EXPECT_EQ(error_with("local later", "later = {}"), changed("later"));
  EXPECT_EQ(error_with("local t = { a = { 5 } }", "t.a[1] = 6"), changed("t.a[1]"));
  EXPECT_EQ(error_with("local t = { 5 }", "table.remove(t)"), changed("t"));
  EXPECT_EQ(error_with("LIST = {}", "table.insert(LIST, 1)"), changed("LIST[1]"));
  EXPECT_THAT(error_with("local s = storage", "print(s.x)"),
              HasSubstr("`s` is a table of `storage`"));
  EXPECT_THAT(error_with("local name = ('a'):rep(200) for i = 1, 3000 do _ENV[name .. i] = {} end",
                         "_ENV[name .. 7].x = 1"),
              HasSubstr("was changed"));
  EXPECT_EQ(error_with("local t = {}", "storage.t = t storage.t.x = 1"), changed("t.x"));
  EXPECT_EQ(error_with("local step = pairs{ 1, 2 }", "step()"), changed("step"));
  EXPECT_EQ(error_with("local word = ('a b'):gmatch('%a')", "word()"), changed("word"));
  EXPECT_THAT(error_with("do local n = 0 function count() n = n + 1 end end", "count()"),
              HasSubstr("test.lua:1: `n` was changed"));
  for (const char* top : {"", "total = 0"}) {
    EXPECT_THAT(error_with(top, "\ntotal = 1"),
                HasSubstr(R"(test.lua:3: the global "total" cannot be set in a hook)"));
  }
}

TEST(StateOutsideStorage, ConstantsAndHelpersAreFine) {
  TestScript test(R"(
    local NAN, LIST = 0 / 0, { 3, 4 }
    SCALE = 10
    function scaled(i) return LIST[i] * SCALE end
  )" + in_hook("local sum = NAN ~= NAN and scaled(1) + scaled(2) game.say(tostring(sum))"));
  EXPECT_EQ(test.raise(), "");
  EXPECT_EQ(test.raise(), "");
  EXPECT_THAT(test.said, ElementsAre("70", "70"));
}

}  // namespace
}  // namespace redoubt::script
