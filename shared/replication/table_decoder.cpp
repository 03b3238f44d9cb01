#include "shared/replication/table_decoder.hpp"

#include <algorithm>

#include "shared/replication/bits.hpp"

namespace redoubt::replication {
namespace {

// Hostile frames can overflow a value, so sums wrap.
std::int32_t wrapping_sum(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}

// Visits ascending indices below `rows`.
template <class Visit>
void read_list(BitReader& in, std::size_t rows, Visit visit) {
  std::uint64_t next = 0;
  for (std::uint32_t count = in.code(kCountOrder); count > 0; --count) {
    next += in.code(kGapOrder);
    if (next >= rows) {
      in.fail();
      return;
    }
    visit(static_cast<std::size_t>(next++));
  }
}

template <std::size_t N>
void read_removals(BitReader& in, std::vector<Row<N>>& rows, std::vector<Sample<N>>* removed) {
  std::size_t gone = 0;
  std::size_t next = 0;
  const auto keep_until = [&](std::size_t end) {
    for (; gone > 0 && next < end; ++next) rows[next - gone] = rows[next];
  };
  read_list(in, rows.size(), [&](std::size_t i) {
    keep_until(i);
    if (removed != nullptr) removed->push_back(rows[i]);
    next = i + 1;
    ++gone;
  });
  keep_until(rows.size());
  rows.resize(rows.size() - gone);
}

template <std::size_t N>
void read_motion(BitReader& in, std::vector<Row<N>>& rows) {
  const bool listed = in.bits(1) != 0;
  const std::uint32_t order = in.code(kCountOrder);
  if (order >= 1U << kOrderBits) {
    in.fail();
    return;
  }
  const auto correct_step = [&](std::size_t i) {
    for (std::int32_t& step : rows[i].step) {
      step = wrapping_sum(step, unzigzag(in.code(static_cast<int>(order))));
    }
  };
  if (listed) {
    read_list(in, rows.size(), correct_step);
  } else {
    for (std::size_t i = 0; i < rows.size(); ++i) correct_step(i);
  }
  for (Row<N>& row : rows) {
    for (std::size_t c = 0; c < N; ++c) row.value[c] = wrapping_sum(row.value[c], row.step[c]);
  }
}

template <std::size_t N>
void read_arrivals(BitReader& in, std::vector<Row<N>>& rows, std::size_t max_rows) {
  const std::size_t kept = rows.size();
  const std::uint32_t count = in.code(kCountOrder);
  if (count == 0) return;
  if (std::uint64_t{kept} + count > max_rows) {
    in.fail();
    return;
  }
  const auto order = static_cast<int>(in.bits(kOrderBits));
  std::uint64_t next_id = 0;
  for (std::uint32_t i = 0; i < count && in.ok(); ++i) {
    Row<N>& row = rows.emplace_back();
    next_id += in.code(order);
    if (next_id > UINT32_MAX) in.fail();
    row.id = static_cast<EntityId>(next_id++);
    row.look = in.code(kLookOrder);
    for (std::size_t c = 0; c < N; ++c) {
      row.value[c] = unzigzag(in.code(kValueOrder));
      row.step[c] = unzigzag(in.code(kStepOrder));
    }
  }
  if (!in.ok()) return;
  std::ranges::inplace_merge(rows, rows.begin() + static_cast<std::ptrdiff_t>(kept), {},
                             &Row<N>::id);
}

}  // namespace

template <std::size_t N>
bool TableDecoder<N>::apply(std::span<const std::uint8_t> frame, std::size_t max_rows,
                            std::vector<Sample<N>>* removed) {
  if (broken_) return true;
  BitReader in(frame);
  read_removals(in, rows_, removed);
  read_motion(in, rows_);
  read_list(in, rows_.size(), [&](std::size_t i) { rows_[i].look = in.code(kLookOrder); });
  read_arrivals(in, rows_, max_rows);

  Checksum checksum;
  for (const Row<N>& row : rows_) checksum.add(row);
  broken_ = in.bits(Checksum::kBits) != checksum.value() || !in.ok();
  if (broken_) rows_ = std::vector<Row<N>>();
  return !broken_;
}

template class TableDecoder<kGroundedChannels>;
template class TableDecoder<kElevatedChannels>;
template class TableDecoder<kBodyChannels>;
template class TableDecoder<kDensityChannels>;

}  // namespace redoubt::replication
