#include "server/app/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <utility>
#include <vector>

#include "server/net/http.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::app {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;

constexpr int kNewestConfigVersion = 1;

template <std::string Settings::* Field>
Result<> set_text(Settings& settings, std::string_view value) {
  if (value.empty()) return fail("", "the value is empty");
  settings.*Field = value;
  return {};
}

template <net::Endpoint Settings::* Field>
Result<> set_endpoint(Settings& settings, std::string_view value) {
  return net::parse_endpoint(value).map([&](const net::Endpoint& read) { settings.*Field = read; });
}

template <auto Field, int Min, int Max>
Result<> set_count(Settings& settings, std::string_view value) {
  const std::optional<std::int64_t> count = parse_integer(value);
  if (!count || *count < Min || *count > Max) {
    return fail("", fmt::format("{} is not a whole number from {} to {}", quote(value), Min, Max));
  }
  settings.*Field = static_cast<int>(*count);
  return {};
}

template <auto Field, int Min, int Max>
constexpr Setting count_setting(std::string_view key, std::string_view help) {
  return {key, Kind::integer, "N", help, set_count<Field, Min, Max>, Min, Max};
}

Result<std::size_t> choose(std::string_view value, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(value));
  if (found == names.end()) return fail("", "unknown value " + quote(value), suggest(value, names));
  return static_cast<std::size_t>(found - names.begin());
}

Result<> set_schedule(Settings& settings, std::string_view value) {
  std::vector<std::string> names(engine::kSchedules.size());
  std::ranges::transform(engine::kSchedules, names.begin(), &engine::Schedule::name);
  return choose(value, names).map([&](std::size_t i) {
    settings.schedule = engine::kSchedules.at(i);
  });
}

Result<> set_log_level(Settings& settings, std::string_view value) {
  return choose(value, {"info", "warning", "error"}).map([&](std::size_t) {
    settings.log_level = lower_case(value);
  });
}

Result<> set_allow_load_test(Settings& settings, std::string_view value) {
  return choose(value, {"false", "true", "0", "1", "no", "yes", "off", "on"})
      .map([&](std::size_t i) { settings.allow_load_test = i % 2 == 1; });
}

Result<> set_public_url(Settings& settings, std::string_view value) {
  const std::string url = lower_case(value);
  const std::size_t host = url.find("://") + 3;
  const bool is_web = url.starts_with("http://") || url.starts_with("https://");
  if (!is_web || !net::is_plain_host(url.substr(host, url.find('/', host) - host)) ||
      url.find_first_of("?# ") != std::string::npos || printable(url) != url) {
    return fail("", quote(value) + " is not the address of a site",
                "write it as in https://play.example.org/, with no query");
  }
  settings.public_url = std::string(value) + (value.ends_with('/') ? "" : "/");
  return {};
}

