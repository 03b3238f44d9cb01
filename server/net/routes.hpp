// What each listener answers over HTTP. docs/protocol.md and docs/hosting.md list the routes.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "server/net/backend.hpp"
#include "server/net/http.hpp"
#include "server/net/quotas.hpp"

namespace redoubt::net {

// A file of the browser client, by a name such as "index.html".
using FindFile = std::function<std::optional<std::string_view>(std::string_view name)>;

// For requests that the AccessControl has let through.
struct PlayRoutes {
  Backend& backend;
  FindFile find_file;
  Quotas& quotas;
  std::string_view access = "open";  // Access::kind()

  void operator()(const Request& request, const Respond& respond) const;
};

struct OpsRoutes {
  Backend& backend;
  const Traffic& traffic;
  const bool& stopping;

  void operator()(const Request& request, const Respond& respond) const;
};

// {"error":{"code","message"}}
[[nodiscard]] Response error_response(const Problem& problem);
// For a request to /ws that is no WebSocket handshake.
[[nodiscard]] Problem upgrade_required();

}  // namespace redoubt::net
