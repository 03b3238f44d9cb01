// The process's log, which is spdlog's default logger. Lines are formatted here, because spdlog's
// templates would compile all of fmt again in every module.
#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <string_view>

namespace redoubt::log {

enum class Level { info, warn, error };

// The match that a line is about. An empty id means none.
struct MatchId {
  std::string_view id;
};

struct Entry {
  std::chrono::system_clock::time_point time;
  std::string_view level;
  std::string_view match;
  std::string_view message;

  // The message, after "match ID: " if it is about a match.
  [[nodiscard]] std::string text() const;
};

// From now on `line_of` makes each whole line, with its ending. No other thread may be running.
void set_format(std::string (*line_of)(const Entry& entry));

void write(Level level, MatchId match, fmt::string_view format, fmt::format_args args);

template <class... Args>
void info(MatchId match, fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, match, format, fmt::make_format_args(args...));
}

template <class... Args>
void warn(MatchId match, fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warn, match, format, fmt::make_format_args(args...));
}

template <class... Args>
void error(MatchId match, fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, match, format, fmt::make_format_args(args...));
}

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, {}, format, fmt::make_format_args(args...));
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warn, {}, format, fmt::make_format_args(args...));
}

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, {}, format, fmt::make_format_args(args...));
}

}  // namespace redoubt::log