constexpr std::array kSettings = std::to_array<Setting>({
    {"listen", Kind::text, "HOST:PORT",
     "Where players connect; 0.0.0.0 opens it to the network, and port 0 picks a free one "
     "[127.0.0.1:7777]",
     set_endpoint<&Settings::listen>},
    {"ops_listen", Kind::text, "HOST:PORT",
     "Where metrics and health checks are served [127.0.0.1:7778]",
     set_endpoint<&Settings::ops_listen>},
    {"public_url", Kind::text, "URL", "The address that invite links start with", set_public_url},
    {"data_dir", Kind::path, "DIR",
     "The folder for journals, replays, results and the admin token, and for your own maps/ and "
     "rules/; without it nothing is stored",
     set_text<&Settings::data_dir>},
    {"map", Kind::name_or_path, "NAME|FILE", "The default map for new matches [meadow]",
     set_text<&Settings::map>},
    {"rules", Kind::name_or_path, "NAME|FILE", "The default rules for new matches [classic]",
     set_text<&Settings::rules>},
    count_setting<&Settings::threads, 1, 256>("threads",
                                              "Threads that run ticks [the usable CPUs]"),
    {"schedule", Kind::text, "NAME", "How a large match's stages share the threads [fork-join]",
     set_schedule},
    count_setting<&Settings::max_matches, 1, 100'000>("max_matches",
                                                      "The most matches at once [256]"),
    count_setting<&Settings::max_clients, 1, 1'000'000>(
        "max_clients", "The most players and spectators at once [4096]"),
    count_setting<&Settings::max_matches_per_address, 1, 100'000>(
        "max_matches_per_address", "The most matches at once that one address has opened [8]"),
    count_setting<&Settings::drain_seconds, 0, 86'400>(
        "drain_seconds",
        "How long SIGTERM lets running matches go on before they are checkpointed [8]"),
    count_setting<&Settings::replay_max_mb, 0, 100'000'000>(
        "replay_max_mb", "The most megabytes of replays to keep; 0 turns recording off [2048]"),
    count_setting<&Settings::replay_max_days, 1, 36'500>("replay_max_days",
                                                         "How many days a replay is kept [30]"),
    {"allow_load_test", Kind::flag, "",
     "Let programs on this machine ask for matches with a steady load of enemies",
     set_allow_load_test},
    {"log_level", Kind::text, "LEVEL", "info, warning or error [info]", set_log_level},
});

Result<> apply_at(std::string place, const Setting& setting, Settings& settings,
                  std::string_view value) {
  const Result<> applied = setting.apply(settings, value);
  if (applied) return {};
  return fail(std::move(place), applied.error().cause, applied.error().remedy);
}

// A path in the file is taken from the file's own folder, wherever the server is started.
std::string read_value(TomlTable& file, const Setting& setting, const fs::path& folder) {
  if (setting.kind == Kind::integer)
    return std::to_string(file.integer(setting.key, {setting.min, setting.max}));
  if (setting.kind == Kind::flag) return file.flag(setting.key) ? "true" : "false";
  std::string text = file.text(setting.key);
  const bool is_bare_name = text.find_first_of("./\\") == std::string::npos;
  const bool is_path =
      setting.kind == Kind::path || (setting.kind == Kind::name_or_path && !is_bare_name);
  return is_path && !text.empty() ? (folder / text).string() : text;
}

Result<> apply_file(Settings& settings, const fs::path& path) {
  Result<TomlTable> file = read_file(path, kMaxTomlBytes).and_then([&](const std::string& bytes) {
    return TomlTable::parse(bytes, path.string());
  });
  if (!file) return fail(file.error());
  file->version(kNewestConfigVersion);
  for (const Setting& setting : kSettings) {
    if (!file->has(setting.key)) continue;
    const Result<> applied =
        setting.apply(settings, read_value(*file, setting, path.parent_path()));
    if (applied) continue;
    file->reject(setting.key, fmt::format("{}: {}", setting.key, applied.error().cause),
                 applied.error().remedy);
  }
  return file->finish();
}

}  // namespace

std::string Setting::flag() const {
  std::string name = fmt::format("--{}", key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string Setting::variable() const {
  std::string name = fmt::format("redoubt_{}", key);
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return name;
}

std::span<const Setting> all_settings() { return kSettings; }

Result<Settings> resolve_settings(const Flags& flags, const Environment& environment) {
  Settings settings;
  const auto config = flags.contains("config") ? flags.at("config") : environment("REDOUBT_CONFIG");
  if (config) {
    if (const Result<> read = apply_file(settings, *config); !read) return fail(read.error());
  }
  for (const Setting& setting : kSettings) {
    Result<> applied;
    if (const auto flag = flags.find(setting.key); flag != flags.end()) {
      applied = apply_at(setting.flag(), setting, settings, flag->second);
    } else if (const std::optional<std::string> value = environment(setting.variable())) {
      applied = apply_at(setting.variable(), setting, settings, *value);
    }
    if (!applied) return fail(applied.error());
  }
  return settings;
}

}  // namespace redoubt::app
