// Gathers the settings from the file, the variables and the flags.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <utility>

#include "server/app/settings.hpp"
#include "shared/core/file.hpp"
#include "shared/core/toml_table.hpp"

namespace redoubt::app {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;

struct Given {
  const Setting* setting = nullptr;
  std::string value;
  std::string place;
  std::string prefix;  // of its errors, where the place does not name it
};

using Source = std::vector<Given>;

// A secret and its file are one setting.
std::string name_of(const Setting& setting) {
  const bool is_file = setting.kind == Kind::secret_file;
  return std::string(is_file ? setting.key.substr(0, setting.key.rfind('_')) : setting.key);
}

// A path in the file is taken from the file's own folder, wherever the server is started.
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

// It passes over what a stronger source has set.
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
  settings.places.merge(places);
  return {};
}

}  // namespace

Result<Settings> resolve_settings(const Flags& flags, const Environment& environment) {
  Source from_flags;
  Source from_variables;
  for (const Setting& setting : all_settings()) {
    if (const auto flag = flags.find(setting.key); flag != flags.end()) {
      from_flags.push_back({&setting, flag->second, setting.flag()});
    }
    if (const std::optional<std::string> value = environment(setting.variable())) {
      from_variables.push_back({&setting, *value, setting.variable()});
    } else if (setting.key == "agones_port") {
      constexpr const char* kSetByAgones = "AGONES_SDK_HTTP_PORT";
      if (const std::optional<std::string> port = environment(kSetByAgones)) {
        from_variables.push_back({&setting, *port, kSetByAgones});
      }
    }
  }
  const auto config = flags.contains("config") ? flags.at("config") : environment("REDOUBT_CONFIG");
  const Result<Source> from_file = config ? read_config(*config) : Source{};
  if (!from_file) return fail(from_file.error());

  Settings settings;
  for (const Source& source : {from_flags, from_variables, *from_file}) {
    if (const Result<> applied = apply_source(source, settings); !applied) {
      return fail(applied.error());
    }
  }
  return settings;
}

}  // namespace redoubt::app
