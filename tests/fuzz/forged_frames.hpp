// Writes any frame that the region format allows, with the right checksum, as the fuzzer's bytes
// direct. Our encoder keeps to small values and distinct ids, and another server need not.
#pragma once

#include <algorithm>
#include <ranges>
#include <string_view>
#include <vector>

#include "shared/replication/bits.hpp"
#include "shared/replication/format.hpp"
#include "tests/fuzz/target.hpp"

namespace redoubt::fuzz {

// A frame being built.
class Forgery {
 public:
  Forgery(std::string_view& choices, replication::Bytes& frame) : out(frame), choices_(choices) {}

  std::uint32_t choose(std::uint32_t most) { return fuzz::choose(choices_, most); }

  std::uint32_t put(int order, std::uint32_t most = UINT32_MAX) {
    const std::uint32_t number = choose(most);
    out.code(number, order);
    return number;
  }

  // Picks a subset of the rows, and visits each after writing its gap.
  template <class Visit>
  void put_list(std::size_t rows, Visit visit) {
    std::uint32_t next = 0;
    for (std::uint32_t left = put(replication::kCountOrder, rows); left > 0; --left) {
      next += put(replication::kGapOrder, rows - next - left);
      visit(next++);
    }
  }

  void finish(replication::Checksum checksum) {
    out.bits(checksum.value(), replication::Checksum::kBits);
    out.finish();
  }

  replication::BitWriter out;

 private:
  std::string_view& choices_;
};

// The table that a client should hold.
template <std::size_t N>
class ForgedTable {
 public:
  void advance(Forgery frame) {
    std::vector<std::uint32_t> removed;
    frame.put_list(rows_.size(), [&](std::uint32_t i) { removed.push_back(i); });
    for (const std::uint32_t i : std::views::reverse(removed)) rows_.erase(rows_.begin() + i);
    move(frame);
    frame.put_list(rows_.size(),
                   [&](std::uint32_t i) { rows_[i].look = frame.put(replication::kLookOrder); });
    add_rows(frame);
    replication::Checksum checksum;
    for (const Row& row : rows_) checksum.add(row);
    frame.finish(checksum);
  }

 private:
  using Row = replication::Row<N>;

  static constexpr std::uint32_t kMaxOrder = (1U << replication::kOrderBits) - 1;

  static void add(std::int32_t& sum, std::int32_t term) {
    sum = static_cast<std::int32_t>(std::int64_t{sum} + term);
  }

  void move(Forgery& frame) {
    const std::uint32_t listed = frame.choose(1);
    frame.out.bits(listed, 1);
    const int order = frame.put(replication::kCountOrder, kMaxOrder);
    const auto correct = [&](std::size_t i) {
      for (std::int32_t& step : rows_[i].step) add(step, replication::unzigzag(frame.put(order)));
    };
    if (listed == 1) frame.put_list(rows_.size(), correct);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (listed == 0) correct(i);
      for (std::size_t c = 0; c < N; ++c) add(rows_[i].value[c], rows_[i].step[c]);
    }
  }

  void add_rows(Forgery& frame) {
    std::uint32_t left = frame.put(replication::kCountOrder, 7);
    if (left == 0) return;
    const int order = frame.choose(kMaxOrder);
    frame.out.bits(order, replication::kOrderBits);
    for (EntityId next = 0; left > 0; --left) {
      Row& row = rows_.emplace_back();
      next += frame.put(order, UINT32_MAX - next - (left - 1));
      row.id = next++;
      row.look = frame.put(replication::kLookOrder);
      for (std::size_t c = 0; c < N; ++c) {
        row.value[c] = replication::unzigzag(frame.put(replication::kValueOrder));
        row.step[c] = replication::unzigzag(frame.put(replication::kStepOrder));
      }
    }
    std::ranges::stable_sort(rows_, {}, &Row::id);
  }

  std::vector<Row> rows_;
};

inline void forge_events(Forgery frame, Tick now) {
  using namespace replication;
  Checksum checksum;
  for (std::uint32_t left = frame.put(kCountOrder, 7); left > 0; --left) {
    std::uint32_t hash = 0;
    const auto put = [&](int order, std::uint32_t most) {
      const std::uint32_t number = frame.put(order, most);
      hash = Checksum::fold(hash, number);
      return number;
    };
    put(kCountOrder, now);
    put(kCountOrder, UINT8_MAX);
    put(kSourceOrder, UINT32_MAX);
    for (std::uint32_t fields = put(kCountOrder, kMaxEventFields); fields > 0; --fields) {
      put(kFieldOrder, UINT32_MAX);
    }
    checksum.add(hash);
  }
  frame.finish(checksum);
}

}  // namespace redoubt::fuzz
