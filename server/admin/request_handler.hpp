// Carries out one admin request that has passed every check.
#pragma once

#include <cstdint>
#include <functional>

#include "server/admin/handlers.hpp"
#include "server/admin/responses.hpp"
#include "server/admin/service.hpp"

namespace redoubt::admin {

// For the I/O thread. A step that waits keeps a copy of the handler.
class AdminService::RequestHandler {
 public:
  AdminService& service;
  host::Lobby& lobby;
  std::function<void()> begin_drain;  // empty for a request from another server
  const Command& command;
  Arguments given;
  net::Request request;
  net::Respond respond;

  // Involves whichever servers the command concerns.
  void serve() const;
  // Acts on this server alone.
  void serve_here() const;

 private:
  using View = Answer<Json> (*)(Context& context, const Arguments& given);
  using Action = Answer<ActionResult> (*)(Context& context, const Arguments& given);

  [[nodiscard]] Context context() const;
  [[nodiscard]] bool is_in_cluster() const { return service.peers_ != nullptr; }

  void show(View view) const;
  void show_merged(View view) const;
  void look_up(ReadPage read) const;
  void act(Action action, std::int64_t ban_id = 0) const;
  void add_ban() const;
  // In a cluster, this first takes over the other servers' changes.
  void with_latest_bans(const std::function<void(const RequestHandler& same)>& step) const;
  void announce_everywhere() const;
  void unrank() const;
  void trace() const;
  void drain() const;
  void audit(ActionResult action_result) const;
};

}  // namespace redoubt::admin
