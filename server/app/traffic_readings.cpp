#include "server/app/traffic_readings.hpp"

namespace redoubt::app {

telemetry::Readings readings_of(const net::Traffic& traffic) {
  return {.clients = traffic.clients, .sent_bytes = traffic.sent_bytes};
}

}  // namespace redoubt::app
