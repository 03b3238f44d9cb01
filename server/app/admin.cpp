// `redoubt admin`: sends one command to a running server, and prints its answer; or backs up
// its data folder; or imports one into a cluster.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "client/cpp/http.hpp"
#include "server/admin/backup.hpp"
#include "server/admin/commands.hpp"
#include "server/admin/tables.hpp"
#include "server/admin/token.hpp"
#include "server/app/import_folder.hpp"
#include "server/app/setting_flags.hpp"
#include "server/app/subcommands.hpp"
#include "server/config/environment.hpp"
#include "server/config/settings.hpp"
#include "server/sql/postgres.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::app {
namespace {

using admin::Command;
using admin::Parameter;
using Json = nlohmann::ordered_json;

constexpr std::size_t kMaxAnswerBytes = 1024 * kMebibyte;  // a long trace of a vast match

struct Call {
  const Command* command = nullptr;  // null for a backup or an import
  config::Flags arguments;
  config::Flags settings;  // the `redoubt serve` flags that locate the server and its token
  std::string url;
  std::string token_file;
  std::string trace_file;
  std::string backup_file;
  std::optional<std::string> imported_folder;
  bool as_json = false;
};

Result<std::string> find_token(const Call& call, const config::Settings& settings) {
  if (!call.token_file.empty()) return admin::read_token(call.token_file);
  if (const std::optional<std::string> text = config::read_variable(admin::kTokenVariable))
    return admin::parse_token(admin::kTokenVariable, *text);
  const auto file = std::filesystem::path(settings.data_dir) / admin::kTokenFile;
  std::error_code ignored;
  if (!settings.database_url.empty() && (settings.data_dir.empty() || !exists(file, ignored))) {
    return sql::Postgres::connect(settings.database_url).and_then([](const auto& cluster) {
      return admin::read_cluster_token(*cluster);
    });
  }
  if (settings.uses_state_folder() ? exists(file, ignored) : !settings.data_dir.empty())
    return admin::read_token(file);
  return fail("", "there is no admin token",
              fmt::format("give the server's --data-dir or --config, or --token-file, or set {}",
                          admin::kTokenVariable));
}

client::HttpRequest request_for(const Call& call, const std::string& token) {
  client::HttpRequest request{.method = call.command->method(),
                              .path = call.command->path(),
                              .headers = {{"Authorization", "Bearer " + token}},
                              .timeout = std::chrono::minutes(2),
                              .max_answer_bytes = kMaxAnswerBytes};
  if (call.command->is_action) {
    Json body = Json::object();
    for (const auto& [name, value] : call.arguments) body[name] = value;
    request.body = body.dump(-1, ' ', false, Json::error_handler_t::replace);
    return request;
  }
  for (char separator = '?'; const auto& [name, value] : call.arguments) {
    request.path +=
        fmt::format("{}{}={}", std::exchange(separator, '&'), name, percent_encode(trim(value)));
  }
  return request;
}

// A trace's events are skipped, since there may be millions.
Result<Json> understand(const client::HttpResponse& response, const client::Url& server) {
  const auto wanted = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth != 1 || event != Json::parse_event_t::key || parsed != "traceEvents";
  };
  Json answer = Json::parse(response.body, wanted, /*allow_exceptions=*/false);
  if (response.status == 200 && answer.is_object()) return answer;
  const Json::json_pointer error("/error");
  if (answer.contains(error / "message") && answer[error / "code"] != "not_found")
    return fail("", escape_for_terminal(answer[error / "message"].get<std::string>()));
  return fail(server.text(), fmt::format("there is no administration (HTTP {})", response.status),
              "check that this is the server's ops address");
}

void print_answer(const Call& call, const Json& answer) {
  const std::string_view name = call.command->name;
  const Json& shown = name == "trace" ? answer.at("summary") : answer;
  fmt::print("{}", call.as_json ? escape_json_for_terminal(shown.dump(2)) + '\n'
                                : admin::describe_answer(name, shown));
  if (!answer.value("saved", true)) {
    fmt::print(stderr, "warning: this is in force, but not on disk; see `redoubt admin status`\n");
  }
}

