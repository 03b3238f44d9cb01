#include "server/app/traffic_readings.hpp"

namespace redoubt::app {

telemetry::Readings readings_of(const net::Traffic& traffic) {
  telemetry::Readings readings{.clients = traffic.clients, .sent_bytes = traffic.sent_bytes};
  readings.limit_hits.reserve(net::kLimitNames.size());
  for (std::size_t i = 0; i < net::kLimitNames.size(); ++i) {
    readings.limit_hits.push_back({net::kLimitNames.at(i), traffic.limit_hits.counts.at(i)});
  }
  readings.denials = {{"origin", traffic.denials.origin},
                      {"password", traffic.denials.password},
                      {"ticket", traffic.denials.ticket}};
  return readings;
}

}  // namespace redoubt::app
