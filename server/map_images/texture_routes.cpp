#include "server/map_images/texture_routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/net/routes.hpp"
#include "shared/core/hash.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::map_images {
namespace {

using net::Response;
using net::Status;

constexpr std::string_view kRoot = "/api/textures";

Response refusal(Status status, const char* code, std::string message) {
  return net::error_response({status, code, std::move(message)});
}

Response stopping() { return refusal(Status::unavailable, "draining", "the server is stopping"); }

Response busy() {
  return refusal(Status::unavailable, "busy", "too many wait for a texture; try again shortly");
}

std::string hash_in(std::string_view path) { return std::string(path.substr(0, path.find('/'))); }

std::int64_t parts_in(const GroundTexture& texture) {
  return static_cast<std::int64_t>((texture.dds.size() - 1) / TextureRoutes::kPartBytes) + 1;
}

}  // namespace

TextureRoutes::TextureRoutes(host::Catalog& catalog, const std::filesystem::path& data_dir,
                             std::size_t max_cached_bytes)
    : catalog_(catalog),
      folder_(data_dir.empty() ? data_dir : data_dir / "textures"),
      max_cached_bytes_(max_cached_bytes) {}

bool TextureRoutes::operator()(const net::Request& request, const net::Respond& respond) {
  if (!request.path.starts_with(kRoot)) return false;
  const std::string_view path = std::string_view(request.path).substr(kRoot.size());
  if (!path.empty() && !path.starts_with('/')) return false;

  if (request.method != "GET") {
    Response response = refusal(Status::method_not_allowed, "method_not_allowed",
                                request.path + " takes GET, HEAD");
    response.allow = "GET, HEAD";
    respond(std::move(response));
  } else if (path.empty()) {
    find_texture(request, describe, respond);
  } else {
    find_part(request, std::string(path.substr(1)), respond);
  }
  return true;
}

template <class Field>
std::shared_ptr<const TextureRoutes::Cached> TextureRoutes::find_cached(Field Cached::* field,
                                                                        const Field& value) {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(cache_, [&](const auto& cached) { return (*cached).*field == value; });
  if (found == cache_.end()) return nullptr;
  cache_.splice(cache_.begin(), cache_, found);
  return cache_.front();
}

void TextureRoutes::add_to_cache(std::shared_ptr<const Cached> cached) {
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = cached->texture.dds.size();
  cache_.remove_if([&](const auto& older) {
    bytes += older->texture.dds.size();
    return bytes > max_cached_bytes_;
  });
  cache_.push_front(std::move(cached));
}

void TextureRoutes::find_texture(const net::Request& request, const Answer& answer,
                                 const net::Respond& respond) {
  const auto reject = [&](const std::string& why) {
    respond(net::error_response({Status::bad_request, "bad_field", why}));
  };
  const Result<QueryParameters> query = parse_query(request.query);
  if (!query) return reject(query.error().message());
  const std::optional<std::string> map = find_parameter(*query, "map");
  if (!map) return reject("map must be given");
  const auto side = parse_integer(find_parameter(*query, "side").value_or("4096")).value_or(0);
  if (side != 1024 && side != 2048 && side != 4096)
    return reject("side must be 1024, 2048 or 4096");
  std::optional<std::uint32_t> shape;
  if (const std::optional<std::string> given = find_parameter(*query, "shape")) {
    const std::int64_t number = parse_integer(*given).value_or(-1);
    if (!std::in_range<std::uint32_t>(number)) return reject("shape must be from 0 to 4294967295");
    shape = static_cast<std::uint32_t>(number);
  }

  const Result<const game::GameType*> game = catalog_.games().find(
      find_parameter(*query, "game").value_or(std::string(game::kDefaultGame)));
  if (!game) return respond(answer(nullptr));

  Wanted wanted{*game, *map, static_cast<int>(side), shape};
  if (const auto offered = catalog_.offer()->find_map(**game, *map)) {
    const auto cached = find_cached(&Cached::key, Key{offered->serial(), wanted.max_side, *game});
    if (cached && shape.value_or(cached->shape) == cached->shape) {
      return respond(answer(cached.get()));
    }
  } else if (!shape || catalog_.live_versions(**game, *map).empty()) {
    return respond(answer(nullptr));
  }
  const auto work = [this, wanted = std::move(wanted), answer] {
    return stop_.stop_requested() ? stopping() : bake(wanted, answer);
  };
  if (!queue_.add(request.peer.network, work, respond)) respond(busy());
}

