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
  // A seat token; empty for a newcomer. It replaces the password or ticket, so a client whose token
  // matches no seat must be rejected.
  std::string token;
  std::string account;  // whom a valid ticket names; empty for a guest
  std::string client_key;
  bool name_is_fixed = false;  // the name came from a ticket
  std::string game;            // for quick play; empty for the default
};

// A client's place in a match. Destroying it leaves the match.
class ClientHandle {
 public:
  ClientHandle() = default;
  ClientHandle(const ClientHandle&) = delete;
  ClientHandle& operator=(const ClientHandle&) = delete;
  virtual ~ClientHandle() = default;

  [[nodiscard]] virtual std::string_view match_id() const = 0;
  // False for a spectator, including anyone who first joins after the match ends.
  [[nodiscard]] virtual bool has_seat() const = 0;
  virtual void set_view(const wire::View& view) = 0;
  // A verified ClientMessage whose Preview has either `data` or a bounded list of builds.
  virtual void preview(std::span<const std::uint8_t> message) = 0;
  virtual void inspect(bool on) = 0;
  virtual void input(const wire::Input& input) = 0;
  // The caller has checked that the action is present and known, a vote's motion is in range, and
  // the text is valid once trimmed. Returns false if the command queue is full.
  [[nodiscard]] virtual bool command(const wire::Command& command) = 0;
};

struct CreateMatchRequest {
  std::optional<std::string> map;
  std::optional<std::string> rules;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> enemies;
  wire::Difficulty difficulty = wire::Difficulty::Normal;
  bool is_private = false;
  Peer peer;            // the requester
  std::string account;  // whom their ticket names; empty for a guest
  std::string client_key;
  std::optional<std::string> game;
  std::size_t open_elsewhere = 0;  // the requester's matches on the cluster's other servers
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
  std::size_t seats = 0;
};

// The games, maps and rules available for new matches.
struct CatalogListing {
  struct Item {
    std::string name;
    std::string description;
  };

  struct Map {
    std::string name;
    std::string description;
    std::string default_rules;  // empty unless it names some of this game's
    std::string preview_hash;   // empty if it has no preview
  };

  struct Game : Item {
    std::vector<Item> rules;
    std::string default_rules;
    std::vector<Map> maps;
    std::string default_map;
  };

  std::vector<Game> games;  // never empty; the default comes first
};

// Takes a client to its match, wherever in the cluster that is. Destroying it disconnects them.
class Relay {
 public:
  // The match is on this server after all. `messages` came after the Hello. It destroys the relay.
  using JoinHere = std::function<void(const std::vector<Message>& messages)>;

  Relay() = default;
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  virtual ~Relay() = default;

  // Each of the client's messages, from the Hello on.
  virtual void forward(std::span<const std::uint8_t> message) = 0;
};

class Backend {
 public:
  // Each is called once, from any thread.
  using Listed =
      std::function<void(const tl::expected<std::vector<MatchListing>, Problem>& matches)>;
  using Created = std::function<void(const tl::expected<MatchListing, Problem>& match)>;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // Returns null if the client should be admitted here and now.
  [[nodiscard]] virtual std::shared_ptr<Relay> route(const JoinRequest& /*request*/,
                                                     const std::shared_ptr<Outbox>& /*outbox*/,
                                                     const Relay::JoinHere& /*join_here*/) {
    return nullptr;
  }
  // Returns null if the client was rejected, in which case the outbox has its Goodbye.
  virtual std::unique_ptr<ClientHandle> admit(const JoinRequest& request,
                                              const std::shared_ptr<Outbox>& outbox) = 0;
  virtual void create_match(const CreateMatchRequest& order, Created created) = 0;
  // Lists the public matches, oldest first.
  virtual void list_matches(Listed listed) = 0;
  // Lists the match of that id, public or private, or else nothing.
  virtual void find_match(const std::string& id, Listed listed) = 0;
  [[nodiscard]] virtual CatalogListing catalog_listing() = 0;
  // The bytes of a PNG file, if a map has that name.
  [[nodiscard]] virtual std::optional<std::string> map_preview(const std::string& name) = 0;
  // False once the server drains, and while a cluster's database is away.
  [[nodiscard]] virtual bool is_ready() = 0;
  // In Prometheus's text format.
  [[nodiscard]] virtual std::string metrics(const Traffic& traffic) = 0;
};

}  // namespace redoubt::net
