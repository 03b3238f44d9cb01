// One scrape's series, written in Prometheus's text format. The figures are kept elsewhere.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "shared/core/histogram.hpp"

namespace redoubt::telemetry {

class Page {
 public:
  // The series of one name follow each other, and differ in their labels' values.
  struct Series {
    std::string_view name;
    std::string_view help;
    std::string_view label;  // may be empty
    std::string_view label_value;
    std::string_view game;  // a further label, unless it is empty
  };

  Page();
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page();

  void counter(const Series& series, auto value) {
    add_counter(series, static_cast<double>(value));
  }
  void gauge(const Series& series, auto value) { add_gauge(series, static_cast<double>(value)); }
  // `per_unit` is how many of what was counted make one of the series' unit: 1e9 for nanoseconds.
  template <const auto& Bounds>
  void histogram(const Series& series, const Histogram<Bounds>& counts, double per_unit) {
    add_histogram(series, Bounds, counts.buckets, per_unit);
  }

  [[nodiscard]] std::string text() const;

 private:
  struct Families;

  void add_counter(const Series& series, double value);
  void add_gauge(const Series& series, double value);
  void add_histogram(const Series& series, std::span<const std::int64_t> bounds,
                     std::span<const Bucket> buckets, double per_unit);

  std::unique_ptr<Families> families_;
};

}  // namespace redoubt::telemetry
