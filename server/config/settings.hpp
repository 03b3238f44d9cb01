// The settings of `redoubt serve`. One table gives each its flag, its variable and its key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/config/environment.hpp"
#include "server/content/content.hpp"
#include "server/engine/schedule.hpp"
#include "server/host/lobby.hpp"
#include "server/net/endpoint.hpp"
#include "server/net/ip_address.hpp"
#include "server/net/limits.hpp"
#include "shared/core/result.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::config {

inline constexpr int kNewestConfigVersion = 1;

struct Settings {
  net::Endpoint listen{"127.0.0.1", 7777};
  net::Endpoint ops_listen{"127.0.0.1", 7778};
  std::string public_url;  // empty, or ending in a slash
  // Empty if the server is ephemeral, or if none was given and the user has no state folder.
  std::string data_dir;
  bool ephemeral = false;
  std::string map{content::kDefaultMap};
  std::string rules = "classic";
  int threads = platform::usable_cpus();
  engine::Schedule schedule = engine::kForkJoin;
  std::size_t max_matches = host::LobbyOptions{}.max_matches;
  std::size_t max_clients = net::Limits{}.clients;
  std::size_t max_matches_per_address = 8;
  int drain_seconds = 8;
  int replay_max_mb = 2048;  // 0 turns recording off
  int replay_max_days = 30;
  int daily_attempts = 16;  // 0 turns the daily challenge off
  std::string log_level = "info";
  std::string log_format = "text";

  std::string database_url;      // a secret; empty unless it is one of a cluster
  net::Endpoint cluster_listen;  // with no host, a free port on the host of `listen`
  std::string cluster_host;      // by default, found from `cluster_listen`

  bool agones = false;
  int agones_port = 9358;
  int agones_join_seconds = 60;

  // Each secret is empty if there is none.
  std::string password;
  std::string ticket_secret;
  std::vector<std::string> ticket_audience;
  std::string ticket_issuer;
  std::string ticket_type;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  std::vector<net::Subnet> trusted_proxies;
  bool allow_load_test = false;
  std::string load_test_token;
  std::string service_token;
  std::string webhook_url;
  std::string webhook_secret;
  net::Limits limits;  // except max_clients

  // By key, where each setting that was given came from: "redoubt.toml:12", "REDOUBT_MAP".
  std::map<std::string, std::string> places;
  // REDOUBT_* variables that nothing reads.
  std::vector<std::string> unknown_variables;

  [[nodiscard]] bool uses_state_folder() const {
    return !data_dir.empty() && !places.contains("data_dir");
  }
};

struct Setting {
  enum class Kind : std::uint8_t {
    text,
    integer,
    flag,
    path,
    name_or_path,
    list,
    secret,
    secret_file
  };

  std::string_view key;  // "ops_listen"
  Kind kind;
  std::string_view placeholder;
  std::string_view help;
  // An error has no place.
  Result<> (*apply)(Settings& settings, std::string_view value);
  // The value as `apply` reads it: a word for each item of a list, and none if it is not set.
  std::vector<std::string> (*show)(const Settings& settings);
  double min = 0;  // of an integer
  double max = 0;

  [[nodiscard]] std::string flag() const;      // "--ops-listen"
  [[nodiscard]] std::string variable() const;  // "REDOUBT_OPS_LISTEN"
};

[[nodiscard]] std::span<const Setting> all_settings();

// The command-line flags given, by key. "config" names the config file.
using Flags = std::map<std::string, std::string, std::less<>>;

// Flags win over variables, which win over the file.
[[nodiscard]] Result<Settings> resolve_settings(
    const Flags& flags, const Environment& environment = platform::variables());

}  // namespace redoubt::config
