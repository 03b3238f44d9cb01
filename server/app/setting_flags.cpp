#include "server/app/setting_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

namespace redoubt::app {
namespace {

std::string help_of(const config::Setting& setting) {
  static const config::Settings kDefaults;
  const std::vector<std::string> usual = setting.show(kDefaults);
  if (usual.empty() || setting.kind == config::Setting::Kind::flag)
    return std::string(setting.help);
  return fmt::format("{} [{}]", setting.help, fmt::join(usual, ","));
}

void declare_setting(CLI::App& command, const config::Setting& setting, config::Flags& flags) {
  const std::string help = help_of(setting);
  const auto keep = [&flags, &setting](const std::string& value) {
    flags[std::string(setting.key)] = value;
  };
  if (setting.kind == config::Setting::Kind::flag) {
    command.add_flag_function(
        setting.flag(), [keep](std::int64_t count) { keep(count > 0 ? "true" : "false"); }, help);
    return;
  }
  // A bad flag value is a usage error, so it is validated while the command line is parsed.
  const auto problem_with = [&setting](const std::string& value) {
    if (setting.kind == config::Setting::Kind::secret_file)
      return std::string();  // bad input, if anything
    config::Settings scratch;
    const Result<> applied = setting.apply(scratch, value);
    return applied ? std::string() : applied.error().message();
  };
  command.add_option_function<std::string>(setting.flag(), keep, help)
      ->type_name(std::string(setting.placeholder))
      ->multi_option_policy(setting.kind == config::Setting::Kind::list
                                ? CLI::MultiOptionPolicy::Join
                                : CLI::MultiOptionPolicy::TakeLast)
      ->check(problem_with);
}

}  // namespace

void declare_config_flag(CLI::App& command, config::Flags& flags) {
  command
      .add_option_function<std::string>(
          "--config", [&flags](const std::string& path) { flags["config"] = path; },
          "A TOML file of the server's settings")
      ->type_name("FILE");
}

void declare_settings(CLI::App& command, config::Flags& flags, std::string_view prefix) {
  for (const config::Setting& setting : config::all_settings()) {
    if (setting.key.starts_with(prefix)) declare_setting(command, setting, flags);
  }
}

}  // namespace redoubt::app
