// The sending end of one table: a baseline of rows by id, and the frames that advance it.
#pragma once

#include <span>
#include <vector>

#include "shared/core/prefetch.hpp"
#include "shared/replication/bits.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::replication {

template <std::size_t Channels>
struct BaselineRow : Row<Channels> {
  std::uint32_t sample = 0;  // its index among the last samples
};

template <std::size_t Channels>
class TableEncoder {
 public:
  // Makes the samples the baseline, and writes the frame that does the same on a client; nothing,
  // if the baseline is unchanged. Ids must differ. Any order works, but a steady one is fastest.
  // Samples past kMaxTableRows are left out.
  void advance(std::span<const Sample<Channels>> samples, Bytes& frame);
  // Writes the frame that turns an empty table into the baseline; nothing, if that is empty too.
  void write_whole(Bytes& frame) const;
  void prefetch() const { prefetch_elements(rows_, ids_); }
  void clear() {
    rows_.clear();
    ids_.clear();
  }

 private:
  std::vector<BaselineRow<Channels>> rows_;  // by id
  std::vector<EntityId> ids_;                // of the last samples, in their order
};

}  // namespace redoubt::replication
