// Answers /api/textures and all below it, baking on a thread of its own. See docs/protocol.md.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "server/map_images/ground_bake.hpp"
#include "server/net/http.hpp"
#include "server/net/request_queue.hpp"
#include "server/net/unread_bodies.hpp"

namespace redoubt::map_images {

// Nothing is baked until a client asks for it.
class TextureRoutes {
 public:
  static constexpr std::size_t kMaxWaiting = 256;  // per network
  static constexpr std::size_t kMaxCachedBytes = std::size_t{128} << 20U;
  static constexpr std::size_t kPartBytes = std::size_t{1} << 20U;

  // With no data folder, textures are kept only in memory.
  TextureRoutes(host::Catalog& catalog, const std::filesystem::path& data_dir,
                std::size_t max_cached_bytes = kMaxCachedBytes);
  TextureRoutes(const TextureRoutes&) = delete;
  TextureRoutes& operator=(const TextureRoutes&) = delete;
  ~TextureRoutes() { stop_.request_stop(); }

  // A net::MoreRoutes.
  bool operator()(const net::Request& request, const net::Respond& respond);

 private:
  struct Key {
    std::uint64_t serial = 0;  // of the map's version
    int max_side = 0;
    const game::GameType* game = nullptr;

    bool operator==(const Key&) const = default;
  };
  struct Cached {
    Key key;
    std::uint32_t shape = 0;
    std::string hash;  // of its bytes
    GroundTexture texture;
  };

  struct Wanted {
    const game::GameType* game = nullptr;
    std::string map;
    int max_side = 0;
    std::optional<std::uint32_t> shape;
  };

  // Given null if there is no such texture. It may be called on the baking thread.
  using Answer = std::function<net::Response(const Cached* cached)>;

  void find_texture(const net::Request& request, const Answer& answer, const net::Respond& respond);
  void find_part(const net::Request& request, const std::string& path, const net::Respond& respond);
  [[nodiscard]] net::Response bake(const Wanted& wanted, const Answer& answer);
  [[nodiscard]] net::Response bake(const host::MapVersion& version, int max_side,
                                   const Answer& answer);
  [[nodiscard]] net::Response part(const Cached* cached, std::string_view path,
                                   const std::string& network);
  [[nodiscard]] static net::Response describe(const Cached* cached);

  // Returns null on a miss. A hit becomes the most recently used.
  template <class Field>
  [[nodiscard]] std::shared_ptr<const Cached> find_cached(Field Cached::* field,
                                                          const Field& value);
  void add_to_cache(std::shared_ptr<const Cached> cached);

  host::Catalog& catalog_;
  TextureFolder folder_;
  std::size_t max_cached_bytes_;
  std::mutex mutex_;                                // for the next two
  std::list<std::shared_ptr<const Cached>> cache_;  // the latest to be used first
  net::UnreadBodies unread_;
  std::stop_source stop_;
  net::RequestQueue queue_{kMaxWaiting};
};

}  // namespace redoubt::map_images
