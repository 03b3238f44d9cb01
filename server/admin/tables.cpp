#include "server/admin/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <vector>

#include "server/admin/commands.hpp"
#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

using Json = nlohmann::ordered_json;
using Cells = std::vector<std::string>;

// These columns would make results too wide for a terminal. --json includes them.
constexpr std::array<std::string_view, 3> kLeftOut{"opened", "seed", "private"};

std::string text_of(const Json& value) {
  if (value.is_string() && !value.get_ref<const std::string&>().empty())
    return escape_for_terminal(value.get_ref<const std::string&>());
  if (value.is_boolean()) return value == true ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.3f}", value.get<double>());
  if (value.is_number()) return value.dump();
  if (value.is_object())
    return text_of(value.at("name")) + (value.value("left", false) ? " (left)" : "");
  if (!value.is_array() || value.empty()) return "-";
  Cells items(value.size());
  std::transform(value.begin(), value.end(), items.begin(), text_of);
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string align(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], admin::count_characters(line[i]));
  }
  std::string text;
  for (const Cells& line : lines) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i)
      text += fmt::format("{:{}}  ", line[i], widths[i]);
    text += line.back() + '\n';
  }
  return text;
}

std::string table_of(std::string_view command, const Json& rows) {
  if (rows.empty()) return "none\n";
  Cells keys;
  for (const auto& column : rows.front().items()) {
    if (command != "results" || std::ranges::count(kLeftOut, column.key()) == 0)
      keys.push_back(column.key());
  }
  std::vector<Cells> lines(1);
  for (const std::string& key : keys) lines[0].push_back(escape_for_terminal(key));
  for (const Json& row : rows) {
    Cells& line = lines.emplace_back();
    for (const std::string& key : keys) line.push_back(text_of(row.at(key)));
  }
  return align(lines);
}

}  // namespace

std::string describe_answer(std::string_view command, const Json& answer) {
  if (command == "trace") {
    return fmt::format("{} ticks\n{}", text_of(answer.at("ticks")),
                       table_of(command, answer.at("stages")));
  }
  if (answer.contains("summary")) return text_of(answer.at("summary")) + '\n';
  if (command != "status") {
    const Json silent = answer.value("unanswered", Json::array());
    return table_of(command, answer.at(command)) +
           (silent.empty() ? "" : fmt::format("No answer from: {}\n", text_of(silent)));
  }
  std::string text;
  for (const auto& fact : answer.items())
    text += fmt::format("{}: {}\n", escape_for_terminal(fact.key()), text_of(fact.value()));
  return text;
}

}  // namespace redoubt::admin
