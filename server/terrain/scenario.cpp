#include "server/terrain/scenario.hpp"

#include <fmt/format.h>

#include <array>
#include <span>

#include "server/terrain/grid_file.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::size_t kMaxScenarioBytes = 16 * kMebibyte;
constexpr std::array kWholeFields{"width",     "height",      "start column",
                                  "start row", "goal column", "goal row"};
// With the bucket and the map's name before those, and the optimal length after.
constexpr std::size_t kFields = kWholeFields.size() + 3;

Result<ScenarioRoute> read_route(const Line& line, std::string_view source) {
  const auto refuse = [&](std::string cause, std::string remedy = {}) {
    return fail(place_of(source, line.number), std::move(cause), std::move(remedy));
  };
  std::vector<std::string_view> words;
  for (std::string_view rest = line.text; !rest.empty();) words.push_back(take_word(rest));

  // Fields are counted from the end, because the map's name may hold spaces. A name that seems to
  // end in a number is the width, pushed along by a field too many.
  const bool too_few = words.size() < kFields;
  if (too_few || (words.size() > kFields && parse_number(words[words.size() - kFields + 1]))) {
    return refuse(fmt::format("a route has {} fields, and this line has {}", kFields, words.size()),
                  too_few && !line.terminated
                      ? "the file is cut off"
                      : "put a tab or a space between fields, and none within a number");
  }
  const auto fields = std::span(words).last(kWholeFields.size() + 1);
  std::array<int, kWholeFields.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const int min = i < 2 ? 1 : 0;
    const int max = i < 2 ? kMaxGridSide : values[i % 2] - 1;
    const std::int64_t value = parse_integer(fields[i]).value_or(-1);
    if (value < min || value > max) {
      return refuse(fmt::format("the {} must be a whole number from {} to {}, not {}",
                                kWholeFields[i], min, max, quote(fields[i])));
    }
    values[i] = static_cast<int>(value);
  }
  const double optimal = parse_number(fields.back()).value_or(-1);
  if (optimal < 0) {
    return refuse("the optimal length must be a number from 0 up, not " + quote(fields.back()));
  }
  const auto [columns, rows, start_x, start_z, goal_x, goal_z] = values;
  return ScenarioRoute{line.number, columns, rows, {start_x, start_z}, {goal_x, goal_z}, optimal};
}

}  // namespace

Result<std::vector<ScenarioRoute>> parse_scenario(std::string_view text, std::string_view source) {
  LineReader lines(text);
  if (const auto first = lines.next()) {
    std::string_view rest = first->text;
    if (lower_case(take_word(rest)) != "version" || parse_number(trim(rest)) != 1.0) {
      return fail(place_of(source, first->number),
                  "a scenario starts with \"version 1\", not " + quote(first->text));
    }
  }
  std::vector<ScenarioRoute> routes;
  while (const auto line = lines.next()) {
    const Result<ScenarioRoute> route = read_route(*line, source);
    if (!route) return fail(route.error());
    routes.push_back(*route);
  }
  if (routes.empty()) return fail(std::string(source), "the scenario has no routes");
  return routes;
}

Result<std::vector<ScenarioRoute>> load_scenario(const std::filesystem::path& path) {
  const Result<std::string> text = read_file(path, kMaxScenarioBytes);
  if (!text) return fail(text.error());
  return parse_scenario(*text, path.string());
}

}  // namespace redoubt::terrain
