#include "server/serve/traffic_readings.hpp"

#include <cctype>
#include <numeric>

#include "shared/core/text.hpp"

namespace redoubt::serve {
namespace {

std::string snake_case(std::string_view pascal_case) {
  std::string words;
  for (const char letter : pascal_case) {
    if (std::isupper(static_cast<unsigned char>(letter)) != 0 && !words.empty()) words += '_';
    words += letter;
  }
  return lower_case(words);
}

template <class Enum>
std::vector<telemetry::LabelledCount> labelled(const net::CountsBy<Enum>& by,
                                               const char* (*name_of)(Enum)) {
  std::vector<telemetry::LabelledCount> counts;
  counts.reserve(by.counts.size());
  for (std::size_t i = 0; i < by.counts.size(); ++i) {
    counts.push_back({snake_case(name_of(static_cast<Enum>(i))), by.counts.at(i)});
  }
  return counts;
}

}  // namespace

telemetry::Readings readings_of(const net::Traffic& traffic) {
  const net::SentCounts sent = traffic.sent.total();
  telemetry::Readings readings{.clients = traffic.clients, .sent_bytes = sent.bytes};
  readings.limit_hits.reserve(net::kLimitNames.size());
  for (std::size_t i = 0; i < net::kLimitNames.size(); ++i) {
    readings.limit_hits.push_back(
        {std::string(net::kLimitNames.at(i)), traffic.limit_hits.counts.at(i)});
  }
  readings.denials = {{"origin", traffic.denials.origin},
                      {"password", traffic.denials.password},
                      {"ticket", traffic.denials.ticket},
                      {"host", traffic.denials.host},
                      {"ban", traffic.denials.ban}};

  readings.commands = std::reduce(sent.answers.counts.begin(), sent.answers.counts.end());
  readings.refusals = labelled(sent.answers, wire::EnumNameRefusal);
  readings.refusals.erase(readings.refusals.begin() + static_cast<int>(wire::Refusal::Accepted));
  const net::Disconnects& ended = traffic.disconnects;
  readings.disconnects = labelled(ended.dismissed, wire::EnumNameFarewell);
  readings.disconnects.insert(
      readings.disconnects.end(),
      {{"closed", ended.closed}, {"lost", ended.lost}, {"idle", ended.idle}});

  readings.queued_bytes = traffic.queues.bytes;
  readings.longest_queue_bytes = traffic.queues.longest_bytes;
  readings.congested_clients = traffic.queues.congested;
  readings.snapshot_sizes = sent.snapshot_sizes;
  readings.round_trips = traffic.round_trips;
  return readings;
}

}  // namespace redoubt::serve
