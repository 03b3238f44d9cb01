#include "loadtest/report/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "loadtest/report/percentile.hpp"
#include "loadtest/report/threshold.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 3;
constexpr std::size_t kMaxReportBytes = 32 * kMebibyte;
constexpr int kMaxDepth = 16;
constexpr std::size_t kMaxKeys = 20'000;
constexpr double kMaxNumber = 0x1p53;

// Writing

Json number(double value) {
  const bool is_whole = value == std::floor(value) && std::abs(value) <= kMaxNumber;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json json_of(const Timeline& timeline) {
  const auto brief = [](double value) { return number(std::round(value * 1e4) / 1e4); };
  Json json = Json::object();
  for (const auto& [name, points] : timeline) {
    Json& series = json[name] = Json::array();
    for (const auto [at_s, value] : points) series.push_back({brief(at_s), brief(value)});
  }
  return json;
}

Json json_of(const LatencyHistogram& samples) {
  Json buckets = Json::array();
  for (std::size_t i = 0; i < LatencyHistogram::kBuckets; ++i) {
    if (samples.buckets[i] > 0) buckets.push_back({i, samples.buckets[i]});
  }
  return {{"sum", samples.sum_ms}, {"max", samples.max_ms}, {"buckets", buckets}};
}

Json json_of(const Generator& generator) {
  const platform::Machine& machine = generator.machine;
  return {{"version", generator.version},
          {"cpu", machine.cpu},
          {"cores", machine.cores},
          {"memory_mb", machine.memory_mb},
          {"system", machine.system},
          {"cpu_cores", generator.cpu_cores},
          {"lag_p99_ms", generator.lag_p99_ms}};
}

Json json_of(const ServerHistogram& histogram) {
  Json buckets = Json::array();
  for (const auto& [bound_s, count] : histogram.up_to) buckets.push_back({bound_s, number(count)});
  return {{"count", number(histogram.count)}, {"buckets", buckets}};
}

Json json_of(const ServerReport& server) {
  Json histograms = Json::object();
  for (const auto& [name, histogram] : server.histograms) histograms[name] = json_of(histogram);
  return {{"address", server.address},
          {"version", server.version},
          {"figures", server.figures},
          {"histograms", histograms},
          {"timeline", json_of(server.timeline)}};
}

Json json_of(const ThresholdResult& check) {
  return {{"condition", check.condition}, {"held", check.held}};
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

// Figures nest at each dot, except that of a percentile such as p99.9.
Json& place_of_figure(Json& json, const std::string& key) {
  const std::optional<Percentile> percentile = parse_percentile(key);
  const std::string& path = percentile ? percentile->series : key;
  Json* place = &json;
  for (std::size_t from = 0; from <= path.size();) {
    const std::size_t dot = std::min(path.find('.', from), path.size());
    place = &(*place)[path.substr(from, dot - from)];
    from = dot + 1;
  }
  return percentile ? (*place)[percentile->name()] : *place;
}

// One line for each key, which keeps the figures in sight and the long lists out of the way.
std::string lines_of(const Json& json) {
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += (text.empty() ? "{\n  \"" : ",\n  \"") + key + "\": ";
    text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return text + "\n}\n";
}

// Reading

// A value that knows its path. A missing or invalid value throws std::invalid_argument.
class Node {
 public:
  Node(const Json& json, std::string path) : json_(json), path_(std::move(path)) {}

  Node operator[](const std::string& key) const {
    require(json_.is_object(), "an object");
    const std::string path = path_ + "/" + printable(key);
    if (!json_.contains(key)) throw std::invalid_argument(path + " is missing");
    return {json_[key], path};
  }

  [[nodiscard]] std::vector<Node> items() const {
    require(json_.is_array(), "a list");
    std::vector<Node> items;
    items.reserve(json_.size());
    for (const Json& item : json_)
      items.emplace_back(item, path_ + "/" + std::to_string(items.size()));
    return items;
  }

  [[nodiscard]] std::pair<Node, Node> pair() const {
    require(json_.is_array() && json_.size() == 2, "a pair");
    return {{json_[0], path_ + "/0"}, {json_[1], path_ + "/1"}};
  }

  [[nodiscard]] std::map<std::string, Node> entries() const {
    require(json_.is_object(), "an object");
    std::map<std::string, Node> entries;
    for (const auto& [key, value] : json_.items())
      entries.emplace(printable(key), Node(value, path_ + "/" + printable(key)));
    return entries;
  }

  [[nodiscard]] double number(double min = 0, double max = kMaxNumber) const {
    require(json_.is_number() && json_.get<double>() >= min && json_.get<double>() <= max,
            "a number within range");
    return json_.get<double>();
  }

  [[nodiscard]] std::uint64_t count(double max = kMaxNumber) const {
    const double value = number(0, max);
    require(value == std::floor(value), "a whole number");
    return static_cast<std::uint64_t>(value);
  }

  [[nodiscard]] bool flag() const {
    require(json_.is_boolean(), "true or false");
    return json_.get<bool>();
  }

  [[nodiscard]] std::string text() const {
    require(json_.is_string(), "text");
    return printable(json_.get<std::string>());
  }

  void require(bool holds, const char* what) const {
    if (!holds)
      throw std::invalid_argument((path_.empty() ? "the file" : path_) + " is not " + what);
  }

 private:
  const Json& json_;
  std::string path_;
};

Timeline timeline_in(const Node& node) {
  Timeline timeline;
  for (const auto& [name, series] : node.entries()) {
    for (const Node& point : series.items()) {
      std::vector<ChartPoint>& points = timeline[name];
      const auto [at_s, value] = point.pair();
      points.push_back({at_s.number(points.empty() ? 0 : points.back().x), value.number()});
    }
  }
  return timeline;
}

Stats stats_in(const Node& top) {
  Stats stats;
  const std::uint64_t version = top["version"].count();
  for (const auto& count : kCounts) {
    if (version >= count.since_version) stats.*count.member = top[count.key].count();
  }
  for (const auto& [what, times] : top["problems"].entries()) stats.problems[what] = times.count();
  for (const auto& timing : kLatencies) {
    if (version < timing.since_version) continue;
    const Node node = top["histograms"][timing.key];
    LatencyHistogram& samples = stats.*timing.member;
    samples.sum_ms = node["sum"].number();
    samples.max_ms = node["max"].number();
    for (const Node& bucket : node["buckets"].items()) {
      const auto [index, count] = bucket.pair();
      samples.buckets.at(index.count(LatencyHistogram::kBuckets - 1)) = count.count();
    }
  }
  return stats;
}

// A counter is written at the top level, so it must not take the name of another field there.
bool is_counter_key(const std::string& key) {
  static const Json kEmptyReport = Json::parse(to_json({}));
  return !key.empty() &&
         key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == key.npos &&
         key != "server" && !kEmptyReport.contains(key);
}

void read_game(const Node& top, Report& report) {
  // Version 1 had one game, and did not list its counters.
  std::vector<std::string> keys{"builds_accepted", "upgrades_accepted"};
  report.game = "defense";
  if (top["version"].count() > 1) {
    report.game = top["game"].text();
    keys.clear();
    for (const Node& node : top["game_counters"].items()) {
      node.require(is_counter_key(node.text()), "a counter's name");
      keys.push_back(node.text());
    }
  }
  for (const std::string& key : keys) report.stats.game_counts[key] = top[key].count();
}

ServerReport server_in(const Node& node, std::uint64_t version) {
  ServerReport server{node["address"].text(), node["version"].text()};
  for (const auto& [key, value] : node["figures"].entries()) {
    const std::string full_key = std::string(kServerPrefix) + key;
    const Result<Threshold> known = parse_threshold(full_key + "<0");
    if (known && known->key == full_key) server.figures[key] = value.number(-kMaxNumber);
  }
  server.timeline = timeline_in(node["timeline"]);
  if (version < 3) return server;
  for (const auto& [name, entry] : node["histograms"].entries()) {
    ServerHistogram& histogram = server.histograms[name];
    histogram.count = entry["count"].number();
    for (const Node& bucket : entry["buckets"].items()) {
      const auto [bound_s, count] = bucket.pair();
      histogram.up_to[bound_s.number()] = count.number();
    }
  }
  return server;
}

Report report_in(const Node& top) {
  Report report{top["scenario"].text(),      top["load"].text(),
                top["seed"].count(),         top["started_unix_s"].number(0, 1e11),
                top["warm_up_s"].number(),   top["duration_s"].number(),
                top["cut_short"].flag(),     stats_in(top),
                timeline_in(top["timeline"])};
  for (const Node& node : top["thresholds"].items())
    report.thresholds.push_back(node["condition"].text());
  for (const Node& node : top["generators"].items()) {
    const platform::Machine machine{node["cpu"].text(), static_cast<int>(node["cores"].count(1e6)),
                                    node["memory_mb"].count(), node["system"].text()};
    report.generators.push_back(
        {node["version"].text(), machine, node["cpu_cores"].number(), node["lag_p99_ms"].number()});
  }
  for (const Node& node : top["servers"].items())
    report.servers.push_back(server_in(node, top["version"].count()));
  read_game(top, report);
  return report;
}

Json parse_within_limits(std::string_view bytes) {
  std::size_t keys = 0;
  return Json::parse(clean_text(bytes), [&](int depth, Json::parse_event_t event, const Json&) {
    if (event == Json::parse_event_t::key) ++keys;
    if (depth > kMaxDepth || keys > kMaxKeys)
      throw std::invalid_argument("it is nested too deeply, or has too many keys");
    return true;
  });
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"version", kReportVersion},
            {"verdict", name_of(verdict_of(report))},
            {"scenario", report.scenario},
            {"game", report.game},
            {"load", report.load},
            {"seed", report.seed},
            {"started_unix_s", report.started_unix_s},
            {"warm_up_s", number(report.warm_up_s)},
            {"cut_short", report.cut_short}};
  for (const Figure& figure : figures_of(report)) {
    if (!figure.measured && figure.key.starts_with(kServerPrefix)) continue;
    place_of_figure(json, figure.key) = number(figure.value);
  }
  Json& counters = json["game_counters"] = Json::array();
  for (const auto& entry : report.stats.game_counts) counters.push_back(entry.first);
  json["thresholds"] = json_of(threshold_results(report));
  json["problems"] = report.stats.problems;
  json["generators"] = json_of(report.generators);
  json["servers"] = json_of(report.servers);
  for (const auto& timing : kLatencies)
    json["histograms"][timing.key] = json_of(report.stats.*timing.member);
  json["timeline"] = json_of(report.timeline);
  return lines_of(json);
}

Result<Report> parse_report(std::string_view bytes, const std::string& source) {
  constexpr const char* kRemedy = "give a file that redoubt-loadtest wrote with --json";
  try {
    const Json json = parse_within_limits(bytes);
    const Node top(json, "");
    if (const std::uint64_t version = top["version"].count(); version > kReportVersion) {
      return fail(source,
                  "this report is version " + std::to_string(version) +
                      ", and this release reads up to " + std::to_string(kReportVersion),
                  "upgrade Redoubt");
    }
    return report_in(top);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    return fail(source, "not valid JSON: " + printable(what.substr(what.find(' ') + 1, 200)),
                kRemedy);
  } catch (const std::invalid_argument& error) {
    return fail(source, std::string("not a load test's report: ") + error.what(), kRemedy);
  }
}

Result<Report> read_report(const std::filesystem::path& path) {
  return read_file(path, kMaxReportBytes).and_then([&](const std::string& bytes) {
    return parse_report(bytes, path.string());
  });
}

}  // namespace redoubt::loadtest
