#include "server/serve/logging.hpp"

#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "shared/core/text.hpp"

namespace redoubt::serve {
namespace {

std::string stamp_of(std::chrono::system_clock::time_point time) {
  using namespace std::chrono_literals;
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(time)),
                     time.time_since_epoch() % 1s / 1ms);
}

}  // namespace

std::string text_line(const log::Entry& entry) {
  return fmt::format("{} {} {}\n", stamp_of(entry.time), entry.level,
                     escape_for_terminal(entry.text()));
}

std::string json_line(const log::Entry& entry) {
  using Json = nlohmann::ordered_json;
  Json line{{"time", stamp_of(entry.time)}, {"level", entry.level}};
  if (!entry.match.empty()) line["match"] = entry.match;
  line["message"] = entry.message;
  // ASCII only, so that no character can act as a line break or a terminal control.
  return line.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

void set_up_logging(const config::Settings& settings) {
  spdlog::set_level(spdlog::level::from_str(settings.log_level));
  log::set_format(settings.log_format == "json" ? json_line : text_line);
}

}  // namespace redoubt::serve
