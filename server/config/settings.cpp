#include "server/config/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>

#include "server/config/setting_kinds.hpp"
#include "server/net/access_control.hpp"
#include "server/net/host_name.hpp"
#include "shared/core/url.hpp"

namespace redoubt::config {
namespace {

using namespace setting_kinds;
using net::Limits;

constexpr int kMillion = 1'000'000;
constexpr std::size_t kMaxKeyBytes = 1024;
constexpr std::size_t kMaxClaimBytes = 256;
constexpr std::size_t kMinTokenBytes = 16;  // guesses are not rate-limited, so length matters

Result<> set_schedule(Settings& settings, std::string_view value) {
  Words names(engine::kSchedules.size());
  std::ranges::transform(engine::kSchedules, names.begin(), &engine::Schedule::name);
  return choose(value, names).map([&](std::size_t i) {
    settings.schedule = engine::kSchedules.at(i);
  });
}

Words show_schedule(const Settings& settings) { return {std::string(settings.schedule.name)}; }

Result<> set_log_level(Settings& settings, std::string_view value) {
  return choose(value, {"info", "warning", "error"}).map([&](std::size_t) {
    settings.log_level = lower_case(value);
  });
}

Result<> set_log_format(Settings& settings, std::string_view value) {
  return choose(value, {"text", "json"}).map([&](std::size_t) {
    settings.log_format = lower_case(value);
  });
}

Result<> set_public_url(Settings& settings, std::string_view value) {
  constexpr const char* kRemedy = "write it as in https://play.example.org/, with no query";
  const Result<WebUrl> url = parse_web_url(value);
  if (!url) return fail("", url.error().cause, kRemedy);
  if (url->has_query_or_fragment)
    return fail("", quote(value) + " has a query or a fragment", kRemedy);
  settings.public_url = std::string(value) + (value.ends_with('/') ? "" : "/");
  return {};
}

Result<> set_cluster_host(Settings& settings, std::string_view value) {
  const Result<Authority> named = parse_authority(value);
  if (!net::parse_ip_address(value) && (!named || named->port)) {
    return fail("", quote(value) + " is not a host's name or address", "give it with no port");
  }
  settings.cluster_host = named ? named->host : std::string(value);
  return {};
}

Result<std::string> parse_origin(std::string_view text) {
  if (text == "*") return std::string(text);
  if (const Result<WebUrl> url = parse_web_url(text)) return url->origin();
  return fail("", quote(text) + " is not the address of a site",
              "write it as in https://example.org, or * for every site");
}

Result<std::string> parse_claim(std::string_view text) {
  if (!text.empty() && text.size() <= kMaxClaimBytes && printable(text) == text) {
    return std::string(text);
  }
  return fail("", fmt::format("{} is not one line of 1 to {} bytes", quote(text), kMaxClaimBytes));
}

template <auto Field>
Result<> set_claim(Settings& settings, std::string_view value) {
  return parse_claim(value).map([&](const std::string& claim) { settings.*Field = claim; });
}

constexpr std::array kSettings = std::to_array<Setting>({
    endpoint<&Settings::listen>(
        "listen",
        "Where players connect; 0.0.0.0 opens it to the network, and port 0 picks a free one"),
    endpoint<&Settings::ops_listen>("ops_listen",
                                    "Where metrics, health checks and administration are served"),
    {"public_url", Kind::text, "URL", "The address that invite links start with", set_public_url,
     show_text<&Settings::public_url>},
    text<&Settings::data_dir>(
        "data_dir", Kind::path, "DIR",
        "The folder for journals, replays, results and the admin token, and for your own maps/, "
        "rules/ and modes/; by default, the user's state folder"),
    flag<&Settings::ephemeral>("ephemeral", "Store nothing: matches end with the server"),
    text<&Settings::map>("map", Kind::name_or_path, "NAME|FILE", "The default map for new matches"),
    text<&Settings::rules>("rules", Kind::name_or_path, "NAME|FILE",
                           "The default rules for new matches"),
    count<&Settings::threads, 1, 256>("threads",
                                      "Threads that run ticks; by default, the usable CPUs"),
    {"schedule", Kind::text, "NAME", "How a large match's stages share the threads", set_schedule,
     show_schedule},
    count<&Settings::drain_seconds, 0, 86'400>(
        "drain_seconds",
        "How long SIGTERM lets running matches go on before they are checkpointed"),
    count<&Settings::replay_max_mb, 0, 100 * kMillion>(
        "replay_max_mb", "The most megabytes of replays to keep; 0 turns recording off"),
    count<&Settings::replay_max_days, 1, 36'500>("replay_max_days",
                                                 "How many days a replay is kept"),
    count<&Settings::daily_attempts, 0, 100>(
        "daily_attempts",
        "The most maps that a bot tries for each daily challenge; 0 turns the challenge off"),
    {"log_level", Kind::text, "LEVEL", "info, warning or error", set_log_level,
     show_text<&Settings::log_level>},
    {"log_format", Kind::text, "FORMAT", "text, or json for one object a line", set_log_format,
     show_text<&Settings::log_format>},

    secret<&Settings::database_url, 1, kMaxKeyBytes>(
        "database_url", "Be one of a cluster, whose data is in this PostgreSQL database"),
    secret_file<&Settings::database_url, 1, kMaxKeyBytes>("database_url_file"),
    endpoint<&Settings::cluster_listen>(
        "cluster_listen",
        "Where the cluster's other servers connect; by default, a free port on --listen's host"),
    {"cluster_host", Kind::text, "HOST",
     "The name or address that they connect to; by default, one of this machine's",
     set_cluster_host, show_text<&Settings::cluster_host>},

