#include "shared/replication/table_encoder.hpp"

#include <algorithm>
#include <compare>
#include <ranges>
#include <utility>

#include "shared/core/check.hpp"

namespace redoubt::replication {
namespace {

using Index = std::uint32_t;

// A sample whose place had another id last time, or none.
struct UnmatchedSample {
  EntityId id = kNoEntity;
  Index sample = 0;

  friend auto operator<=>(UnmatchedSample, UnmatchedSample) = default;
};

// What differs between the baseline and the samples. Lists of rows ascend.
struct Changes {
  std::vector<Index> removed;  // among the old rows; the other lists count only rows that stay
  std::vector<Index> restyled;
  std::vector<std::uint32_t> residuals;   // zigzagged, for each channel of each row
  std::size_t residual_bits = 0;          // the sum of their widths
  std::size_t surprises = 0;              // rows with a residual that is not zero
  bool moved = false;                     // some value or step changed
  std::vector<UnmatchedSample> arrivals;  // by id
  Checksum checksum;                      // of the rows that stay

  // Working space.
  std::vector<EntityId> displaced;
  std::vector<Index> surprising;
};

// The order that suits values of this mean width, near enough.
int order_for(std::size_t total_bits, std::size_t values) {
  const std::size_t quarter_bits = total_bits * 4 / std::max<std::size_t>(values, 1);
  return static_cast<int>((std::max<std::size_t>(quarter_bits, 1) - 1) / 4);
}

// Points each row at its sample. Only the few that are not where they last were are searched for.
// `ids` are those of the last samples, and become those of these.
template <std::size_t N>
void match(std::span<BaselineRow<N>> rows, std::vector<EntityId>& ids,
           std::span<const Sample<N>> samples, Changes& changes) {
  auto& unmatched = changes.arrivals;
  unmatched.clear();
  const std::size_t common = std::min(ids.size(), samples.size());
  changes.displaced.assign(ids.begin() + static_cast<std::ptrdiff_t>(common), ids.end());
  ids.resize(samples.size());
  const std::span last_ids(ids);
  for (Index i = 0; i < samples.size(); ++i) {
    if (i < common) {
      if (last_ids[i] == samples[i].id) [[likely]]
        continue;
      changes.displaced.push_back(last_ids[i]);
    }
    last_ids[i] = samples[i].id;
    unmatched.push_back({samples[i].id, i});
  }
  std::ranges::sort(unmatched);
  std::ranges::sort(changes.displaced);

  // A displaced row has moved if it is among the unmatched samples. Otherwise it has gone.
  changes.removed.clear();
  auto next = unmatched.begin();
  auto arrivals_end = unmatched.begin();
  for (const EntityId id : changes.displaced) {
    const auto row = std::ranges::lower_bound(rows, id, {}, &BaselineRow<N>::id);
    REDOUBT_CHECK(row != rows.end() && row->id == id);
    while (next != unmatched.end() && next->id < id) *arrivals_end++ = *next++;
    if (next != unmatched.end() && next->id == id) {
      row->sample = (next++)->sample;
    } else {
      changes.removed.push_back(static_cast<Index>(row - rows.begin()));
    }
  }
  unmatched.erase(arrivals_end, next);
}

template <class T>
void erase_at(std::vector<T>& rows, std::span<const Index> ascending) {
  for (std::size_t i = 0; i < ascending.size(); ++i) {
    const auto first = rows.begin() + ascending[i] + 1;
    const auto last = i + 1 < ascending.size() ? rows.begin() + ascending[i + 1] : rows.end();
    std::copy(first, last, first - static_cast<std::ptrdiff_t>(i + 1));
  }
  rows.resize(rows.size() - ascending.size());
}

// GCC does not unroll loops at -O2, and would keep the row in memory.
template <std::size_t... kIndex>
void unrolled(std::index_sequence<kIndex...> /*indices*/, const auto& body) {
  (body(kIndex), ...);
}

// Moves each row to its sample, and notes by how much the prediction missed.
template <std::size_t N>
void track(std::span<BaselineRow<N>> rows, std::span<const Sample<N>> samples, Changes& changes) {
  changes.restyled.clear();
  changes.residuals.resize(rows.size() * N);
  const std::span residuals(changes.residuals);
  std::size_t residual_bits = 0;
  std::size_t surprises = 0;
  std::uint32_t motion = 0;
  Checksum checksum;
  for (Index i = 0; i < rows.size(); ++i) {
    const Row<N> last = rows[i];
    Row<N> row{samples[rows[i].sample]};
    std::uint32_t miss = 0;
    unrolled(std::make_index_sequence<N>(), [&](std::size_t c) {
      row.step[c] = row.value[c] - last.value[c];
      const std::uint32_t residual = zigzag(row.step[c] - last.step[c]);
      residuals[(i * N) + c] = residual;
      residual_bits += width_of(residual);
      miss |= residual;
      motion |= residual | static_cast<std::uint32_t>(row.step[c]);
    });
    surprises += miss != 0 ? 1 : 0;
    checksum.add(row);
    static_cast<Row<N>&>(rows[i]) = row;
    if (row.look != last.look) changes.restyled.push_back(i);
  }
  changes.checksum = checksum;
  changes.residual_bits = residual_bits;
  changes.surprises = surprises;
  changes.moved = motion != 0;
}

template <class WriteRow>
void write_list(BitWriter& out, std::span<const Index> ascending, WriteRow write_row) {
  out.code(static_cast<std::uint32_t>(ascending.size()), kCountOrder);
  Index next = 0;
  for (const Index i : ascending) {
    out.code(i - next, kGapOrder);
    write_row(i);
    next = i + 1;
  }
}

// Lists the surprising rows when that is shorter than a bit for each residual of the others.
template <std::size_t N>
void write_motion(BitWriter& out, Changes& changes) {
  constexpr std::size_t kBitsPerGap = 4;
  const std::span<const std::uint32_t> residuals(changes.residuals);
  const std::size_t rows = residuals.size() / N;
  const bool listed = changes.surprises * kBitsPerGap < (rows - changes.surprises) * N;
  const int order = order_for(changes.residual_bits, (listed ? changes.surprises : rows) * N);
  out.bits(listed ? 1 : 0, 1);
  out.code(order, kCountOrder);
  if (!listed) {
    out.codes(residuals, order);
    return;
  }

  const auto of_row = [&](Index i) { return residuals.subspan(i * N, N); };
  changes.surprising.clear();
  for (Index i = 0; i < rows; ++i) {
    const auto missed = [](std::uint32_t residual) { return residual != 0; };
    if (std::ranges::any_of(of_row(i), missed)) changes.surprising.push_back(i);
  }
  write_list(out, changes.surprising, [&](Index i) {
    for (const std::uint32_t residual : of_row(i)) out.code(residual, order);
  });
}

template <std::size_t N>
void write_arrivals(BitWriter& out, std::span<const BaselineRow<N>> rows) {
  out.code(static_cast<std::uint32_t>(rows.size()), kCountOrder);
  if (rows.empty()) return;

  // The first id is written from zero, so it says nothing of the gaps unless it is alone.
  const EntityId gap = rows.size() == 1
                           ? rows[0].id
                           : (rows.back().id - rows[0].id) / static_cast<EntityId>(rows.size() - 1);
  const int order = static_cast<int>(std::bit_width(gap | 1U)) - 1;
  out.bits(order, kOrderBits);
  EntityId next = 0;
  for (const Row<N>& row : rows) {
    out.code(row.id - next, order);
    out.code(row.look, kLookOrder);
    for (std::size_t c = 0; c < N; ++c) {
      out.code(zigzag(row.value[c]), kValueOrder);
      out.code(zigzag(row.step[c]), kStepOrder);
    }
    next = row.id + 1;
  }
}

// Works from the back, so it needs no second array and leaves the older ids alone.
template <class T>
void merge_by_id(std::vector<T>& rows, std::span<const T> arrivals) {
  const auto old_size = std::ssize(rows);
  rows.resize(rows.size() + arrivals.size());
  auto unmoved_end = rows.begin() + old_size;
  auto free_end = rows.end();
  for (const T& arrival : std::views::reverse(arrivals)) {
    const auto later = std::ranges::upper_bound(rows.begin(), unmoved_end, arrival.id, {}, &T::id);
    REDOUBT_CHECK(later == rows.begin() || (later - 1)->id != arrival.id);
    REDOUBT_CHECK(free_end == rows.end() || free_end->id != arrival.id);
    free_end = std::copy_backward(later, unmoved_end, free_end);
    *--free_end = arrival;
    unmoved_end = later;
  }
}

// `checksum` is that of the rows that were there before.
template <std::size_t N>
void finish_frame(BitWriter& out, std::span<const BaselineRow<N>> arrivals, Checksum checksum) {
  write_arrivals<N>(out, arrivals);
  for (const Row<N>& row : arrivals) checksum.add(row);
  out.bits(checksum.value(), Checksum::kBits);
  out.finish();
}

}  // namespace

template <std::size_t N>
void TableEncoder<N>::advance(std::span<const Sample<N>> samples, Bytes& frame) {
  frame.clear();
  if (samples.empty() && rows_.empty()) return;
  samples = samples.first(std::min(samples.size(), kMaxTableRows));

  thread_local Changes changes;
  match<N>(rows_, ids_, samples, changes);
  erase_at(rows_, changes.removed);
  track<N>(rows_, samples, changes);
  if (!changes.moved && changes.removed.empty() && changes.restyled.empty() &&
      changes.arrivals.empty()) {
    return;
  }

  thread_local std::vector<BaselineRow<N>> arrivals;
  arrivals.clear();
  for (const UnmatchedSample arrival : changes.arrivals) {
    arrivals.push_back({{samples[arrival.sample]}, arrival.sample});
  }

  BitWriter out(frame);
  write_list(out, changes.removed, [](Index) {});
  write_motion<N>(out, changes);
  write_list(out, changes.restyled, [&](Index i) { out.code(rows_[i].look, kLookOrder); });
  finish_frame<N>(out, arrivals, changes.checksum);
  merge_by_id<BaselineRow<N>>(rows_, arrivals);
}

template <std::size_t N>
void TableEncoder<N>::write_whole(Bytes& frame) const {
  BitWriter out(frame);
  if (rows_.empty()) return;
  Changes none;
  write_list(out, none.removed, [](Index) {});
  write_motion<N>(out, none);
  write_list(out, none.restyled, [](Index) {});
  finish_frame<N>(out, rows_, {});
}

template class TableEncoder<kGroundedChannels>;
template class TableEncoder<kElevatedChannels>;
template class TableEncoder<kBodyChannels>;
template class TableEncoder<kDensityChannels>;

}  // namespace redoubt::replication