Result<> back_up(const Call& call, const config::Settings& settings) {
  if (!settings.database_url.empty()) {
    return fail(settings.places.at("database_url"), "a cluster keeps no data in its data folder",
                admin::kClusterBackupRemedy);
  }
  // With --url alone, the operator means a server other than the default folder's.
  const bool names_folder = !call.settings.empty() || config::read_variable("REDOUBT_DATA_DIR") ||
                            config::read_variable("REDOUBT_CONFIG");
  if (settings.data_dir.empty() || (!call.url.empty() && !names_folder)) {
    return fail("", "a backup is read from the server's data folder",
                fmt::format("run this on its machine, and give its --data-dir or --config, or {}",
                            admin::kClusterBackupRemedy));
  }
  const auto made = admin::back_up(settings.data_dir, call.backup_file);
  if (!made) return fail(made.error());
  const std::string summary =
      fmt::format("Backed up {} to {}: {} matches, {} files, {} bytes.", settings.data_dir,
                  call.backup_file, made->matches, made->files, made->bytes);
  const Json answer{{"summary", escape_for_terminal(summary)},
                    {"matches", made->matches},
                    {"files", made->files},
                    {"bytes", made->bytes}};
  fmt::print("{}\n", call.as_json ? answer.dump(2) : escape_for_terminal(summary));
  return {};
}

Result<> run(const Call& call) {
  const Result<config::Settings> settings = config::resolve_settings(call.settings);
  if (!settings) return fail(settings.error());
  if (call.imported_folder) return import_folder(*call.imported_folder, *settings, call.as_json);
  if (call.command == nullptr) return back_up(call, *settings);
  const Result<std::string> token = find_token(call, *settings);
  if (!token) return fail(token.error());
  const auto server = client::parse_url(call.url.empty() ? settings->ops_listen.url() : call.url);
  if (!server) return fail(server.error());

  const auto response = client::fetch(*server, request_for(call, *token));
  if (!response) {
    return fail(response.error().place, response.error().cause,
                "check that it is running, and give its ops address with --url");
  }
  const Result<Json> answer = understand(*response, *server);
  if (!answer) return fail(answer.error());
  print_answer(call, *answer);
  return call.trace_file.empty() ? Result<>() : write_file(call.trace_file, response->body);
}

CLI::Option* add_text(CLI::App& app, const std::string& spelling, std::string_view help,
                      config::Flags& flags, std::string_view key) {
  const auto keep = [&flags, key](const std::string& value) { flags[std::string(key)] = value; };
  return app.add_option_function<std::string>(spelling, keep, std::string(help));
}

void declare_admin_command(CLI::App& app, const Parameter& parameter, Call& call) {
  const std::string name(parameter.name);
  if (parameter.kind == Parameter::Kind::flag) {
    app.add_flag_function(
        "--" + name,
        [&call, name](std::int64_t count) { call.arguments[name] = count > 0 ? "true" : "false"; },
        std::string(parameter.help));
    return;
  }
  const auto problem_with = [&parameter](const std::string& value) {
    return parameter.fault_in(trim(value)).value_or("");
  };
  add_text(app, parameter.need == Parameter::Need::option ? "--" + name : name, parameter.help,
           call.arguments, parameter.name)
      ->type_name(parameter.kind == Parameter::Kind::integer ? "N" : "TEXT")
      ->required(parameter.need == Parameter::Need::required)
      ->check(problem_with);
}

}  // namespace

Job declare_admin(CLI::App& command) {
  const auto call = std::make_shared<Call>();
  command.require_subcommand(1)->fallthrough();
  command.add_option("--url", call->url, "The server's ops address [http://127.0.0.1:7778]")
      ->type_name("URL")
      ->check([](const std::string& url) {
        const Result<client::Url> read = client::parse_url(url);
        return read ? std::string() : read.error().message();
      });
  add_text(command, "--data-dir", "The server's data folder, which holds the token", call->settings,
           "data_dir")
      ->type_name("DIR");
  add_text(command, "--config", "The server's settings, which name both", call->settings, "config")
      ->type_name("FILE");
  command.add_option("--token-file", call->token_file, "A copy of the token")->type_name("FILE");
  command.add_flag("--json", call->as_json, "Print JSON");

  for (const Command& row : admin::all_commands()) {
    CLI::App& app = *command.add_subcommand(std::string(row.name), std::string(row.help));
    app.callback([call, &row] { call->command = &row; });
    for (const Parameter& parameter : row.parameters) declare_admin_command(app, parameter, *call);
    if (row.name != "trace") continue;
    app.add_option("--out", call->trace_file, "Also write a trace for Perfetto or about:tracing")
        ->type_name("FILE");
  }
  command.add_subcommand("backup", "Copy the data folder to a tar file, even while it is in use")
      ->add_option("file", call->backup_file, "The file to write, or to replace")
      ->type_name("FILE")
      ->required();
  CLI::App& importer =
      *command.add_subcommand("import", "Copy a stopped single server's data into a cluster");
  importer
      .add_option_function<std::string>(
          "folder", [call](const std::string& folder) { call->imported_folder = folder; },
          "That server's data folder, which is left as it is")
      ->type_name("FOLDER")
      ->required();
  declare_settings(importer, call->settings, "database_url");
  return [call] { return run(*call); };
}

}  // namespace redoubt::app
