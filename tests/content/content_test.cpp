#include "server/content/content.hpp"

#include <gtest/gtest.h>

#include "server/games/defense/bundled_rules.hpp"
#include "shared/core/embedded.hpp"
#include "shared/core/file.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::content {

EmbeddedFiles test_files();

namespace {

TEST(Content, TheDefaultsAndAllBundledRulesLoad) {
  EXPECT_EQ(problem_of(load_map(kDefaultMap)), "no problem");
  EXPECT_EQ(problem_of(defense::load_rules(defense::kDefaultRules)), "no problem");
  for (const std::string& name : defense::bundled_rules())
    EXPECT_EQ(defense::load_rules(name).value().name, name);
}

TEST(Content, AWordIsABundledNameAndAnythingElseAPath) {
  EXPECT_EQ(load_map("Meadow").value().name, "meadow");
  EXPECT_EQ(load_map("tests/terrain/fixtures/bridge.obj").value().name, "bridge");
  EXPECT_EQ(defense::load_rules("tests/games/defense/fixtures/rules_v1.toml").value().name,
            "rules_v1");
  EXPECT_EQ(problem_of(load_map("meadow.toml")), "meadow.toml: no such file");
}

TEST(Content, AnUnknownNameListsTheKnownOnes) {
  const std::string problem = problem_of(load_map("medow"));
  EXPECT_TRUE(problem.starts_with("unknown map \"medow\"")) << problem;
  for (const std::string& name : bundled_maps()) EXPECT_NE(problem.find(name), std::string::npos);
  EXPECT_NE(problem_of(defense::load_rules("")).find(defense::kDefaultRules), std::string::npos);
}

TEST(Embedding, KeepsEveryByteValue) {
  const std::string bytes = read_file("tests/content/fixtures/all bytes.bin", 256).value();
  EXPECT_EQ(find_embedded(test_files(), "fixtures/all bytes.bin"), bytes);
  EXPECT_EQ(find_embedded(test_files(), "absent"), std::nullopt);
}

}  // namespace
}  // namespace redoubt::content
