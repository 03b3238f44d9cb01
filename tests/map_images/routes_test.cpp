#include <fmt/format.h>
#include <gtest/gtest.h>

#include <future>
#include <nlohmann/json.hpp>

#include "server/map_images/texture_routes.hpp"
#include "tests/map_images/yard.hpp"
#include "tests/support/defense.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/texture/pictures.hpp"

namespace redoubt::map_images {
namespace {

using net::Response;
using net::Status;
using nlohmann::json;

std::future<Response> send(TextureRoutes& routes, const std::string& target,
                           const std::string& method = "GET", const std::string& network = "") {
  const auto answer = std::make_shared<std::promise<Response>>();
  const std::size_t mark = std::min(target.find('?'), target.size());
  const net::Request request{.method = method,
                             .path = "/api/textures" + target.substr(0, mark),
                             .peer = {.network = network},
                             .query = target.substr(std::min(mark + 1, target.size()))};
  EXPECT_TRUE(
      routes(request, [answer](Response response) { answer->set_value(std::move(response)); }));
  return answer->get_future();
}

json texture_at(TextureRoutes& routes, const std::string& query) {
  return json::parse(send(routes, "?" + query).get().body).at("texture");
}

Response part_of(TextureRoutes& routes, const json& texture, int number) {
  return send(routes, fmt::format("/{}/{}", texture["hash"].get<std::string>(), number)).get();
}

class TextureServing : public testing::Test {
 protected:
  TextureServing() { catalog.add_loaded_map(yard, {}); }

