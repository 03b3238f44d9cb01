// The admin command handlers, with their inputs and results. They run on the I/O thread.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/admin/bans.hpp"
#include "server/admin/commands.hpp"
#include "server/admin/database.hpp"
#include "server/admin/peers.hpp"
#include "server/host/lobby.hpp"

namespace redoubt::admin {

using Json = nlohmann::ordered_json;
using Rooms = std::vector<std::shared_ptr<match::Room>>;

template <class T>
using Answer = tl::expected<T, net::Problem>;

struct Context {
  host::Lobby& lobby;
  BanList& bans;
  const Database& database;
  UnixTime now = 0;
  bool takes_tickets = false;
  const Peers* peers = nullptr;  // null for a single server
  std::int64_t ban_id = 0;       // in a cluster, the id reserved for a new ban
};

// A participant, whether or not they still have a seat, or else a spectator.
struct RosterRow {
  std::string handle;  // "2" for the second participant, "s17" for a spectator; never reused
  std::string name;
  std::string network;
  std::string account;
  std::optional<match::Participant> participant;
  std::optional<match::ClientInfo> connection;
  bool is_host = false;

  [[nodiscard]] bool has_status(match::Participant::Status status) const {
    return participant && participant->status == status;
  }
};

// Participants first.
[[nodiscard]] std::vector<RosterRow> roster_rows(const match::Room& room);
[[nodiscard]] net::Problem no_such_match(const std::string& id);
// The room named by the "match" argument.
[[nodiscard]] Answer<std::shared_ptr<match::Room>> room_named(Context& context,
                                                              const Arguments& given);
// The same, or every room if the argument is absent.
[[nodiscard]] Answer<Rooms> rooms_named(Context& context, const Arguments& given);

[[nodiscard]] Answer<Json> show_status(Context& context, const Arguments& given);
[[nodiscard]] Answer<Json> list_servers(Context& context, const Arguments& given);
[[nodiscard]] Answer<Json> list_matches(Context& context, const Arguments& given);
[[nodiscard]] Answer<Json> list_players(Context& context, const Arguments& given);
[[nodiscard]] Answer<Json> list_content(Context& context, const Arguments& given);
[[nodiscard]] Answer<Json> list_bans(Context& context, const Arguments& given);

// The result of a successful action. A refused action changes nothing.
struct ActionResult {
  std::string summary;  // a sentence, for the operator and the audit log
  Change change;
  Rooms rooms;  // those whose stored state changed
};

// Kicks everyone whom the bans cover. Returns their names, and adds their rooms to `changed`.
[[nodiscard]] std::vector<std::string> enforce(std::span<const Ban> bans, host::Lobby& lobby,
                                               Rooms& changed);

[[nodiscard]] Answer<ActionResult> kick(Context& context, const Arguments& given);
[[nodiscard]] Answer<ActionResult> ban(Context& context, const Arguments& given);
[[nodiscard]] Answer<ActionResult> unban(Context& context, const Arguments& given);
[[nodiscard]] Answer<ActionResult> undo(Context& context, const Arguments& given);
[[nodiscard]] Answer<ActionResult> end_match(Context& context, const Arguments& given);
[[nodiscard]] Answer<ActionResult> announce(Context& context, const Arguments& given);

}  // namespace redoubt::admin
