// The process's log, which is spdlog's default logger. Lines are formatted here, because spdlog's
// templates would compile all of fmt again in every module.
#pragma once

#include <fmt/format.h>

namespace redoubt::log {

enum class Level { info, warn, error };

void write(Level level, fmt::string_view format, fmt::format_args args);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, format, fmt::make_format_args(args...));
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warn, format, fmt::make_format_args(args...));
}

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, format, fmt::make_format_args(args...));
}

}  // namespace redoubt::log
