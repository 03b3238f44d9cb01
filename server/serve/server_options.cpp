#include "server/serve/server_options.hpp"

#include "client/web/site.hpp"
#include "server/net/host_name.hpp"
#include "shared/core/url.hpp"
#include "shared/platform/interfaces.hpp"

namespace redoubt::serve {

net::ServerOptions server_options(const config::Settings& settings) {
  net::ServerOptions options{
      .find_file = [](std::string_view name) { return find_embedded(web::files(), name); },
      .limits = settings.limits,
      .access = {.password = settings.password,
                 .ticket_secret = settings.ticket_secret,
                 .origins = settings.allowed_origins,
                 .hosts = net::own_host_patterns(platform::host_names()),
                 .tickets = ticket_rules(settings)},
      .trust = {settings.trusted_proxies, settings.allow_load_test, settings.load_test_token,
                !settings.public_url.empty(), settings.service_token}};
  options.limits.clients = settings.max_clients;
  std::vector<std::string>& hosts = options.access.hosts;
  hosts.insert(hosts.end(), settings.allowed_hosts.begin(), settings.allowed_hosts.end());
  if (const Result<WebUrl> url = parse_web_url(settings.public_url)) {
    options.access.origins.push_back(url->origin());
    hosts.push_back(net::host_name_of(url->authority.text()));
  }
  return options;
}

net::TicketRules ticket_rules(const config::Settings& settings) {
  net::TicketRules rules{.audiences = settings.ticket_audience,
                         .needs_audience = !settings.ticket_audience.empty(),
                         .issuer = settings.ticket_issuer,
                         .type = settings.ticket_type};
  // Accept the URL with or without its trailing slash, since it may be written either way.
  if (const std::string& url = settings.public_url; !rules.needs_audience && !url.empty()) {
    rules.audiences = {url, url.substr(0, url.size() - 1)};
  }
  return rules;
}

}  // namespace redoubt::serve
