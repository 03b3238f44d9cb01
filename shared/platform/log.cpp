#include "shared/platform/log.hpp"

#include <spdlog/spdlog.h>

#include <array>

namespace redoubt::log {

void write(Level level, fmt::string_view format, fmt::format_args args) {
  constexpr std::array kLevels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  spdlog::log(kLevels.at(static_cast<std::size_t>(level)), fmt::vformat(format, args));
}

}  // namespace redoubt::log
