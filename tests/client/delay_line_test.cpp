#include "client/cpp/delay_line.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <string>

namespace redoubt::client {
namespace {

using namespace std::chrono_literals;

constexpr DelayLine::Time kSentAt{1h};

std::string arrived(DelayLine& line, std::chrono::milliseconds after, std::size_t room = 1000) {
  std::string bytes(room, '\0');
  bytes.resize(line.pop(bytes, kSentAt + after));
  return bytes;
}

TEST(DelayLine, HoldsBytesAndTheEndForTheDelay) {
  DelayLine line({.delay = 50ms}, 0);
  line.push(std::string("abc"), kSentAt);
  line.push(std::string("de"), kSentAt + 10ms);
  line.push({}, kSentAt + 20ms);
  EXPECT_EQ(arrived(line, 49ms), "");
  EXPECT_EQ(arrived(line, 50ms, 2), "ab");
  EXPECT_EQ(line.size(), 3U);
  EXPECT_EQ(arrived(line, 60ms), "cde");
  EXPECT_FALSE(line.has_ended(kSentAt + 69ms));
  EXPECT_TRUE(line.has_ended(kSentAt + 70ms));
}

TEST(DelayLine, JitterSpreadsDelaysEvenlyRoundTheDelay) {
  DelayLine line({.delay = 50ms, .jitter = 20ms, .seed = 3}, 0);
  std::vector<double> delays_ms;
  for (int i = 0; i < 2000; ++i) {
    line.push(std::string("a"), kSentAt);
    delays_ms.push_back((line.next_arrival().value() - kSentAt) / 1.0ms);
    ASSERT_EQ(arrived(line, 70ms), "a");
  }
  EXPECT_NEAR(std::ranges::min(delays_ms), 30, 0.2);
  EXPECT_NEAR(std::ranges::max(delays_ms), 70, 0.2);
  EXPECT_NEAR(std::reduce(delays_ms.begin(), delays_ms.end()) / 2000, 50, 1);
}

TEST(DelayLine, JitterKeepsTheOrder) {
  DelayLine line({.delay = 5ms, .jitter = 40ms}, 1);
  std::string sent;
  std::string received;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    const auto at = 1ms * sent.size();
    sent += letter;
    line.push({&letter, 1}, kSentAt + at);
    received += arrived(line, at);
  }
  EXPECT_EQ(received + arrived(line, 70ms), sent);
}

}  // namespace
}  // namespace redoubt::client
