// The command lines that read a server's settings: `redoubt serve`, `config` and `ticket`.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "server/app/setting_flags.hpp"
#include "server/app/subcommands.hpp"
#include "server/config/check.hpp"
#include "server/net/access_control.hpp"
#include "server/serve/admin_setup.hpp"
#include "server/serve/serve.hpp"
#include "server/serve/server_options.hpp"
#include "shared/core/secret.hpp"

namespace redoubt::app {
namespace {

Result<> check_config(const config::Settings& settings, const game::GameType& game) {
  if (const auto target = serve::webhook_target(settings); !target) return fail(target.error());
  return config::check_content(settings, game).map([&] {
    fmt::print("{}", describe(settings));
    for (const Error& doubt : config::find_warnings(settings)) {
      fmt::print(stderr, "warning: {}\n", doubt.message());
    }
  });
}

struct TicketOrder {
  config::Flags flags;
  net::Ticket ticket;
  int minutes = 60;
};

Result<> print_ticket(const TicketOrder& order, const config::Settings& settings) {
  if (settings.ticket_secret.empty()) {
    return fail("", "there is no key to sign with",
                "give --ticket-secret-file, REDOUBT_TICKET_SECRET or the server's --config");
  }
  const net::Date expiry = net::Access{}.today() + std::chrono::minutes(order.minutes);
  return net::sign_ticket(order.ticket, expiry, settings.ticket_secret,
                          serve::ticket_rules(settings))
      .map([](const std::string& ticket) { fmt::print("{}\n", ticket); });
}

}  // namespace

Job declare_serve(const game::Registry& games, CLI::App& command) {
  const auto flags = std::make_shared<config::Flags>();
  declare_config_flag(command, *flags);
  declare_settings(command, *flags);
  command.footer(
      "Each flag is also a variable (REDOUBT_OPS_LISTEN) and a key of the file (ops_listen).\n"
      "Flags win over variables, which win over the file.");
  return [flags, &games] {
    return config::resolve_settings(*flags).and_then(
        [&](const config::Settings& settings) { return serve::serve(settings, games); });
  };
}

Job declare_config(const game::Registry& games, CLI::App& command) {
  const auto path = std::make_shared<std::string>();
  command.require_subcommand(1);
  command
      .add_subcommand("check", "Validate a file, and print the settings that a server would use")
      ->add_option("file", *path, "A .toml file; REDOUBT_* variables win over it")
      ->required();
  return [path, &games] {
    return config::resolve_settings({{"config", *path}})
        .and_then([&](const config::Settings& settings) {
          return check_config(settings, games.default_game());
        });
  };
}

Job declare_ticket(CLI::App& command) {
  constexpr int kMinutesInYear = 365 * 24 * 60;
  const auto order = std::make_shared<TicketOrder>();
  command.add_option("account", order->ticket.account, "Whom it is for")->required();
  command.add_option("--name", order->ticket.name, "Their name in every match [they choose]");
  command.add_option("--match", order->ticket.match, "The one match that it admits to [any]");
  command.add_option("--minutes", order->minutes, "How long it is good for [60]")
      ->check(CLI::Range(1, kMinutesInYear));
  command.add_flag_callback(
      "--single-use", [order] { order->ticket.id = make_token(); }, "It wins only one seat");
  declare_config_flag(command, order->flags);
  declare_settings(command, order->flags, "ticket_");
  return [order] {
    return config::resolve_settings(order->flags).and_then([&](const config::Settings& settings) {
      return print_ticket(*order, settings);
    });
  };
}

}  // namespace redoubt::app
