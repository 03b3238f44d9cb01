// The flags that name the servers, and give their credentials.
#include "loadtest/cli/flags.hpp"
#include "shared/core/file.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::loadtest {
namespace {

// The error does not repeat the text, which may be a secret.
Result<std::string> one_line(std::string_view text, std::size_t min_bytes, std::size_t max_bytes) {
  std::string line(trim(text));
  if (line.size() >= min_bytes && line.size() <= max_bytes && printable(line) == line) return line;
  return fail("", fmt::format("it must be one line of {} to {} bytes", min_bytes, max_bytes));
}

}  // namespace

void declare_servers(CLI::App& command, Arguments& arguments) {
  Options& options = arguments.options;
  const auto add_urls = [&](const std::string& flag, std::vector<Url>& urls, const char* help) {
    const auto keep = [flag, &urls](const Words& words) {
      for (const std::string& word : words) urls.push_back(or_usage_error(flag, parse_url(word)));
    };
    return command.add_option_function<Words>(flag, keep, help)->type_name("URL");
  };
  CLI::Option* url = add_urls("--url", options.servers,
                              "A server to load; may repeat. Without it, a local one is started");
  add_urls("--ops-url", options.ops, "A server's ops address, for its own figures; may repeat")
      ->needs(url);
  command.add_option("--ca-file", arguments.ca_file, "For https, trust these certificates alone")
      ->type_name("FILE");
  command.add_option("--password", options.password, "The servers' password")
      ->envname("REDOUBT_PASSWORD");
  command
      .add_option(
          "--load-test-token", options.load_test_token,
          "The servers' load-test token, for a run from another machine or on a public server")
      ->envname("REDOUBT_LOAD_TEST_TOKEN")
      ->check([](const std::string& token) {
        return std::string(printable(token) == token ? "" : "it must be one line of text");
      });
  command
      .add_option("--metrics-listen", arguments.metrics_address, "Serve Prometheus metrics here")
      ->type_name("HOST:PORT");
}

void declare_tickets(CLI::App& command, TicketIssuer& tickets) {
  const auto secret_in = [](std::string_view text) {
    return one_line(text, kMinTicketSecretBytes, kMaxTicketSecretBytes);
  };
  const auto add = [&](const char* flag, const char* variable, const char* help, std::string& value,
                       auto parse) {
    const auto keep = [flag, &value, parse](const std::string& word) {
      value = or_usage_error(flag, parse(word));
    };
    return command.add_option_function<std::string>(flag, keep, help)->envname(variable);
  };
  add("--ticket-secret", "REDOUBT_TICKET_SECRET", "Sign a join ticket for each client with this",
      tickets.secret, secret_in);
  add("--ticket-secret-file", "REDOUBT_TICKET_SECRET_FILE", "The same, from a file", tickets.secret,
      [=, &tickets](const std::string& path) -> Result<std::string> {
        // A file that only the environment names gives way to --ticket-secret.
        if (!tickets.secret.empty() && platform::variables()["REDOUBT_TICKET_SECRET_FILE"] == path)
          return tickets.secret;
        return read_file(path, 4 * kMaxTicketSecretBytes).map(clean_text).and_then(secret_in);
      })
      ->type_name("FILE");

  const auto claim_in = [](std::string_view text) {
    return one_line(text, 1, kMaxTicketClaimBytes);
  };
  add("--ticket-audience", "REDOUBT_TICKET_AUDIENCE", "The tickets' aud; of a list, the first",
      tickets.audience,
      [=](const std::string& list) { return claim_in(list.substr(0, list.find(','))); });
  add("--ticket-issuer", "REDOUBT_TICKET_ISSUER", "The tickets' iss", tickets.issuer, claim_in);
  add("--ticket-type", "REDOUBT_TICKET_TYPE", "The tickets' typ (JWT)", tickets.type, claim_in);
  command.add_flag("--single-use-tickets", tickets.single_use,
                   "Give each ticket a jti, which the server stores");
}

}  // namespace redoubt::loadtest
