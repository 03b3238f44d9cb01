// What the network layer needs of the rest of the server. It is called on the I/O thread, so no
// method may block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/net/access_control.hpp"
#include "server/net/http.hpp"
#include "server/net/outbox.hpp"
#include "server/net/traffic.hpp"
#include "shared/core/result.hpp"

namespace redoubt::net {

// A verified Hello.
struct JoinRequest {
  std::string match_id;  // empty for quick play
  std::string name;      // valid UTF-8 without control characters; may be empty
  bool spectator = false;
  Peer peer;
  std::uint8_t colour = 255;
  // Of a seat; empty for a newcomer. It stands in for the password or a ticket, so a client whose
  // token is for no seat of the match must be turned away.
  std::string token;
  std::string account;  // whom a valid ticket names; empty for a guest
  std::string client_key;
  bool name_is_fixed = false;  // a ticket gave it
  std::string game;            // for quick play; empty for the default
};

// A client's place in a match. Destroying it leaves the match.
class ClientHandle {
 public:
  ClientHandle() = default;
  ClientHandle(const ClientHandle&) = delete;
  ClientHandle& operator=(const ClientHandle&) = delete;
  virtual ~ClientHandle() = default;

  // False for a spectator, which a newcomer to a match that is over is too.
  [[nodiscard]] virtual bool has_seat() const = 0;
  virtual void set_view(const wire::View& view) = 0;
  // A verified ClientMessage, whose Preview has `data`, or else a build and not too many more.
  virtual void preview(std::span<const std::uint8_t> message) = 0;
  virtual void inspect(bool on) = 0;
  // The command's action is there and of a known type, a vote's motion is in range, and its text is
  // sound once trimmed. False if there is no room for it.
  [[nodiscard]] virtual bool command(const wire::Command& command) = 0;
};

struct CreateMatchRequest {
  std::optional<std::string> map;
  std::optional<std::string> rules;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> enemies;
  wire::Difficulty difficulty = wire::Difficulty::Normal;
  bool is_private = false;
  Peer peer;            // who asks
  std::string account;  // whom their ticket names; empty for a guest
  std::string client_key;
  std::optional<std::string> game;
};

struct MatchListing {
  std::string id;
  std::string map;
  std::string rules;
  std::string state;
  std::uint32_t tick = 0;
  std::size_t players = 0;
  wire::Difficulty difficulty = wire::Difficulty::Normal;
  std::size_t spectators = 0;
  std::uint32_t wave = 0;
  bool locked = false;
  std::string game;
};

// What matches can be made from.
struct CatalogListing {
  struct Item {
    std::string name;
    std::string description;
  };

  struct Game : Item {
    std::vector<Item> rules;
    std::string default_rules;
  };

  std::vector<Item> maps;
  std::string default_map;
  std::vector<Game> games;  // never empty; the default comes first
};

class Backend {
 public:
  // Called once, from any thread.
  using Created = std::function<void(const tl::expected<MatchListing, Problem>& match)>;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // Null if the client was turned away, in which case the outbox has its Goodbye.
  virtual std::unique_ptr<ClientHandle> admit(const JoinRequest& request,
                                              const std::shared_ptr<Outbox>& outbox) = 0;
  virtual void create_match(const CreateMatchRequest& order, Created created) = 0;
  // Those that are public.
  [[nodiscard]] virtual std::vector<MatchListing> matches() = 0;
  [[nodiscard]] virtual CatalogListing catalog_listing() = 0;
  // The bytes of a PNG file, if a map has that name. They last as long as the server.
  [[nodiscard]] virtual std::optional<std::string_view> map_preview(const std::string& name) = 0;
  // False once the server drains.
  [[nodiscard]] virtual bool is_ready() = 0;
  // In Prometheus's text format.
  [[nodiscard]] virtual std::string metrics(const Traffic& traffic) = 0;
};

}  // namespace redoubt::net
