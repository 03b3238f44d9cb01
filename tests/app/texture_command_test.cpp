#include <gmock/gmock.h>

#include "server/texture/backends.hpp"
#include "tests/support/program.hpp"
#include "tests/texture/pictures.hpp"

namespace redoubt::texture {
namespace {

using app::Ending;
using app::Json;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class TextureCommand : public testing::Test {
 protected:
  Ending compress(std::string_view input, std::string_view output, app::Words flags = {}) {
    flags.insert(flags.begin(), {"texture", folder.path(input), folder.path(output)});
    return app::run("redoubt", flags);
  }

  [[nodiscard]] std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      names.push_back(entry.path().filename().string());
    }
    return names;
  }

  const ScratchFolder folder;
  const Image image = assorted_blocks({37, 22}, 1);
  const std::string path = folder.write("in.png", png_of(image));
};

TEST_F(TextureCommand, WritesTheFileThatItDescribes) {
  const Json json = json_of(compress("in.png", "out.dds", {"--json"}));
  const std::string file = folder.read("out.dds");
  const Bytes dds(file.begin(), file.end());
  EXPECT_EQ(json["backend"], "cpu");
  EXPECT_NEAR(json["psnr"].get<double>(), psnr(image, top_level(dds)), 0.001);
  EXPECT_GT(json["encode_ms"].get<double>(), 0);
  EXPECT_EQ(json["levels"], 6);
  EXPECT_EQ(json["bytes"], dds.size());

  EXPECT_EQ(compress("in.png", "out.dds", {"--backend", "plain", "--no-mipmaps"}).status, 0);
  EXPECT_EQ(folder.read("out.dds").substr(128), file.substr(128, std::size_t{10} * 6 * 8));
  EXPECT_THAT(files(), UnorderedElementsAre("in.png", "out.dds"));
}

TEST_F(TextureCommand, AnExactCopyStillGivesJson) {
  folder.write("dot.png", png_of(Image({1, 1})));
  EXPECT_EQ(json_of(compress("dot.png", "dot.dds", {"--json", "--threads", "3"}))["psnr"], 100);
}

TEST_F(TextureCommand, AFailureLeavesNoFileAndSparesAnOldOne) {
  folder.write("cut.png", folder.read("in.png").substr(0, 500));
  folder.write("wide.png", png_of(Image({20'000, 1})));
  folder.write("old.dds", "old");
  const auto expect_failure = [](const Ending& ending, const char* cause) {
    EXPECT_EQ(ending.status, 1);
    EXPECT_EQ(ending.output, "");
    EXPECT_THAT(ending.log, HasSubstr(cause));
  };
  expect_failure(compress("cut.png", "old.dds"),
                 "cut.png: cannot read the PNG: the file is cut off");
  expect_failure(compress("wide.png", "new.dds"), "wide.png: the image is too large");
  expect_failure(compress("none.png", "new.dds"), "none.png: no such file");
  expect_failure(compress("in.png", "none/new.dds"), "new.dds: cannot write the file");
  expect_failure(compress("in.png", "in.png"), "the output would replace the image");
  if (start_cuda()) {
    expect_failure(compress("in.png", "new.dds", {"--backend", "cuda"}), "CUDA");
  }
  EXPECT_EQ(compress("in.png", "new.dds", {"--backend", "gpu"}).status, 2);
  EXPECT_EQ(compress("in.png", "new.dds", {"--threads", "0"}).status, 2);
  EXPECT_THAT(files(), UnorderedElementsAre("in.png", "cut.png", "wide.png", "old.dds"));
  EXPECT_EQ(folder.read("old.dds"), "old");
}

}  // namespace
}  // namespace redoubt::texture
