#include "server/app/server_options.hpp"

#include "client/web/site.hpp"

namespace redoubt::app {

net::ServerOptions server_options(const Settings& settings) {
  net::ServerOptions options{
      .find_file = [](std::string_view name) { return find_embedded(web::files(), name); },
      .limits = settings.limits,
      .access = {settings.password, settings.ticket_secret, settings.allowed_origins},
      .trust = {settings.trusted_proxies, settings.allow_load_test, settings.load_test_token}};
  options.limits.clients = settings.max_clients;
  if (const std::optional<std::string> origin = net::origin_of(settings.public_url)) {
    options.access.origins.push_back(*origin);
  }
  return options;
}

}  // namespace redoubt::app
