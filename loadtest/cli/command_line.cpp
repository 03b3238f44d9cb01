#include "loadtest/cli/command_line.hpp"

#include "loadtest/cli/flags.hpp"
#include "shared/core/variable.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

void declare_report(CLI::App& command, Arguments& arguments) {
  // They are checked later, once the game and so its counters are known.
  command
      .add_option("--threshold", arguments.thresholds,
                  "Fail unless this holds, as in 'command_latency_ms.p99<100'; may repeat")
      ->type_name("CONDITION")
      ->allow_extra_args(false);
  command.add_option("--json", arguments.outputs.json, "Write the report as JSON")
      ->type_name("FILE");
  command.add_option("--html", arguments.outputs.html, "Write the report as a page with charts")
      ->type_name("FILE");
}

void declare(CLI::App& program, Arguments& arguments) {
  CLI::App& search =
      *program.add_subcommand("search", "Find the most matches that meet the thresholds");
  CLI::App& merge = *program.add_subcommand("merge", "Join the reports of runs made side by side");
  CLI::App& compare = *program.add_subcommand("compare", "Show what changed between two reports");
  program.require_subcommand(0, 1);
  for (CLI::App* command : {&program, &search}) {
    declare_servers(*command, arguments);
    declare_tickets(*command, arguments.options.tickets);
    declare_scenario(*command, arguments);
    command->add_option("--threads", arguments.options.threads, "Threads that run the clients (1)")
        ->type_name("N")
        ->check(within(1, kMaxThreads));
    declare_report(*command, arguments);
  }
  program
      .add_option("--history", arguments.history,
                  "Write each client's answers and waits as JSON lines, and test its durable ones")
      ->type_name("FILE");
  search.add_option("--max-matches", arguments.search.max_matches, "Try no more than this (10000)")
      ->check(within(1, kMaxMatches));
  search
      .add_option("--precision", arguments.search.precision_percent,
                  "Stop within this percentage (5)")
      ->check(within(0, 100));
  search
      .add_option_function<double>(
          "--cores", [&arguments](const double& cores) { arguments.search.cores = cores; },
          "The servers' cores, if they are not as many as their threads")
      ->check(within(0.01, 100'000));
  merge.add_option("reports", arguments.reports, "JSON reports")->required()->expected(1, 1000);
  declare_report(merge, arguments);
  compare.add_option("reports", arguments.reports, "Two JSON reports: before and after")
      ->required()
      ->expected(2);
}

// So that one env file gives this program and a server the same secrets.
void clean_secret_variables() {
  for (const auto& [name, value] : platform::variables()) {
    if (name == "REDOUBT_PASSWORD" || name == "REDOUBT_LOAD_TEST_TOKEN" ||
        name.starts_with("REDOUBT_TICKET_"))
      platform::set_variable(name, clean_variable(value));
  }
}

}  // namespace

std::optional<int> parse_command_line(int argc, char** argv, Arguments& arguments) {
  clean_secret_variables();
  CLI::App program("Loads a Redoubt server with bots that play, and checks what they are sent",
                   "redoubt-loadtest");
  program.set_version_flag("--version", "redoubt-loadtest " + arguments.options.version);
  declare(program, arguments);
  try {
    program.parse(argc, argv);
    if (const TicketIssuer& tickets = arguments.options.tickets;
        tickets.single_use && tickets.secret.empty())
      throw CLI::ValidationError("--single-use-tickets",
                                 "it needs --ticket-secret-file or REDOUBT_TICKET_SECRET");
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kSuccess : kUsageError;
  }
  for (const CLI::App* chosen : program.get_subcommands())
    arguments.subcommand = chosen->get_name();
  return std::nullopt;
}

}  // namespace redoubt::loadtest