    flag<&Settings::agones>("agones", "Run as a game server of an Agones fleet"),
    count<&Settings::agones_port, 1, 65'535>(
        "agones_port", "The loopback port of Agones' sidecar, which AGONES_SDK_HTTP_PORT sets too"),
    count<&Settings::agones_join_seconds, 1, 300>(
        "agones_join_seconds", "How long a fleet's server keeps a room that nobody has joined"),

    secret<&Settings::password, 1, net::kMaxPasswordBytes>("password",
                                                           "What players must know to come in"),
    secret_file<&Settings::password, 1, net::kMaxPasswordBytes>("password_file"),
    secret<&Settings::ticket_secret, net::kMinTicketSecretBytes, kMaxKeyBytes>(
        "ticket_secret", "The key that join tickets are signed with"),
    secret_file<&Settings::ticket_secret, net::kMinTicketSecretBytes, kMaxKeyBytes>(
        "ticket_secret_file"),
    list<&Settings::ticket_audience, parse_claim, std::identity{}>(
        "ticket_audience", "NAME,...",
        "Every ticket's aud must name one of these; by default, an aud must be the public URL"),
    {"ticket_issuer", Kind::text, "NAME", "What every ticket's iss must be",
     set_claim<&Settings::ticket_issuer>, show_text<&Settings::ticket_issuer>},
    {"ticket_type", Kind::text, "TYPE", "What every ticket's typ must be",
     set_claim<&Settings::ticket_type>, show_text<&Settings::ticket_type>},
    list<&Settings::allowed_hosts, net::parse_host_pattern, std::identity{}>(
        "allowed_hosts", "NAME,...",
        "Names to answer to, besides this machine's and the public URL's"),
    list<&Settings::allowed_origins, parse_origin, std::identity{}>(
        "allowed_origins", "URL,...", "Other sites whose pages may play here"),
    list<&Settings::trusted_proxies, net::parse_subnet, &net::Subnet::text>(
        "trusted_proxies", "CIDR,...", "Proxies whose word on a client's address is believed"),
    flag<&Settings::allow_load_test>(
        "allow_load_test",
        "Free holders of the load-test token from limits by address, and let them ask for a steady "
        "load of enemies; with no public URL or proxy, programs on this machine too"),
    secret<&Settings::load_test_token, kMinTokenBytes, kMaxKeyBytes>(
        "load_test_token", "What load tests send as X-Load-Test-Token"),
    secret_file<&Settings::load_test_token, kMinTokenBytes, kMaxKeyBytes>("load_test_token_file"),
    secret<&Settings::service_token, kMinTokenBytes, kMaxKeyBytes>(
        "service_token", "What your own site shows to open and look up matches, and read results"),
    secret_file<&Settings::service_token, kMinTokenBytes, kMaxKeyBytes>("service_token_file"),
    secret<&Settings::webhook_url, 1, kMaxKeyBytes>("webhook_url",
                                                    "Where each match's result is posted"),
    secret_file<&Settings::webhook_url, 1, kMaxKeyBytes>("webhook_url_file"),
    secret<&Settings::webhook_secret, kMinTokenBytes, kMaxKeyBytes>(
        "webhook_secret", "The key that those posts are signed with"),
    secret_file<&Settings::webhook_secret, kMinTokenBytes, kMaxKeyBytes>("webhook_secret_file"),

    count<&Settings::max_matches, 1, 100'000>("max_matches", "The most matches at once"),
    count<&Settings::max_clients, 1, kMillion>("max_clients",
                                               "The most players and spectators at once"),
    count<&Limits::spare_connections, 1, kMillion>("spare_connections",
                                                   "The most sockets beyond --max-clients"),
    count<&Settings::max_matches_per_address, 1, 100'000>(
        "max_matches_per_address", "The most matches at once that one address has opened"),
    count<&Limits::clients_per_address, 1, kMillion>(
        "max_clients_per_address", "The most players and spectators from one address"),
    count<&Limits::connections_per_address, 1, kMillion>("max_connections_per_address",
                                                         "The most sockets from one address"),
    count<&Limits::requests_per_second, 1, kMillion>("requests_per_second",
                                                     "HTTP requests from one address"),
    count<&Limits::new_matches_per_minute, 1, kMillion>("new_matches_per_minute",
                                                        "Requests for a match from one address"),
    count<&Limits::wrong_passwords_per_minute, 1, kMillion>("wrong_passwords_per_minute",
                                                            "Wrong passwords from one address"),
    count<&Limits::message_bytes, 1024, 65'536>("max_message_bytes",
                                                "The size of a client's message"),
    count<&Limits::messages_per_second, 10, kMillion>("messages_per_second",
                                                      "A client's messages of every kind"),
    count<&Limits::commands_per_second, 1, kMillion>("commands_per_second", "A client's commands"),
    count<&Limits::command_burst, 1, kMillion>("command_burst",
                                               "How many commands may come at once"),
    count<&Limits::chats_per_second, 1, kMillion>("chats_per_second", "A client's lines of chat"),
    count<&Limits::chat_burst, 1, kMillion>("chat_burst", "How many lines may come at once"),
    count<&Limits::gestures_per_second, 1, kMillion>("gestures_per_second",
                                                     "A client's pings, votes, gifts and the like"),
    count<&Limits::gesture_burst, 1, kMillion>("gesture_burst",
                                               "How many of those may come at once"),
    count<&Limits::request_timeout, 1, 3600>("handshake_seconds",
                                             "How long a request, or a Hello, may take to come"),
    count<&Limits::idle_timeout, 1, 3600>("idle_seconds",
                                          "How long a client may leave pings unanswered"),
});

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

}  // namespace redoubt::config
