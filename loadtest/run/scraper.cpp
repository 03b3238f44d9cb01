#include "loadtest/run/scraper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "loadtest/report/threshold.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

client::HttpRequest request_for(const Options& options) {
  return {.path = "/metrics", .timeout = std::chrono::seconds(30), .trust = options.trust};
}

Result<Samples> samples_in(const Result<client::HttpResponse>& response, const Url& ops) {
  if (!response) return fail(response.error());
  Samples samples = parse_metrics(response->body);
  if (!stages_in(samples).empty()) return samples;
  return fail(ops.text(),
              "/metrics is not a Redoubt server's (HTTP " + std::to_string(response->status) + ")",
              "give the address that the server prints after \"ops:\"");
}

}  // namespace

Result<> check_ops(const Options& options) {
  for (const Url& ops : options.ops) {
    const Result<Samples> samples = samples_in(client::fetch(ops, request_for(options)), ops);
    if (!samples) return fail(samples.error());
    const std::vector<std::string> stages = stages_in(*samples);
    for (const std::string& text : options.scenario.thresholds) {
      const std::string key = parse_threshold(text).value_or(Threshold{}).key;
      if (!key.starts_with(kStagePrefix)) continue;
      const std::string stage =
          key.substr(0, key.find('.', kStagePrefix.size())).substr(kStagePrefix.size());
      if (std::ranges::count(stages, stage) > 0) continue;
      return fail("threshold " + quote(text), "the server has no stage " + quote(stage),
                  suggest(stage, stages));
    }
  }
  return {};
}

Scraper::Scraper(RunContext& context, Url ops)
    : context_(context),
      ops_(std::move(ops)),
      metrics_(ops_.text(), seconds_in(context.options.scenario.warm_up)) {}

void Scraper::scrape() {
  again_ = std::exchange(busy_, true);
  if (again_) return;
  client::fetch(context_.io, ops_, request_for(context_.options),
                [this](const Result<client::HttpResponse>& response) {
                  busy_ = false;
                  on_samples(samples_in(response, ops_));
                  if (again_) scrape();
                });
}

void Scraper::on_samples(Result<Samples> samples) {
  if (!samples) {
    if (!was_draining_ && !context_.options.scenario.outage.is_expected)
      context_.stats.add_error("a scrape failed: " + samples.error().message());
    return;
  }
  const auto gauge = samples->find("redoubt_draining");
  const bool is_draining = gauge != samples->end() && gauge->second > 0;
  if (is_draining && !was_draining_) fmt::print(stderr, "{} is draining\n", ops_.text());
  was_draining_ = is_draining;
  metrics_.add(seconds_in(Clock::now() - context_.start), std::move(*samples));
}

}  // namespace redoubt::loadtest
