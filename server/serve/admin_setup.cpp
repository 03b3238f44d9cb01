#include "server/serve/admin_setup.hpp"

#include "client/web/site.hpp"
#include "server/admin/token.hpp"
#include "server/config/environment.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {

Result<std::unique_ptr<admin::AdminService>> open_admin_service(const config::Settings& settings,
                                                                sql::Postgres* cluster) {
  admin::AdminOptions options{.data_dir = settings.data_dir,
                              .page = web::admin_files(),
                              .takes_tickets = !settings.ticket_secret.empty(),
                              .cluster = cluster};
  if (const std::optional<std::string> text = config::read_variable(admin::kTokenVariable)) {
    const Result<std::string> token = admin::parse_token(admin::kTokenVariable, *text);
    if (!token) return fail(token.error());
    options.token = *token;
  }
  auto service = admin::AdminService::open(std::move(options));
  if (!service || !(*service)->is_token(settings.service_token)) return service;
  return fail(settings.places.at("service_token"), "service_token is the same as the admin token",
              "give it a secret of its own");
}

void serve_administration(admin::AdminService& service, net::Server& server,
                          const net::Endpoint& ops, host::Lobby& lobby, host::Drain& drain,
                          admin::Peers* /*peers*/) {
  server.add_routes(net::Listener::ops, service.routes(lobby, [&drain] { drain.begin(); }));
  server.every(std::chrono::seconds(5), [&service] { service.retry_writes(); });
  if (service.has_token()) log::info("administration is at {}admin/", ops.url());
}

}  // namespace redoubt::serve
