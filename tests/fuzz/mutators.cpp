#include "tests/fuzz/mutators.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <string_view>

#include "shared/core/text.hpp"

namespace redoubt::fuzz {
namespace {

// At and beside the limits of the formats, and of the types that hold their numbers.
constexpr std::string_view kEdges =
    " 0 0 1 1 -1 2 3 4 5 6 16 0.001 0.5 0.99999999 255 256 500 -500 1000 1024 2048 5121 5125 65536"
    " 1e9 1e-45 1e-320 3.4e38 1e39 1e308 -1e308 nan 2147483647 2147483648 -2147483648 4294967295"
    " 9223372036854775807 -9223372036854775808 18446744073709551615";

struct Run {
  std::size_t at = 0;
  std::size_t size = 0;
};

std::size_t anywhere(std::string_view text, Random& random) {
  return random.below(static_cast<std::uint32_t>(text.size()));
}

Run between(std::string_view text, std::size_t from, std::size_t to) {
  from = std::min(from, text.size());
  return {from, std::min(to, text.size()) - from};
}

Run some_number(std::string_view text, Random& random) {
  constexpr std::string_view kNumerals = "-.0123456789";
  const std::size_t digit = text.find_first_of(kNumerals.substr(2), anywhere(text, random));
  return between(text, text.find_last_not_of(kNumerals, digit) + 1,
                 text.find_first_not_of(kNumerals, digit));
}

// What lies between one mark and the next.
Run some_run(std::string_view text, char mark, Random& random) {
  const std::size_t from = std::min(text.find(mark, anywhere(text, random)), text.size());
  return between(text, from, text.find(mark, from + 1));
}

std::string_view some_edge(Random& random) {
  std::string_view rest = kEdges;
  for (auto skipped = random.below(std::ranges::count(kEdges, ' ')); skipped > 0; --skipped) {
    take_word(rest);
  }
  return take_word(rest);
}

std::uint32_t some_word(std::uint32_t old, Random& random) {
  using Float = std::numeric_limits<float>;
  static constexpr std::array kFloats{1e-3F,
                                      0.1F,
                                      32.F,
                                      500.F,
                                      999.F,
                                      2048.F,
                                      4096.F,
                                      1e10F,
                                      Float::denorm_min(),
                                      Float::max(),
                                      Float::infinity(),
                                      Float::quiet_NaN()};
  const float sign = random.below(3) == 0 ? -1 : 1;
  switch (random.below(5)) {
    case 0:
      return old + random.below(9) - 4;
    case 1:
      return (random.below(3) << 31U) - random.below(2);
    case 2:
      return std::bit_cast<std::uint32_t>(sign * kFloats.at(random.below(kFloats.size())));
    case 3:
      return std::bit_cast<std::uint32_t>(sign * static_cast<float>(random.below(128)) / 2);
    default:
      return random.below(64);
  }
}

}  // namespace

void mutate_text(std::string& text, Random& random) {
  const auto put = [&](Run run, std::string_view with) { text.replace(run.at, run.size, with); };
  const auto copy = [&](Run run) { return text.substr(run.at, run.size); };
  const Run number = some_number(text, random);
  const char mark = "\n\n,\""[random.below(4)];
  const Run run = some_run(text, mark, random);
  switch (random.below(6)) {
    case 0:
      return put(number, copy(some_number(text, random)));
    case 1:
      return put(run, "");
    case 2:
      return put(run, copy(some_run(text, mark, random)));
    case 3:
      return put({run.at, 0}, copy(some_run(text, mark, random)));
    default:
      return put(number, some_edge(random));
  }
}

void mutate_table(std::span<char> table, Random& random) {
  std::uint32_t word = 0;
  if (table.size() < sizeof word) return;
  char* at = &table[random.below(table.size() / sizeof word) * sizeof word];
  if (random.below(4) == 0) {
    at[random.below(sizeof word)] = static_cast<char>(random.below(20) - 2);
    return;
  }
  std::memcpy(&word, at, sizeof word);
  word = some_word(word, random);
  std::memcpy(at, &word, sizeof word);
}

}  // namespace redoubt::fuzz
