#include "shared/replication/table_encoder.hpp"

#include <algorithm>
#include <compare>

namespace redoubt::replication {
namespace {

using Index = std::uint32_t;

// A sample that no row has claimed.
struct Stranger {
  EntityId id = kNoEntity;
  Index sample = 0;

  friend auto operator<=>(Stranger, Stranger) = default;
};

// What differs between the baseline and the samples. Lists of rows ascend.
struct Changes {
  std::vector<Index> removed;  // among the old rows; the other lists count only rows that stay
  std::vector<Index> restyled;
  std::vector<std::uint32_t> residuals;  // zigzagged, for each channel of each row
  std::size_t residual_bits = 0;         // the sum of their widths
  std::size_t surprises = 0;             // rows with a residual that is not zero
  bool moved = false;                    // some value or step changed
  std::vector<Stranger> arrivals;        // by id

  // Working space.
  std::vector<std::uint8_t> claimed;
  std::vector<Index> surprising;
};

// The order that suits values of this mean width, near enough.
int order_for(std::size_t total_bits, std::size_t values) {
  const std::size_t quarter_bits = total_bits * 4 / std::max<std::size_t>(values, 1);
  return static_cast<int>((std::max<std::size_t>(quarter_bits, 1) - 1) / 4);
}

// Points each row at its sample. Only the few that were not where they last were are searched for.
template <std::size_t N>
void match(std::span<BaselineRow<N>> rows, std::span<const Sample<N>> samples, Changes& changes) {
  changes.claimed.assign(samples.size(), 0);
  changes.removed.clear();
  const std::span claimed(changes.claimed);
  for (Index i = 0; i < rows.size(); ++i) {
    const Index sample = rows[i].sample;
    if (sample < samples.size() && samples[sample].id == rows[i].id) {
      claimed[sample] = 1;
    } else {
      changes.removed.push_back(i);
    }
  }

  auto& strangers = changes.arrivals;
  strangers.clear();
  for (Index i = 0; i < samples.size(); ++i) {
    if (claimed[i] == 0) strangers.push_back({samples[i].id, i});
  }
  std::ranges::sort(strangers);

  std::erase_if(changes.removed, [&](Index i) {
    const auto found = std::ranges::lower_bound(strangers, rows[i].id, {}, &Stranger::id);
    if (found == strangers.end() || found->id != rows[i].id) return false;
    rows[i].sample = found->sample;
    claimed[found->sample] = 1;
    return true;
  });
  std::erase_if(strangers, [&](Stranger stranger) { return claimed[stranger.sample] != 0; });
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

// Moves each row to its sample, and notes by how much the prediction missed.
template <std::size_t N>
void track(std::span<BaselineRow<N>> rows, std::span<const Sample<N>> samples, Changes& changes) {
  changes.restyled.clear();
  changes.residuals.resize(rows.size() * N);
  const std::span residuals(changes.residuals);
  std::size_t residual_bits = 0;
  std::size_t surprises = 0;
  std::uint32_t motion = 0;
  for (Index i = 0; i < rows.size(); ++i) {
    BaselineRow<N>& row = rows[i];
    const Sample<N>& sample = samples[row.sample];
    std::uint32_t miss = 0;
    for (std::size_t c = 0; c < N; ++c) {
      const std::int32_t step = sample.value[c] - row.value[c];
      const std::uint32_t residual = zigzag(step - row.step[c]);
      residuals[(i * N) + c] = residual;
      residual_bits += std::bit_width((residual << 1U) | 1U) - 1;  // with no branch on zero
      miss |= residual;
      motion |= residual | static_cast<std::uint32_t>(step);
      row.value[c] = sample.value[c];
      row.step[c] = step;
    }
    surprises += miss != 0 ? 1 : 0;
    if (row.look != sample.look) {
      row.look = sample.look;
      changes.restyled.push_back(i);
    }
  }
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
    for (const std::uint32_t residual : residuals) out.code(residual, order);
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
  std::size_t kept = rows.size();
  std::size_t waiting = arrivals.size();
  rows.resize(kept + waiting);
  while (waiting > 0) {
    const bool kept_is_last = kept > 0 && rows[kept - 1].id > arrivals[waiting - 1].id;
    T& place = rows[kept + waiting - 1];
    place = kept_is_last ? rows[--kept] : arrivals[--waiting];
  }
}

template <std::size_t N>
void finish_frame(BitWriter& out, std::span<const BaselineRow<N>> rows) {
  Checksum checksum;
  for (const Row<N>& row : rows) checksum.add(row);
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
  match<N>(rows_, samples, changes);
  erase_at(rows_, changes.removed);
  track<N>(rows_, samples, changes);
  if (!changes.moved && changes.removed.empty() && changes.restyled.empty() &&
      changes.arrivals.empty()) {
    return;
  }

  thread_local std::vector<BaselineRow<N>> arrivals;
  arrivals.clear();
  for (const Stranger stranger : changes.arrivals) {
    arrivals.push_back({{samples[stranger.sample]}, stranger.sample});
  }

  BitWriter out(frame);
  write_list(out, changes.removed, [](Index) {});
  write_motion<N>(out, changes);
  write_list(out, changes.restyled, [&](Index i) { out.code(rows_[i].look, kLookOrder); });
  write_arrivals<N>(out, arrivals);
  merge_by_id<BaselineRow<N>>(rows_, arrivals);
  finish_frame<N>(out, rows_);
}

template <std::size_t N>
void TableEncoder<N>::write_whole(Bytes& frame) const {
  BitWriter out(frame);
  if (rows_.empty()) return;
  Changes none;
  write_list(out, none.removed, [](Index) {});
  write_motion<N>(out, none);
  write_list(out, none.restyled, [](Index) {});
  write_arrivals<N>(out, rows_);
  finish_frame<N>(out, rows_);
}

template class TableEncoder<kGroundedChannels>;
template class TableEncoder<kElevatedChannels>;
template class TableEncoder<kBodyChannels>;
template class TableEncoder<kDensityChannels>;

}  // namespace redoubt::replication
