#include "server/serve/logging.hpp"

#include <fmt/chrono.h>
#include <spdlog/formatter.h>
#include <spdlog/spdlog.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "shared/core/text.hpp"

namespace redoubt::serve {
namespace {

std::string stamp_of(std::chrono::system_clock::time_point time) {
  using namespace std::chrono_literals;
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(time)),
                     time.time_since_epoch() % 1s / 1ms);
}

class LineFormatter final : public spdlog::formatter {
 public:
  using Format = std::string (*)(const LogEntry& entry);

  explicit LineFormatter(Format line_of) : line_of_(line_of) {}

  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const auto level = spdlog::level::to_string_view(entry.level);
    out.append(line_of_(
        {entry.time, {level.data(), level.size()}, {entry.payload.data(), entry.payload.size()}}));
  }

  [[nodiscard]] std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>(line_of_);
  }

 private:
  Format line_of_;
};

}  // namespace

std::string text_line(const LogEntry& entry) {
  return fmt::format("{} {} {}\n", stamp_of(entry.time), entry.level,
                     escape_for_terminal(entry.message));
}

std::string json_line(const LogEntry& entry) {
  using Json = nlohmann::ordered_json;
  Json line{{"time", stamp_of(entry.time)}, {"level", entry.level}};
  std::string_view rest = entry.message;
  const bool starts_with_match = take_word(rest) == "match";
  const std::string_view id = take_word(rest);
  const bool is_about_match = starts_with_match && id.ends_with(':');
  if (is_about_match) line["match"] = id.substr(0, id.size() - 1);
  line["message"] = is_about_match ? trim(rest) : entry.message;
  // ASCII only, so that no character can act as a line break or a terminal control.
  return line.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

void set_up_logging(const config::Settings& settings) {
  spdlog::set_level(spdlog::level::from_str(settings.log_level));
  spdlog::set_formatter(
      std::make_unique<LineFormatter>(settings.log_format == "json" ? json_line : text_line));
}

}  // namespace redoubt::serve
