// A table that several decoders of one stream may share, so that each frame is decoded once.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "shared/replication/bits.hpp"
#include "shared/replication/table_decoder.hpp"

namespace redoubt::replication {

// The latest sound frame that any of them decoded, with the table before and after it.
template <std::size_t Channels>
struct LastFrame {
  std::shared_ptr<TableDecoder<Channels>> before;
  Bytes frame;
  std::shared_ptr<TableDecoder<Channels>> after;
};

// Copy-on-write. All who share a table must run on one thread.
template <std::size_t Channels>
class SharedTable {
 public:
  // As TableDecoder::apply, whose result depends only on the table and the frame. If both equal
  // those of `last`, its result is taken. `last` may be null.
  [[nodiscard]] bool apply(std::span<const std::uint8_t> frame, std::size_t max_rows,
                           std::vector<Sample<Channels>>* removed, LastFrame<Channels>* last) {
    if (!table_) table_ = std::make_shared<Table>();
    if (last == nullptr || removed != nullptr) {
      if (table_.use_count() > 1) table_ = std::make_shared<Table>(*table_);
      return table_->apply(frame, max_rows, removed);
    }
    if (repeats(*last, frame) && last->after->rows().size() <= max_rows) {
      table_ = last->after;
      return true;
    }
    // A table that nobody is at any more lends its memory.
    auto next = last->before.use_count() == 1 ? std::move(last->before) : std::make_shared<Table>();
    *next = *table_;
    const bool sound = next->apply(frame, max_rows);
    last->before = std::exchange(table_, next);
    last->frame.assign(frame.begin(), frame.end());
    last->after = sound ? std::move(next) : nullptr;
    return sound;
  }

  [[nodiscard]] std::span<const Row<Channels>> rows() const {
    return table_ ? table_->rows() : std::span<const Row<Channels>>();
  }

 private:
  using Table = TableDecoder<Channels>;

  [[nodiscard]] bool repeats(const LastFrame<Channels>& last,
                             std::span<const std::uint8_t> frame) const {
    return last.after && std::ranges::equal(frame, last.frame) &&
           (table_ == last.before || *table_ == *last.before);
  }

  std::shared_ptr<Table> table_;  // null until the first frame
};

}  // namespace redoubt::replication
