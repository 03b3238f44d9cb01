// Gathers the settings from the file, the variables and the flags.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <utility>

#include "server/config/data_folder.hpp"
#include "server/config/settings.hpp"
#include "server/config/variable_names.hpp"
#include "shared/core/file.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::config {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;

struct Given {
  const Setting* setting = nullptr;
  std::string value;
  std::string place;
  std::string prefix;  // for its errors, if the place does not name the setting
};

using Source = std::vector<Given>;

// A secret and its file are one setting.
std::string name_of(const Setting& setting) {
  const bool is_file = setting.kind == Kind::secret_file;
  return std::string(is_file ? setting.key.substr(0, setting.key.rfind('_')) : setting.key);
}

// Relative paths are resolved against the config file's folder, not the working directory.
std::string read_value(TomlTable& file, const Setting& setting, const fs::path& folder) {
  if (setting.kind == Kind::integer) {
    return std::to_string(file.integer(setting.key, {setting.min, setting.max}));
  }
  if (setting.kind == Kind::flag) return file.flag(setting.key) ? "true" : "false";
  if (setting.kind == Kind::list) return fmt::format("{}", fmt::join(file.texts(setting.key), ","));
  std::string text = file.text(setting.key);
  const bool is_bare_name = text.find_first_of("./\\") == std::string::npos;
  const bool is_path = setting.kind == Kind::path || setting.kind == Kind::secret_file ||
                       (setting.kind == Kind::name_or_path && !is_bare_name);
  return is_path && !text.empty() ? (folder / text).generic_string() : text;
}

Result<Source> read_config(const fs::path& path) {
  Result<TomlTable> file = read_file(path, kMaxTomlBytes).and_then([&](const std::string& bytes) {
    return TomlTable::parse(bytes, path.string());
  });
  if (!file) return fail(file.error());
  file->version(kNewestConfigVersion);
  Source source;
  for (const Setting& setting : all_settings()) {
    if (!file->has(setting.key)) continue;
    source.push_back({&setting, read_value(*file, setting, path.parent_path()),
                      file->place(setting.key), fmt::format("{}: ", setting.key)});
  }
  return file->finish().map([&] { return std::move(source); });
}

Result<Source> read_variables(const Environment& environment) {
  Source source;
  for (const Setting& setting : all_settings()) {
    std::string name = setting.variable();
    std::optional<std::string> value = read_variable(name, environment);
    const bool is_secret = setting.kind == Kind::secret || setting.kind == Kind::secret_file;
    if (const auto raw = environment.find(name);
        is_secret && !value && raw != environment.end() && !raw->second.empty()) {
      return fail(name, "it holds only blanks or quotes", "give it a value, or unset it");
    }
    if (value && is_service_link(name, *value)) value.reset();
    if (!value && setting.key == "agones_port") {
      name = "AGONES_SDK_HTTP_PORT";
      value = read_variable(name, environment);
    }
    if (value) source.push_back({&setting, *value, name});
  }
  return source;
}

// Between `ephemeral` and `data_dir`, the higher-priority source wins. `places` belongs to the
// lower-priority one.
Result<> resolve_storage(Settings& settings, std::map<std::string, std::string>& places) {
  if (!settings.ephemeral || settings.data_dir.empty()) return {};
  if (places.contains("ephemeral") && places.contains("data_dir")) {
    return fail(
        places.at("ephemeral"),
        "an ephemeral server has no data folder, but one is set by " + places.at("data_dir"),
        "keep one");
  }
  if (places.erase("data_dir") > 0) settings.data_dir.clear();
  if (places.erase("ephemeral") > 0) settings.ephemeral = false;
  return {};
}

// Skips settings that a higher-priority source has set.
Result<> apply_source(const Source& source, Settings& settings) {
  std::map<std::string, std::string> places;
  for (const auto& [setting, value, place, prefix] : source) {
    const std::string name = name_of(*setting);
    if (settings.places.contains(name)) continue;
    if (const auto [other, is_new] = places.emplace(name, place); !is_new) {
      return fail(place, fmt::format("{} is also set by {}", name, other->second), "keep one");
    }
    if (const Result<> applied = setting->apply(settings, value); !applied) {
      return fail(place, prefix + applied.error().cause, applied.error().remedy);
    }
  }
  return resolve_storage(settings, places).map([&] { settings.places.merge(places); });
}

// Otherwise whoever holds one of them would have the powers of both.
Result<> check_service_token(const Settings& settings) {
  for (const auto& [key, secret] : {std::pair("password", &Settings::password),
                                    std::pair("ticket_secret", &Settings::ticket_secret),
                                    std::pair("load_test_token", &Settings::load_test_token),
                                    std::pair("webhook_secret", &Settings::webhook_secret)}) {
    if (settings.service_token.empty() || settings.service_token != settings.*secret) continue;
    return fail(settings.places.at("service_token"),
                fmt::format("service_token is the same as {}", key),
                "give it a secret of its own, as from `openssl rand -hex 32`");
  }
  return {};
}

}  // namespace

Result<Settings> resolve_settings(const Flags& flags, const Environment& environment) {
  Result<std::vector<std::string>> unknown = check_variable_names(environment);
  if (!unknown) return fail(unknown.error());
  Source from_flags;
  for (const Setting& setting : all_settings()) {
    if (const auto flag = flags.find(setting.key); flag != flags.end()) {
      from_flags.push_back({&setting, flag->second, setting.flag()});
    }
  }
  const Result<Source> from_variables = read_variables(environment);
  if (!from_variables) return fail(from_variables.error());
  const auto config =
      flags.contains("config") ? flags.at("config") : read_variable("REDOUBT_CONFIG", environment);
  const Result<Source> from_file = config ? read_config(*config) : Source{};
  if (!from_file) return fail(from_file.error());

  Settings settings;
  settings.unknown_variables = std::move(*unknown);
  for (const Source& source : {from_flags, *from_variables, *from_file}) {
    if (const Result<> applied = apply_source(source, settings); !applied) {
      return fail(applied.error());
    }
  }
  if (settings.ephemeral && !settings.database_url.empty()) {
    return fail(settings.places.at("ephemeral"),
                "an ephemeral server stores nothing, but a database is set by " +
                    settings.places.at("database_url"),
                "keep one");
  }
  if (!settings.ephemeral && settings.data_dir.empty()) {
    settings.data_dir = state_folder(environment).generic_string();
  }
  return check_service_token(settings).map([&] { return settings; });
}

}  // namespace redoubt::config
