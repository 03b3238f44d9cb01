#include "shared/platform/log.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/spdlog.h>

#include <array>
#include <memory>

namespace redoubt::log {
namespace {

auto& line_format() {
  static std::string (*format)(const Entry&) = [](const Entry& entry) { return entry.text(); };
  return format;
}

}  // namespace

std::string Entry::text() const {
  return match.empty() ? std::string(message) : fmt::format("match {}: {}", match, message);
}

void set_format(std::string (*line_of)(const Entry& entry)) {
  line_format() = line_of;
  spdlog::set_formatter(std::make_unique<spdlog::pattern_formatter>(
      "%v", spdlog::pattern_time_type::utc, /*eol=*/""));
}

void write(Level level, MatchId match, fmt::string_view format, fmt::format_args args) {
  constexpr std::array kLevels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  const spdlog::level::level_enum severity = kLevels.at(static_cast<std::size_t>(level));
  if (!spdlog::should_log(severity)) return;
  const auto name = spdlog::level::to_string_view(severity);
  spdlog::log(severity, line_format()({std::chrono::system_clock::now(),
                                       {name.data(), name.size()},
                                       match.id,
                                       fmt::vformat(format, args)}));
}

}  // namespace redoubt::log