// Behind a load balancer, another server may have described the texture. The query lets this one
// bake the same.
void TextureRoutes::find_part(const net::Request& request, const std::string& path,
                              const net::Respond& respond) {
  const Answer answer = [this, path, network = request.peer.network](const Cached* cached) {
    return part(cached, path, network);
  };
  const std::shared_ptr<const Cached> cached = find_cached(&Cached::hash, hash_in(path));
  if (cached || request.query.empty()) return respond(answer(cached.get()));
  find_texture(request, answer, respond);
}

// A match may be on an earlier version of the map than the one on offer, and its shape says which.
Response TextureRoutes::bake(const Wanted& wanted, const Answer& answer) {
  if (catalog_.offer()->find_map(*wanted.game, wanted.map)) {
    SerialFork fork;
    const Result<host::MapVersion> current = catalog_.map(*wanted.game, wanted.map, fork);
    if (!current) return refusal(Status::internal_error, "bad_map", current.error().message());
    const std::uint32_t shape = shape_of(current->level->map());
    if (wanted.shape.value_or(shape) == shape) return bake(*current, wanted.max_side, answer);
  }
  for (const host::MapVersion& version : catalog_.live_versions(*wanted.game, wanted.map)) {
    if (shape_of(version.level->map()) == wanted.shape) {
      return bake(version, wanted.max_side, answer);
    }
  }
  return answer(nullptr);
}

Response TextureRoutes::bake(const host::MapVersion& version, int max_side, const Answer& answer) {
  const Key key{version.serial, max_side, &version.level->type()};
  if (const auto cached = find_cached(&Cached::key, key)) return answer(cached.get());
  Result<GroundTexture> texture =
      bake_texture(version, version.ground_image.get(), max_side, folder_, stop_.get_token());
  if (!texture) return stopping();
  std::string hash = fmt::format("{:016x}", hash_bytes(std::as_bytes(std::span(texture->dds))));
  const auto cached = std::make_shared<const Cached>(
      Cached{key, shape_of(version.level->map()), std::move(hash), std::move(*texture)});
  add_to_cache(cached);
  return answer(cached.get());
}

Response TextureRoutes::describe(const Cached* cached) {
  nlohmann::ordered_json texture;
  if (cached != nullptr) {
    texture = {{"hash", cached->hash},
               {"bytes", cached->texture.dds.size()},
               {"parts", parts_in(cached->texture)},
               {"painted", cached->texture.painted}};
  }
  return {Status::ok, "application/json", fmt::format("{{\"texture\":{}}}\n", texture.dump())};
}

Response TextureRoutes::part(const Cached* cached, std::string_view path,
                             const std::string& network) {
  const std::string hash = hash_in(path);
  const std::int64_t number =
      parse_integer(path.substr(std::min(path.size(), hash.size() + 1))).value_or(-1);
  if (cached == nullptr || cached->hash != hash || number < 0 ||
      number >= parts_in(cached->texture)) {
    return refusal(Status::not_found, "not_found",
                   fmt::format("there is no texture part {}; ask {} again", quote(path), kRoot));
  }
  const auto rest = std::span(cached->texture.dds).subspan(number * kPartBytes);
  // A copy, or a slow reader would keep the whole texture in memory after it has been dropped.
  const auto bytes = rest.first(std::min(rest.size(), kPartBytes));
  const std::scoped_lock lock(mutex_);
  std::optional<net::SharedBody> body = unread_.hold(network, {bytes.begin(), bytes.end()});
  if (!body) return busy();
  return {.content_type = "image/vnd-ms.dds", .shared = std::move(*body)};
}

}  // namespace redoubt::map_images
