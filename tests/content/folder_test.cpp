#include <gmock/gmock.h>

#include "server/content/content.hpp"
#include "tests/support/inputs.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::content {
namespace {

using testing::ElementsAre;

std::vector<std::string> listed(const ScratchFolder& folder, FileKind kind) {
  const std::vector<std::filesystem::path> paths = list_folder(folder.path(), kind).value();
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const auto& path : paths) names.push_back(path.filename().string());
  return names;
}

TEST(Folder, MapsAreListedByNameWithoutWhatLiesAroundThem) {
  const ScratchFolder folder;
  for (const char* name : {"Zoo.GLB", "île.obj", "île.mtl", "arena.map", "._arena.map", "notes.txt",
                           "ford.png", "ford.TOML", "old.toml/moor.toml"}) {
    folder.write(name, "#");
  }
  EXPECT_THAT(listed(folder, FileKind::map),
              ElementsAre("arena.map", "ford.TOML", "Zoo.GLB", "île.obj"));
}

TEST(Folder, ATerrainFileThatAMapUsesIsNoMapOfItsOwn) {
  const ScratchFolder folder;
  folder.write("ford.toml", as_saved_on_windows("[terrain]\nfile = '.\\river bed.png'\n"));
  folder.write("river bed.png", "#");
  folder.write("hills.png", "#");
  EXPECT_THAT(listed(folder, FileKind::map), ElementsAre("ford.toml", "hills.png"));
}

TEST(Folder, MapsAndRulesMayShareOneAndABrokenFileStaysListed) {
  const ScratchFolder folder;
  folder.write("ford.toml", "[generator]");
  folder.write("quick.toml", "[[wave]]");
  folder.write("broken.toml", "[[");
  folder.write("hills.png", "#");
  EXPECT_THAT(listed(folder, FileKind::map), ElementsAre("broken.toml", "ford.toml", "hills.png"));
  EXPECT_THAT(listed(folder, FileKind::rules), ElementsAre("broken.toml", "quick.toml"));
}

TEST(Folder, OneThatIsMissingOrTooFullIsRefused) {
  EXPECT_EQ(problem_of(list_folder("absent", FileKind::map)),
            "absent: cannot read the folder: No such file or directory");
  const ScratchFolder folder;
  for (std::size_t i = 0; i < kMaxFolderFiles; ++i) folder.write(std::to_string(i) + ".obj", "#");
  EXPECT_EQ(listed(folder, FileKind::map).size(), kMaxFolderFiles);
  folder.write("more.obj", "#");
  EXPECT_THAT(problem_of(list_folder(folder.path(), FileKind::map)),
              testing::EndsWith("the folder has 257 maps, and the limit is 256"));
}

}  // namespace
}  // namespace redoubt::content
