// Maps and rules as people save them load like clean ones. ScratchFolder's path has a space and an
// accent.
#include <gmock/gmock.h>

#include "server/content/content.hpp"
#include "server/games/defense/bundled_rules.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::content {
namespace {

using testing::HasSubstr;

std::string text_of(const std::string& path) { return read_file(path, kMebibyte).value(); }

void expect_alike(const terrain::Map& saved, const terrain::Map& clean) {
  EXPECT_EQ(saved.terrain.size_m, clean.terrain.size_m);
  EXPECT_EQ(saved.terrain.ground.heights_m, clean.terrain.ground.heights_m);
  EXPECT_EQ(saved.terrain.mesh.vertices, clean.terrain.mesh.vertices);
  EXPECT_EQ(saved.terrain.mesh.triangles, clean.terrain.mesh.triangles);
  EXPECT_EQ(saved.terrain.blocks, clean.terrain.blocks);
  EXPECT_EQ(saved.spawns.size(), clean.spawns.size());
  EXPECT_EQ(saved.dressing.description, clean.dressing.description);
  EXPECT_EQ(saved.dressing.no_build, clean.dressing.no_build);
  EXPECT_EQ(saved.dressing.props.size(), clean.dressing.props.size());
}

TEST(AsSaved, AMapFromNotepadLoadsLikeTheBundledOne) {
  const ScratchFolder folder;
  for (const std::string& name : bundled_maps()) {
    const std::string text = as_saved_on_windows(text_of("server/content/maps/" + name + ".toml"));
    const terrain::Map map = load_map(folder.write("Vallée Perdue.TOML", text)).value();
    EXPECT_EQ(map.name, "Vallée Perdue");
    expect_alike(map, load_map(name).value());
  }
}

TEST(AsSaved, RulesFromNotepadLoadLikeTheBundledOnes) {
  const ScratchFolder folder;
  for (const std::string& name : defense::bundled_rules()) {
    const std::string text =
        as_saved_on_windows(text_of("server/games/defense/rules/" + name + ".toml"));
    const defense::Rules clean = defense::load_rules(name).value();
    if (clean.script) folder.write(clean.script->name, as_saved_on_windows(clean.script->text));
    const defense::Rules saved = defense::load_rules(folder.write("Mes Règles.TOML", text)).value();
    if (clean.script) {
      EXPECT_EQ(trim(saved.script.value().text), trim(clean.script->text));
    }
    EXPECT_EQ(saved.name, "Mes Règles");
    EXPECT_EQ(saved.description, clean.description);
    EXPECT_EQ(saved.starting_credits, clean.starting_credits);
    EXPECT_EQ(saved.structures.back().name, clean.structures.back().name);
    EXPECT_EQ(saved.waves.back().start_s, clean.waves.back().start_s);
    if (clean.waves.back().groups.empty()) continue;  // its script fills it
    EXPECT_EQ(saved.waves.back().groups.back().count, clean.waves.back().groups.back().count);
  }
}

TEST(AsSaved, AnObjWithQuadsNegativeIndicesAndNoMaterialFileLoadsLikeAPlainOne) {
  const ScratchFolder folder;
  const std::string corners = "v 0 0 0\nv 0 0 9\nv 9 1 9\nv 9 1 0\n";
  folder.write("modèles 3D/Le Pré.OBJ",
               as_saved_on_windows("mtllib Le Pré.mtl\no Pré\n" + corners +
                                   "vn 0 1 0\nusemtl Herbe\nf -4//1 -3//1 -2//1 -1//1\n"));
  const std::string map = folder.write(
      "pré.Toml", as_saved_on_windows("version = 1\n[terrain]\nfile = 'modèles 3D\\Le Pré.OBJ'\n"));
  expect_alike(load_map(map).value(),
               load_map(folder.write("plain.obj", corners + "f 1 2 3\nf 1 3 4\n")).value());
}

TEST(AsSaved, AGltfFromAWindowsEditorLoadsLikeACleanOne) {
  const ScratchFolder folder;
  const std::string clean = "tests/terrain/fixtures/yard.gltf";
  expect_alike(load_map(folder.write("La Cour.GLTF", as_saved_on_windows(text_of(clean)))).value(),
               load_map(clean).value());
}

TEST(AsSaved, AMisspeltKeyGetsItsFileItsLineAndASuggestion) {
  const ScratchFolder folder;
  const std::string map = folder.write(
      "é.toml", as_saved_on_windows("version = 1\n\nthem = 'snow'\ngenerator.size_m = [16, 16]"));
  EXPECT_EQ(problem_of(load_map(map)), map + ":3: unknown key \"them\"; did you mean \"theme\"?");
  const std::string rules = folder.write(
      "r.toml", as_saved_on_windows("\nbase_helth = 5\n" +
                                    text_of("server/games/defense/rules/classic.toml")));
  EXPECT_EQ(problem_of(defense::load_rules(rules)),
            rules + ":2: unknown key \"base_helth\"; did you mean \"base_health\"?");
}

// The files are sparse, and far larger than memory: reading one first would never end.
TEST(AsSaved, AFilePastItsLimitIsRefusedUnread) {
#ifdef _WIN32
  constexpr std::size_t kMebibytes = 2'000;  // files here are not sparse
#else
  constexpr std::size_t kMebibytes = 100'000;
#endif
  const ScratchFolder folder;
  for (const char* name : {"a.toml", "a.glb", "a.gltf", "a.obj", "a.png", "a.map"}) {
    const std::string path = folder.write(name, "#");
    std::filesystem::resize_file(path, kMebibytes * kMebibyte);
    EXPECT_THAT(problem_of(load_map(path)),
                HasSubstr("too large: " + std::to_string(kMebibytes) + " MiB, and the limit is"));
    std::filesystem::remove(path);
  }
}

TEST(AsSaved, AMapPastTheLongestSideIsRefusedBeforeItIsBaked) {
  const ScratchFolder folder;
  for (const auto& [name, text] :
       {std::pair("a.toml", "version = 1\ngenerator.size_m = [2050, 64]"),
        {"a.obj", "v 0 0 0\nv 0 0 2050\nv 64 0 0\nf 1 2 3\n"}}) {
    EXPECT_THAT(problem_of(load_map(folder.write(name, text))), HasSubstr("to 2048"));
  }
}

}  // namespace
}  // namespace redoubt::content
