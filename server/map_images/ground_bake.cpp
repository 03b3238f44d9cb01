#include "server/map_images/ground_bake.hpp"

#include <array>
#include <bit>
#include <chrono>
#include <utility>

#include "server/map_images/ground_paint.hpp"
#include "server/texture/encoder.hpp"
#include "server/texture/image_file.hpp"
#include "shared/core/file.hpp"
#include "shared/core/hash.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::map_images {
namespace {

using texture::Image;
using texture::Size;

constexpr float kMaxTexelM = 0.2F;

// Stays off the tick pool, and skips the remaining work once the server stops.
class HaltingFork final : public Fork {
 public:
  explicit HaltingFork(std::stop_token stop) : stop_(std::move(stop)) {}

  [[nodiscard]] bool has_halted() const { return stop_.stop_requested(); }

 private:
  void run(std::size_t count, Tasks tasks) override {
    for (std::size_t i = 0; i < count && !has_halted(); ++i) tasks(i, i + 1);
  }

  std::stop_token stop_;
};

// WebGL needs whole blocks at every level of a DXT1 texture, which only powers of two guarantee.
Size fitted(Size wanted, int max_side) {
  const auto power = [](int side) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(side)));
  };
  const Size size{power(wanted.width), power(wanted.height)};
  const int excess = std::max(1, std::max(size.width, size.height) / max_side);
  return {std::max(4, size.width / excess), std::max(4, size.height / excess)};
}

GroundPlan plan_of(const game::Level& level) {
  const stream::MapInfo& map = level.map();
  GroundPlan plan{*map.terrain, map.dressing, {map.base}, level.roads()};
  plan.camps.insert(plan.camps.end(), map.spawns.begin(), map.spawns.end());
  return plan;
}

std::uint64_t key_of(std::uint64_t source, Size size) {
  const auto facts =
      std::to_array<std::uint64_t>({kBakeVersion, source, static_cast<std::uint64_t>(size.width),
                                    static_cast<std::uint64_t>(size.height)});
  return hash_bytes(std::as_bytes(std::span(facts)));
}

struct CachedBaker {
  const std::string& map;
  const TextureFolder& folder;
  HaltingFork fork;

  template <class Draw>
  Result<std::vector<std::uint8_t>> find_or_bake(std::uint64_t key, const Draw& draw) {
    if (auto found = folder.find(key)) return std::move(*found);
    using namespace std::chrono;
    const steady_clock::time_point start = steady_clock::now();
    const Result<Image> image = draw();
    if (!image) return fail(image.error());
    auto dds = texture::encode_dds(*image, {}, fork);
    if (fork.has_halted()) return fail(map, "the server is stopping");
    log::info("textured {} at {} x {} in {} ms", map, image->size.width, image->size.height,
              (steady_clock::now() - start) / 1ms);
    if (const Result<> kept = folder.keep(key, dds.value()); !kept) {
      log::warn("the texture of {} is not cached: {}", map, kept.error().message());
    }
    return dds;
  }
};

}  // namespace

std::shared_ptr<const host::GroundImage> read_ground_image(const std::filesystem::path& path) {
  if (path.empty()) return nullptr;
  return std::make_shared<const host::GroundImage>(
      host::GroundImage{path.string(), read_file(path, texture::kMaxImageFileBytes)});
}

Result<GroundTexture> bake_texture(const host::LoadedMap& ground, const host::GroundImage* image,
                                   int max_side, const TextureFolder& folder,
                                   const std::stop_token& stop) {
  const stream::MapInfo& map = ground.level->map();
  CachedBaker baker{map.name, folder, HaltingFork(stop)};
  if (image != nullptr) {
    auto dds = image->bytes.and_then([&](const std::string& bytes) {
      const std::uint64_t source = hash_bytes(std::as_bytes(std::span(bytes)));
      return baker.find_or_bake(key_of(source, {max_side, max_side}), [&] {
        return texture::decode_image(bytes, image->source).map([&](const Image& own) {
          return resize(own, fitted(own.size, max_side), baker.fork);
        });
      });
    });
    if (dds) return GroundTexture{std::move(*dds), false};
    if (stop.stop_requested()) return fail(dds.error());
    log::warn("painting the ground of {} instead: {}", map.name, dds.error().message());
  }

  const Vec2 texels = map.terrain->size_m * (1 / kMaxTexelM);
  const Size size = fitted({static_cast<int>(texels.x), static_cast<int>(texels.z)}, max_side);
  // Each game paints its own roads on the same map.
  const std::string_view game = ground.level->type().name();
  const std::uint64_t source = hash_bytes(std::as_bytes(std::span(game)), ground.packed->digest);
  auto dds = baker.find_or_bake(
      key_of(source, size), [&] { return paint_ground(plan_of(*ground.level), size, baker.fork); });
  if (!dds) return fail(dds.error());
  return GroundTexture{std::move(*dds)};
}

std::uint32_t shape_of(const stream::MapInfo& map) {
  std::uint32_t hash = 2166136261U;
  const auto add = [&](float number) {
    // Adding zero turns -0 into 0, as the wire may.
    hash = std::rotl(hash ^ std::bit_cast<std::uint32_t>(number + 0.0F), 13) * 16777619U;
  };
  const auto add_point = [&](Vec3 point) {
    for (const float number : {point.x, point.y, point.z}) add(number);
  };
  const terrain::Terrain& terrain = *map.terrain;
  add(terrain.size_m.x);
  add(terrain.size_m.z);
  for (const float y : terrain.ground.heights_m) add(y);
  for (const Vec3 vertex : terrain.mesh.vertices) add_point(vertex);
  for (const Box& block : terrain.blocks) {
    add_point(block.min);
    add_point(block.max);
  }
  add_point(map.base);
  for (const Vec3 spawn : map.spawns) add_point(spawn);
  for (const terrain::Prop& prop : map.dressing.props) add_point(prop.at);
  for (const char letter : map.dressing.theme) add(static_cast<float>(letter));
  return hash;
}

}  // namespace redoubt::map_images
