#include "server/terrain/grid_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "server/terrain/generate.hpp"
#include "shared/core/text.hpp"

namespace redoubt::terrain {
namespace {

constexpr std::string_view kWalkableCells = ".GSgs";
constexpr std::string_view kBlockedCells = "@OTWotw";

struct Grid {
  int columns = 0;
  int rows = 0;
  std::vector<std::uint8_t> blocked;  // row by row

  std::span<std::uint8_t> run(int column, int row, int length) {
    return std::span(blocked).subspan((static_cast<std::size_t>(row) * columns) + column, length);
  }
};

Result<Grid> read_grid_header(LineReader& lines, std::string_view source) {
  Grid grid;
  while (const auto line = lines.next()) {
    const std::string place = place_of(source, line->number);
    std::string_view rest = line->text;
    const std::string key = lower_case(take_word(rest));
    if (key == "map") {
      if (grid.columns > 0 && grid.rows > 0) return grid;
      return fail(place, "the header must give a height and a width before \"map\"");
    }
    if (key == "height" || key == "width") {
      const std::int64_t side = parse_integer(trim(rest)).value_or(0);
      if (side < 1 || side > kMaxGridSide) {
        return fail(place, fmt::format("{} must be a whole number from 1 to {}, not {}", key,
                                       kMaxGridSide, quote(trim(rest))));
      }
      (key == "width" ? grid.columns : grid.rows) = static_cast<int>(side);
    } else if (key != "type") {
      return fail(place, quote(line->text) + " is not part of a Moving AI grid's header",
                  "its four lines start with type, height, width and map");
    }
  }
  return fail(std::string(source), "the file ends before its \"map\" line");
}

Result<> read_row(const Line& line, std::string_view source, Grid& grid) {
  for (std::size_t column = 0; column < line.text.size(); ++column) {
    const bool blocked = kBlockedCells.find(line.text[column]) != std::string_view::npos;
    if (!blocked && kWalkableCells.find(line.text[column]) == std::string_view::npos) {
      return fail(place_of(source, line.number),
                  fmt::format("unknown cell {} in column {}", quote(line.text.substr(column, 1)),
                              column + 1),
                  "use . G or S for ground, and @ O T or W for walls");
    }
    grid.blocked.push_back(blocked ? 1 : 0);
  }
  if (std::ssize(line.text) == grid.columns) return {};
  return fail(
      place_of(source, line.number),
      fmt::format("this row has {} cells, and the width is {}", line.text.size(), grid.columns),
      !line.terminated && std::ssize(line.text) < grid.columns ? "the file is cut off" : "");
}

Result<> read_rows(LineReader& lines, std::string_view source, Grid& grid) {
  for (int row = 0; row < grid.rows; ++row) {
    const auto line = lines.next();
    if (!line) {
      return fail(std::string(source),
                  fmt::format("the file is cut off after {} of its {} rows", row, grid.rows));
    }
    if (auto read = read_row(*line, source, grid); !read) return read;
  }
  if (const auto extra = lines.next()) {
    return fail(place_of(source, extra->number),
                fmt::format("there are more rows than the height of {}", grid.rows));
  }
  return {};
}

// Clears the rectangle that grows from a blocked cell, first along its row and then down.
Box take_block(Grid& grid, int column, int row) {
  const auto rest = grid.run(column, row, grid.columns - column);
  const auto length = static_cast<int>(std::ranges::find(rest, 0) - rest.begin());
  int end_row = row;
  for (; end_row < grid.rows; ++end_row) {
    const auto cells = grid.run(column, end_row, length);
    if (std::ranges::find(cells, 0) != cells.end()) break;
    std::ranges::fill(cells, 0);
  }
  const auto metres = [](int cells) { return static_cast<float>(cells) * kCellM; };
  return {{metres(column), 0, metres(row)},
          {metres(column + length), kGridWallHeightM, metres(end_row)}};
}

}  // namespace

Result<Terrain> parse_grid(std::string_view text, std::string_view source) {
  LineReader lines(text);
  Result<Grid> grid = read_grid_header(lines, source);
  if (!grid) return fail(grid.error());
  if (auto read = read_rows(lines, source, *grid); !read) return fail(read.error());
  if (std::ranges::find(grid->blocked, 0) == grid->blocked.end()) {
    return fail(std::string(source), "the grid has no walkable cell");
  }

  Terrain terrain =
      flat_ground(Vec2{static_cast<float>(grid->columns), static_cast<float>(grid->rows)} * kCellM);
  for (int row = 0; row < grid->rows; ++row) {
    for (int column = 0; column < grid->columns; ++column) {
      if (grid->run(column, row, 1).front() != 0) {
        terrain.blocks.push_back(take_block(*grid, column, row));
      }
    }
  }
  return terrain;
}

}  // namespace redoubt::terrain
