#include "server/config/variable_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "server/config/settings.hpp"
#include "shared/core/text.hpp"

namespace redoubt::config {
namespace {

constexpr std::string_view kPrefix = "REDOUBT_";
constexpr std::size_t kPrefixLetters = kPrefix.size() - 1;

// The names, without the prefix, that deploy/, ./dev, the tests and players' scripts use. A shell
// often has these set too.
constexpr auto kOtherNames = std::to_array<std::string_view>(
    {"BIN",        "BINARY",     "BUILD",        "CHROMIUM",       "CMAKE",
     "DASHBOARDS", "DOMAIN",     "GATEWAY_BIND", "GATEWAY_PORT",   "GATEWAY_TLS",
     "PLAY_HOST",  "POD_SUFFIX", "SCREENSHOTS",  "SITE",           "SITE_AUTO_HTTPS",
     "SITE_BIND",  "TEST_DATA",  "TEST_KILLS",   "TEST_SCHEDULES", "TEST_SEED",
     "TICKET",     "UPSTREAM",   "WERROR"});

std::vector<std::string> names_that_are_read() {
  std::vector<std::string> names{"REDOUBT_ADMIN_TOKEN", "REDOUBT_CONFIG"};
  for (const Setting& setting : all_settings()) names.push_back(setting.variable());
  return names;
}

// Without case, separators, or the byte order mark that an env file's first name may start with.
std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return letters;
}

// Edit distance, counting insertions, deletions, substitutions and adjacent swaps.
std::size_t typos_between(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

// Returns nullopt if `typed` is too far from `meant` to be a typo. A short name allows one edit, or
// REDOUBT_TAG would match REDOUBT_MAP. A truncated name, like REDOUBT_PASS, counts as two.
std::optional<std::size_t> distance(std::string_view typed, std::string_view meant) {
  const std::size_t allowed = meant.size() > kPrefixLetters + 5 ? 2 : 1;
  if (typed.size() > meant.size() + allowed) return std::nullopt;
  if (const std::size_t typos = typos_between(typed, meant); typos <= allowed) return typos;
  if (typed.size() >= kPrefixLetters + 4 && meant.starts_with(typed)) return 2;
  return std::nullopt;
}

const std::string* nearest(std::string_view name, const std::vector<std::string>& known) {
  const std::string typed = letters_of(name);
  const std::string* best = nullptr;
  std::size_t least = SIZE_MAX;
  for (const std::string& candidate : known) {
    const std::size_t typos = distance(typed, letters_of(candidate)).value_or(SIZE_MAX);
    if (typos < least) {
      least = typos;
      best = &candidate;
    }
  }
  return best;
}

}  // namespace

// NAME_SERVICE_HOST, NAME_SERVICE_PORT[_LABEL], NAME_PORT_7777_TCP[_PART] and NAME_PORT=tcp://...
bool is_service_link(std::string_view name, std::string_view value) {
  if (name.ends_with("_SERVICE_HOST") || name.find("_SERVICE_PORT") != std::string_view::npos) {
    return true;
  }
  const auto names_port = [&](std::string_view protocol) {
    return name.find("_PORT_") != std::string_view::npos &&
           name.find(protocol) != std::string_view::npos;
  };
  return names_port("_TCP") || names_port("_UDP") || names_port("_SCTP") ||
         (name.ends_with("_PORT") && (value.starts_with("tcp://") || value.starts_with("udp://") ||
                                      value.starts_with("sctp://")));
}

Result<std::vector<std::string>> check_variable_names(const Environment& environment) {
  const std::vector<std::string> known = names_that_are_read();
  std::vector<std::string> unknown;
  for (const auto& [name, value] : environment) {
    const bool has_prefix = name.starts_with(kPrefix);
    if (value.empty() || std::ranges::count(known, name) > 0 || is_service_link(name, value) ||
        (has_prefix && std::ranges::count(kOtherNames, name.substr(kPrefix.size())) > 0)) {
      continue;
    }
    if (const std::string* meant = nearest(name, known)) {
      return fail(printable(name), "no setting has this name",
                  fmt::format("did you mean {}?", *meant));
    }
    if (has_prefix) unknown.push_back(printable(name));
  }
  return unknown;
}

}  // namespace redoubt::config
