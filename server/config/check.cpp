#include "server/config/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "server/config/data_folder.hpp"
#include "server/pack/content_finder.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::config {
namespace {

using Kind = Setting::Kind;

std::string where(const Settings& settings, std::string_view key) {
  const auto place = settings.places.find(std::string(key));
  return place == settings.places.end() ? "" : place->second;
}

// A JSON string is a TOML string too.
std::string in_quotes(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string line_of(const Setting& setting, std::vector<std::string> values) {
  if (setting.kind == Kind::list) {
    std::ranges::transform(values, values.begin(), in_quotes);
    return fmt::format("{} = [{}]", setting.key, fmt::join(values, ", "));
  }
  if (values.empty()) return fmt::format("# {} is not set", setting.key);
  if (setting.kind == Kind::secret) return fmt::format("# {} = \"********\"", setting.key);
  const bool is_bare = setting.kind == Kind::integer || setting.kind == Kind::flag;
  return fmt::format("{} = {}", setting.key, is_bare ? values.front() : in_quotes(values.front()));
}

}  // namespace

Result<> check_content(const Settings& settings, const game::GameType& game) {
  pack::ContentFinder finder(settings.data_dir);
  const auto check = [&](const std::string& key, const Result<std::string>& found,
                         const auto& load) -> Result<> {
    if (!found && !settings.database_url.empty()) {
      log::warn("{}: one of the cluster's packs must provide it, or the server will not start: {}",
                key, found.error().message());
      return {};
    }
    const auto loaded = found.and_then(load);
    if (loaded) return {};
    return fail(where(settings, key), key + ": " + finder.relabel(loaded.error()).message());
  };
  Result<> map = check("map", finder.find_map(game, settings.map),
                       [](const std::string& found) { return content::load_map(found); });
  if (!map) return map;
  return check("rules", finder.find_rules(game, settings.rules),
               [&](const std::string& found) { return game.load_rules(found); });
}

std::vector<Error> find_warnings(const Settings& settings) {
  std::vector<Error> warnings;
  const auto warn = [&](bool holds, std::string_view key, const char* cause, const char* remedy) {
    if (holds) warnings.push_back({where(settings, key), cause, remedy});
  };
  warn(!net::parse_ip_address(settings.ops_listen.host)->is_loopback(), "ops_listen",
       "other machines can reach the metrics, which ask for no password",
       "keep the port off public networks");
  warn(lower_case(settings.public_url).starts_with("https:") && settings.trusted_proxies.empty(),
       "public_url", "all who come through the proxy will share the limits and bans of its address",
       "name it in trusted_proxies");
  warn(std::ranges::any_of(settings.trusted_proxies,
                           [](const net::Subnet& range) { return range.text().ends_with("/0"); }),
       "trusted_proxies", "anyone can claim any address", "name your proxies alone");
  warn(!settings.load_test_token.empty() && !settings.allow_load_test, "load_test_token",
       "the load-test token has no effect", "set allow_load_test too");
  warn(settings.allow_load_test && settings.load_test_token.empty() &&
           (!settings.public_url.empty() || !settings.trusted_proxies.empty()),
       "allow_load_test", "with public_url or trusted_proxies, every load test needs the token",
       "set load_test_token");
  warn(std::ranges::count(settings.allowed_hosts, "*") > 0, "allowed_hosts",
       "any web page can reach this server through its visitors' browsers",
       "list the names that it has");
  warn(settings.agones && settings.database_url.empty() && settings.drain_seconds < 60,
       "drain_seconds", "a fleet never resumes the matches that a drain cuts short",
       "set drain_seconds to the length of a match");
  warn(settings.limits.command_burst < net::Limits{}.command_burst, "command_burst",
       "a browser that reconnects may send more commands at once, and lose some", "");
  if (const Result<> found = check_has_data_folder(settings); !found) {
    warnings.push_back(found.error());
  }
  for (const std::string& name : settings.unknown_variables) {
    warnings.push_back({name, "no setting has this name, so it is ignored"});
  }
  return warnings;
}

std::string describe(const Settings& settings) {
  std::string text = fmt::format("version = {}\n", kNewestConfigVersion);
  for (const Setting& setting : all_settings()) {
    if (setting.kind == Kind::secret_file) continue;
    const std::string line = line_of(setting, setting.show(settings));
    const std::string place = where(settings, setting.key);
    text += place.empty() ? line + '\n' : fmt::format("{:<40} # {}\n", line, printable(place));
  }
  return text;
}

}  // namespace redoubt::config
