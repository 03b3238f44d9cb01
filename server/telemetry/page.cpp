#include "server/telemetry/page.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <vector>

namespace redoubt::telemetry {

using prometheus::MetricType;

struct Page::Families {
  std::vector<prometheus::MetricFamily> list;

  prometheus::ClientMetric& add(const Series& series, MetricType type) {
    if (list.empty() || list.back().name != series.name) {
      list.push_back({std::string(series.name), std::string(series.help), type});
    }
    prometheus::ClientMetric& metric = list.back().metric.emplace_back();
    if (!series.game.empty()) metric.label.push_back({"game", std::string(series.game)});
    if (!series.label.empty()) {
      metric.label.push_back({std::string(series.label), std::string(series.label_value)});
    }
    return metric;
  }
};

Page::Page() : families_(std::make_unique<Families>()) {}

Page::~Page() = default;

std::string Page::text() const { return prometheus::TextSerializer().Serialize(families_->list); }

void Page::add_counter(const Series& series, double value) {
  families_->add(series, MetricType::Counter).counter.value = value;
}

void Page::add_gauge(const Series& series, double value) {
  families_->add(series, MetricType::Gauge).gauge.value = value;
}

void Page::add_histogram(const Series& series, std::span<const std::int64_t> bounds,
                         std::span<const Bucket> buckets, double per_unit) {
  auto& histogram = families_->add(series, MetricType::Histogram).histogram;
  histogram.bucket.reserve(buckets.size());
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    histogram.sample_count += buckets[i].count;
    histogram.sample_sum += static_cast<double>(buckets[i].sum) / per_unit;
    const double bound = i < bounds.size() ? static_cast<double>(bounds[i]) / per_unit
                                           : std::numeric_limits<double>::infinity();
    histogram.bucket.push_back({histogram.sample_count, bound});
  }
}

}  // namespace redoubt::telemetry
