#include "server/texture/image.hpp"

#include <algorithm>
#include <array>

namespace redoubt::texture {
namespace {

// Calls take(i, weight) for each of `from` pixels that pixel `at` of `to` overlaps. The weights add
// up to `from`.
template <class Take>
void cover(int at, int to, int from, const Take& take) {
  const int begin = at * from;
  const int end = begin + from;
  for (int i = begin / to; i * to < end; ++i) {
    take(i, std::min(end, (i + 1) * to) - std::max(begin, i * to));
  }
}

void average_row(const Image& from, Image& to, int y) {
  const std::uint64_t whole = from.size.pixels();
  for (int x = 0; x < to.size.width; ++x) {
    std::array<std::uint64_t, 3> sums{};
    cover(y, to.size.height, from.size.height, [&](int row, std::uint64_t tall) {
      cover(x, to.size.width, from.size.width, [&](int column, std::uint64_t wide) {
        for (int c = 0; c < 3; ++c) sums[c] += tall * wide * from.at(column, row)[c];
      });
    });
    for (int c = 0; c < 3; ++c) {
      to.at(x, y)[c] = static_cast<std::uint8_t>((sums[c] + (whole / 2)) / whole);
    }
  }
}

// The same without divisions, for the usual mipmap.
void halve_row(const Image& from, Image& to, int y) {
  const std::uint8_t* upper = from.at(0, 2 * y);
  const std::uint8_t* lower = from.at(0, (2 * y) + 1);
  std::uint8_t* out = to.at(0, y);
  for (int left = to.size.width; left > 0; --left, upper += 6, lower += 6, out += 3) {
    for (int c = 0; c < 3; ++c) {
      out[c] =
          static_cast<std::uint8_t>((upper[c] + upper[c + 3] + lower[c] + lower[c + 3] + 2) / 4);
    }
  }
}

}  // namespace

Image resize(const Image& image, Size size, Fork& fork) {
  Image resized(size);
  const auto make_row =
      image.size == Size{2 * size.width, 2 * size.height} ? halve_row : average_row;
  fork.each(size.height, [&](std::size_t y) { make_row(image, resized, static_cast<int>(y)); });
  return resized;
}

}  // namespace redoubt::texture