  const ScratchFolder folder;
  const host::LoadedMap yard = ground_of(yard_text());
  host::Catalog catalog{defense::only_defense()};
};

TEST_F(TextureServing, NothingIsBakedUntilItIsAskedForAndThePartsMakeTheFile) {
  const std::string image = folder.write("own.png", png_of(texture::Image({1025, 513})));
  catalog.add_loaded_map(ground_of(yard_text(), "old town"),
                         {.ground_image = read_ground_image(image)});
  TextureRoutes routes(catalog, folder.path());
  EXPECT_FALSE(std::filesystem::exists(folder.path("textures")));

  const json texture = texture_at(routes, "side=2048&map=old%20town");
  EXPECT_EQ(texture["painted"], false);
  ASSERT_EQ(texture["parts"], 2);
  const Response first = part_of(routes, texture, 0);
  EXPECT_EQ(first.content().size(), TextureRoutes::kPartBytes);
  const std::string file =
      std::string(first.content()).append(part_of(routes, texture, 1).content());
  EXPECT_TRUE(part_of(routes, texture, 0).content().data() == first.content().data());
  EXPECT_EQ(texture["bytes"], file.size());
  const std::filesystem::directory_iterator cached(folder.path("textures"));
  EXPECT_TRUE(file == folder.read("textures/" + cached->path().filename().string()));
  EXPECT_EQ(part_of(routes, texture, 2).status, Status::not_found);
}

TEST_F(TextureServing, AMapThatIsGoneOrHasChangedHasNone) {
  TextureRoutes routes(catalog, {});
  const auto of_shape = [&](const host::LoadedMap& ground) {
    return texture_at(routes, fmt::format("map=yard&shape={}", shape_of(ground.level->map())));
  };
  const host::LoadedMap earlier = ground_of(yard_text("theme = 'ash'"));
  EXPECT_EQ(of_shape(earlier), nullptr);
  EXPECT_EQ(of_shape(yard)["painted"], true);
  EXPECT_EQ(of_shape(earlier), nullptr);
  EXPECT_EQ(texture_at(routes, "map=gone"), nullptr);
}

TEST_F(TextureServing, AnEarlierVersionHasItsOwnForAsLongAsAMatchIsOnIt) {
  TextureRoutes routes(catalog, {});
  const std::string image = folder.write("own.png", png_of(texture::Image({8, 8})));
  catalog.add_loaded_map(ground_of(yard_text("theme = 'ash'")),
                         {.ground_image = read_ground_image(image)});
  SerialFork fork;
  auto in_a_match = catalog.map(defense::game_type(), "yard", fork).value().level;
  const std::string earlier = fmt::format("map=yard&shape={}", shape_of(in_a_match->map()));

  std::filesystem::remove(image);
  catalog.add_loaded_map(yard, {});
  EXPECT_EQ(texture_at(routes, "map=yard")["painted"], true);
  EXPECT_EQ(texture_at(routes, earlier)["painted"], false);
  catalog.remove_map("yard");
  EXPECT_EQ(texture_at(routes, "map=yard"), nullptr);
  EXPECT_EQ(texture_at(routes, earlier)["painted"], false);
  in_a_match.reset();
  EXPECT_EQ(texture_at(routes, earlier), nullptr);
}

TEST_F(TextureServing, ANewImageOnTheSameGroundReplacesTheCachedTexture) {
  TextureRoutes routes(catalog, {});
  EXPECT_EQ(texture_at(routes, "map=yard")["painted"], true);
  const std::string image = folder.write("own.png", png_of(texture::Image({8, 8})));
  catalog.add_loaded_map(yard, {.ground_image = read_ground_image(image)});
  EXPECT_EQ(texture_at(routes, "map=yard")["painted"], false);
}

TEST_F(TextureServing, OneThatWasDroppedFromMemoryComesBackWhenAskedForAgain) {
  catalog.add_loaded_map(ground_of(yard_text("theme = 'ash'"), "pit"), {});
  TextureRoutes routes(catalog, {}, 30'000);
  const json first = texture_at(routes, "map=yard");
  const json second = texture_at(routes, "map=pit");
  EXPECT_EQ(part_of(routes, first, 0).status, Status::not_found);
  EXPECT_EQ(part_of(routes, second, 0).status, Status::ok);
  EXPECT_EQ(texture_at(routes, "map=yard"), first);
  EXPECT_EQ(part_of(routes, first, 0).status, Status::ok);
}

TEST_F(TextureServing, AnotherServerBakesAPartThatComesWithItsQuery) {
  catalog.add_loaded_map(ground_of(yard_text("theme = 'ash'"), "pit"), {});
  TextureRoutes first(catalog, {});
  TextureRoutes second(catalog, {});
  const json texture = texture_at(first, "map=yard");
  const std::string path = fmt::format("/{}/0", texture["hash"].get<std::string>());
  for (const char* query : {"", "?map=pit", "?map=gone", "?map=yard&shape=1"}) {
    EXPECT_EQ(send(second, path + query).get().status, Status::not_found) << query;
  }
  EXPECT_TRUE(send(second, path + "?map=yard").get().content() ==
              part_of(first, texture, 0).content());
}

TEST_F(TextureServing, ASlowBakeHoldsUpNeitherTheCallerNorWhatIsReady) {
  std::promise<void> release;
  catalog.add_map("slow", [released = release.get_future().share()]() -> Result<terrain::Map> {
    released.wait();
    return fail("slow", "it is broken");
  });
  TextureRoutes routes(catalog, {});
  const json ready = texture_at(routes, "map=yard");
  std::vector<std::future<Response>> waiting(TextureRoutes::kMaxWaiting);
  for (auto& each : waiting) each = send(routes, "?map=slow");
  EXPECT_EQ(send(routes, "?map=slow").get().status, Status::unavailable);
  EXPECT_EQ(texture_at(routes, "map=yard"), ready);
  release.set_value();
  for (auto& each : waiting) EXPECT_EQ(each.get().status, Status::internal_error);
}

TEST_F(TextureServing, OneAddressNeitherFillsTheQueueNorGoesAheadOfAnother) {
  std::promise<void> release_first;
  std::promise<void> release_second;
  for (auto [name, release] : {std::pair("first", &release_first), {"second", &release_second}}) {
    catalog.add_map(name, [released = release->get_future().share()]() -> Result<terrain::Map> {
      released.wait();
      return fail("slow", "it is broken");
    });
  }
  TextureRoutes routes(catalog, {});
  std::ignore = send(routes, "?map=first", "GET", "192.0.2.1");
  for (int i = 0; i < 5000; ++i) std::ignore = send(routes, "?map=second", "GET", "192.0.2.1");
  std::future<Response> other = send(routes, "?map=yard", "GET", "192.0.2.2");
  release_first.set_value();
  EXPECT_EQ(other.wait_for(std::chrono::minutes(1)), std::future_status::ready);
  release_second.set_value();
  EXPECT_EQ(other.get().status, Status::ok);
}

TEST_F(TextureServing, BadRequestsAreRefused) {
  TextureRoutes routes(catalog, {});
  for (const char* query : {"", "?mapx=yard", "?map=yard&side=1000", "?map=yard&side=",
                            "?map=yard&shape=-1", "?map=yard&shape=4294967296"}) {
    EXPECT_EQ(send(routes, query).get().status, Status::bad_request) << query;
  }
  const std::string hash = "/" + texture_at(routes, "map=yard")["hash"].get<std::string>();
  for (const std::string& path : {std::string("/"), hash, hash + "/", hash + "/-1", hash + "0/0"}) {
    EXPECT_EQ(send(routes, path).get().status, Status::not_found) << path;
  }
  EXPECT_EQ(send(routes, "?map=yard", "POST").get().allow, "GET, HEAD");
  EXPECT_FALSE(routes({.method = "GET", .path = "/api/texturesque"}, {}));
}

}  // namespace
}  // namespace redoubt::map_images
