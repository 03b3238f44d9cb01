// Bit strings, first bit highest, and the one entropy code of the streams: Exp-Golomb of any order.
// It needs no tables, and takes one count of leading zeros to read, in C++ and in JavaScript.
#pragma once

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace redoubt::replication {

using Bytes = std::vector<std::uint8_t>;

// Maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ...
constexpr std::uint32_t zigzag(std::int32_t value) {
  return (static_cast<std::uint32_t>(value) << 1U) ^ (value < 0 ? UINT32_MAX : 0);
}

constexpr std::int32_t unzigzag(std::uint32_t code) {
  return static_cast<std::int32_t>((code >> 1U) ^ (0 - (code & 1U)));
}

// std::bit_width. Most values are small, and a table is faster than x86-64's baseline instruction.
inline int width_of(std::uint64_t value) {
  static constexpr auto kWidths = [] {
    std::array<std::uint8_t, 256> widths{};
    for (unsigned i = 0; i < widths.size(); ++i)
      widths[i] = static_cast<std::uint8_t>(std::bit_width(i));
    return widths;
  }();
  return value < kWidths.size() ? kWidths[value] : static_cast<int>(std::bit_width(value));
}

// Replaces the contents of `out`, which is complete after finish().
class BitWriter {
 public:
  explicit BitWriter(Bytes& out) : out_(out) { out_.clear(); }

  // `value` must fit in `count` bits, at most 32.
  void bits(std::uint64_t value, int count) {
    held_ = (held_ << count) | value;
    count_ += count;
    if (count_ < 32) return;
    count_ -= 32;
    stage(static_cast<std::uint32_t>(held_ >> count_));
    if (staged_ == stage_.size()) flush(staged_);
  }

  // A value below 2^order takes order + 1 bits, and each doubling takes two more.
  void code(std::uint32_t value, int order) {
    const std::uint64_t biased = value + (std::uint64_t{1} << order);
    const int width = static_cast<int>(std::bit_width(biased));
    const int zeros = width - 1 - order;
    if (zeros + width <= 32) [[likely]] {
      bits(biased, zeros + width);
    } else {
      bits(0, zeros);
      bits(biased >> 1U, width - 1);
      bits(biased & 1U, 1);
    }
  }

  // code() for each value, several times faster.
  void codes(std::span<const std::uint32_t> values, int order);

  // Pads the last byte with zeros.
  void finish() {
    stage(static_cast<std::uint32_t>(held_ << (32 - count_)));
    flush(staged_ - 4 + ((std::exchange(count_, 0) + 7) / 8));
  }

 private:
  void stage(std::uint32_t word) {
    boost::endian::store_big_u32(&stage_[staged_], word);
    staged_ += 4;
  }

  void flush(std::size_t bytes) {
    out_.insert(out_.end(), stage_.begin(), stage_.begin() + static_cast<std::ptrdiff_t>(bytes));
    staged_ = 0;
  }

  Bytes& out_;
  std::uint64_t held_ = 0;  // its lowest count_ bits are not yet staged
  int count_ = 0;
  std::size_t staged_ = 0;
  std::array<std::uint8_t, 128> stage_{};  // so that a small frame is appended in one piece
};

// Reading past the end or meeting a code above 32 bits yields zeros, and ok() is then false.
class BitReader {
 public:
  explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool ok() const { return !failed_ && (next_ * 8) - count_ <= bytes_.size() * 8; }
  void fail() { failed_ = true; }

  // From 1 to 33 bits.
  std::uint64_t bits(int count) {
    refill();
    const std::uint64_t value = held_ >> (64 - count);
    drop(count);
    return value;
  }

  std::uint32_t code(int order) {
    refill();
    const int zeros = std::countl_zero(held_);
    if (zeros + order <= 32) [[likely]] {
      drop(zeros);
      const std::uint64_t value = bits(zeros + order + 1) - (std::uint64_t{1} << order);
      if (value <= UINT32_MAX) return static_cast<std::uint32_t>(value);
    }
    fail();
    return 0;
  }

 private:
  void refill() {
    if (count_ > 32) return;
    if (next_ + 8 <= bytes_.size()) {
      // Bits of a partial byte are held early, and are written again with the same value.
      const auto byte = [&](std::size_t i) {
        return std::uint64_t{bytes_[next_ + i]} << (56 - (8 * i));
      };
      held_ |=
          (byte(0) | byte(1) | byte(2) | byte(3) | byte(4) | byte(5) | byte(6) | byte(7)) >> count_;
      next_ += (63 - count_) / 8;
      count_ |= 56;
      return;
    }
    for (; count_ <= 56; count_ += 8, ++next_) {
      if (next_ < bytes_.size()) held_ |= std::uint64_t{bytes_[next_]} << (56 - count_);
    }
  }

  void drop(int count) {
    held_ <<= count;
    count_ -= count;
  }

  std::span<const std::uint8_t> bytes_;
  std::size_t next_ = 0;
  std::uint64_t held_ = 0;  // its highest count_ bits come next
  int count_ = 0;
  bool failed_ = false;
};

}  // namespace redoubt::replication
