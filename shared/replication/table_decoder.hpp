// The receiving end of one table. It trusts nothing in a frame.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shared/replication/format.hpp"

namespace redoubt::replication {

template <std::size_t Channels>
class TableDecoder {
 public:
  // False if the frame is malformed, fails its checksum or makes more than `max_rows`. That leaves
  // the table broken: it stays empty and ignores later frames, which build on the lost one.
  // Rows that the frame removes are added to `removed`, unless that is null.
  [[nodiscard]] bool apply(std::span<const std::uint8_t> frame, std::size_t max_rows,
                           std::vector<Sample<Channels>>* removed = nullptr);

  // By id.
  [[nodiscard]] std::span<const Row<Channels>> rows() const { return rows_; }

  bool operator==(const TableDecoder&) const = default;

 private:
  std::vector<Row<Channels>> rows_;
  bool broken_ = false;
};

}  // namespace redoubt::replication
