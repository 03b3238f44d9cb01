#include "server/app/logging.hpp"

#include <spdlog/spdlog.h>

namespace redoubt::app {

void set_up_logging(const Settings& settings) {
  spdlog::set_level(spdlog::level::from_str(settings.log_level));
}

}  // namespace redoubt::app
