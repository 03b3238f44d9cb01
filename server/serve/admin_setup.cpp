#include "server/serve/admin_setup.hpp"

#include "client/web/site.hpp"
#include "server/admin/results_api.hpp"
#include "server/admin/token.hpp"
#include "server/config/environment.hpp"
#include "server/webhook/signature.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::serve {

Result<std::optional<webhook::Target>> webhook_target(const config::Settings& settings) {
  const auto refuse = [&](const std::string& key, const Error& error) {
    const auto place = settings.places.find(key);
    return fail(place != settings.places.end() ? place->second : "", key + ": " + error.cause,
                error.remedy);
  };
  if (settings.webhook_url.empty() && settings.webhook_secret.empty()) return std::nullopt;
  if (settings.webhook_secret.empty()) {
    return refuse("webhook_url", {"", "there is no key to sign with", "set webhook_secret too"});
  }
  if (settings.webhook_url.empty()) {
    return refuse("webhook_secret", {"", "there is nowhere to post to", "set webhook_url too"});
  }
  const Result<webhook::Address> address = webhook::parse_address(settings.webhook_url);
  if (!address) return refuse("webhook_url", address.error());
  const Result<std::string> key = webhook::parse_secret(settings.webhook_secret);
  if (!key) return refuse("webhook_secret", key.error());
  return webhook::Target{*address, *key};
}

Result<std::unique_ptr<admin::AdminService>> open_admin_service(const config::Settings& settings,
                                                                sql::Postgres* cluster) {
  const Result<std::optional<webhook::Target>> target = webhook_target(settings);
  if (!target) return fail(target.error());
  if (const std::optional<webhook::Target>& hook = *target)
    log::info("results are posted to {}", hook->address.server.text());
  admin::AdminOptions options{.data_dir = settings.data_dir,
                              .page = web::admin_files(),
                              .takes_tickets = !settings.ticket_secret.empty(),
                              .cluster = cluster,
                              .webhook = *target};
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
                          admin::Peers* peers) {
  if (peers != nullptr) {
    service.join_cluster(*peers, lobby, std::bind_front(&net::Server::post, &server));
  }
  server.add_routes(net::Listener::play, admin::result_routes(service.database()));
  server.add_routes(net::Listener::ops, service.routes(lobby, [&drain] { drain.begin(); }));
  server.every(std::chrono::milliseconds(500), [&service] { service.poll(); });
  server.every(std::chrono::minutes(1), [&service] { service.prune(); });
  service.prune();
  if (service.has_token()) log::info("administration is at {}admin/", ops.url());
}

}  // namespace redoubt::serve
