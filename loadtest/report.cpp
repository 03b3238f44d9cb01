#include "loadtest/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace redoubt::loadtest {
namespace {

constexpr int kReportVersion = 1;
constexpr double kMaxGeneratorLagMs = 100;
constexpr std::size_t kMaxKindsOfProblem = 20;

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

void note(std::map<std::string, std::uint64_t>& problems, const std::string& what) {
  const bool fits = problems.size() < kMaxKindsOfProblem || problems.contains(what);
  ++problems[fits ? what : "other problems"];
}

}  // namespace

void Report::add_error(const std::string& what) {
  ++errors;
  note(problems, what);
}

void Report::add_disconnect(const std::string& why) {
  ++disconnects;
  note(problems, "disconnected: " + why);
}

bool Report::generator_kept_up() const {
  return generator_lag.quantile_ms(0.99) <= kMaxGeneratorLagMs;
}

std::vector<Figure> figures_of(const Report& report) {
  std::vector<Figure> figures;
  const auto count = [&](const char* key, std::uint64_t value) {
    figures.push_back({key, static_cast<double>(value)});
  };
  const auto spread = [&](const std::string& key, const Distribution& samples) {
    const bool measured = samples.count() > 0;
    figures.push_back({key + ".p50", to_thousandths(samples.quantile_ms(0.5)), measured});
    figures.push_back({key + ".p99", to_thousandths(samples.quantile_ms(0.99)), measured});
    figures.push_back({key + ".max", to_thousandths(samples.max_ms()), measured});
  };
  count("clients", report.clients);
  count("errors", report.errors);
  count("disconnects", report.disconnects);
  count("desyncs", report.desyncs);
  count("commands", report.commands);
  count("builds_accepted", report.builds_accepted);
  count("snapshots", report.snapshots);
  spread("command_latency_ms", report.command_latency);
  spread("snapshot_gap_ms", report.snapshot_gap);
  count("bytes_received", report.bytes_received);
  count("enemy_updates", report.enemy_updates);
  count("matches", report.matches);
  figures.push_back({"duration_s", to_thousandths(report.duration_s)});
  spread("generator_lag_ms", report.generator_lag);
  return figures;
}

std::string to_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json json{{"version", kReportVersion}};
  for (Figure& figure : figures_of(report)) {
    std::ranges::replace(figure.key, '.', '/');
    const bool is_whole = figure.value == std::floor(figure.value);
    json[Json::json_pointer("/" + figure.key)] =
        is_whole ? Json(static_cast<std::uint64_t>(figure.value)) : Json(figure.value);
  }
  json["problems"] = report.problems;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_table(const Report& report) {
  std::string table;
  for (const Figure& figure : figures_of(report)) {
    table += fmt::format("{:<24} {:>14}\n", figure.key,
                         figure.measured ? fmt::to_string(figure.value) : "-");
  }
  return table;
}

}  // namespace redoubt::loadtest
