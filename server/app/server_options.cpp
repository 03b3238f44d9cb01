#include "server/app/server_options.hpp"

#include "client/web/site.hpp"

namespace redoubt::app {

net::ServerOptions server_options(const Settings& settings) {
  return {[](std::string_view name) { return find_embedded(web::files(), name); },
          settings.allow_load_test,
          {.clients = settings.max_clients}};
}

}  // namespace redoubt::app
