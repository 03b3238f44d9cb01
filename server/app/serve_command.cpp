// The command line of `redoubt serve`.
#include <CLI/CLI.hpp>
#include <cstdlib>
#include <memory>

#include "server/app/serve.hpp"
#include "server/app/subcommands.hpp"

namespace redoubt::app {
namespace {

// An empty variable counts as unset, as shells and Compose files make them so easily.
std::optional<std::string> read_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): no threads yet
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void declare(CLI::App& command, const Setting& setting, Flags& flags) {
  const std::string help(setting.help);
  const auto keep = [&flags, &setting](const std::string& value) {
    flags[std::string(setting.key)] = value;
  };
  if (setting.kind == Setting::Kind::flag) {
    command.add_flag_function(
        setting.flag(), [keep](std::int64_t count) { keep(count > 0 ? "true" : "false"); }, help);
    return;
  }
  // A bad value on the command line is a wrong call, so it is tried while that is being parsed.
  const auto problem_with = [&setting](const std::string& value) {
    Settings scratch;
    const Result<> applied = setting.apply(scratch, value);
    return applied ? std::string() : applied.error().message();
  };
  command.add_option_function<std::string>(setting.flag(), keep, help)
      ->type_name(std::string(setting.placeholder))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
      ->check(problem_with);
}

}  // namespace

Job declare_serve(CLI::App& command) {
  const auto flags = std::make_shared<Flags>();
  command
      .add_option_function<std::string>(
          "--config", [flags](const std::string& path) { (*flags)["config"] = path; },
          "A TOML file of these settings")
      ->type_name("FILE");
  for (const Setting& setting : all_settings()) declare(command, setting, *flags);
  command.footer(
      "Each flag is also a variable (REDOUBT_OPS_LISTEN) and a key of the file (ops_listen).\n"
      "Flags win over variables, which win over the file.");
  return [flags] { return resolve_settings(*flags, read_variable).and_then(serve); };
}

}  // namespace redoubt::app
