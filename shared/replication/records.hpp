// The outer layer of Snapshot.regions: a byte of flags, then records in order of region and type.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "shared/replication/bits.hpp"
#include "shared/replication/format.hpp"

namespace redoubt::replication {

struct Flags {
  bool beat = false;
  bool restart = false;  // the client forgets every region before it reads on
};

struct Record {
  PartitionId region = 0;
  RecordType type = RecordType::follow;  // may be one that only a later release knows
  std::span<const std::uint8_t> payload;
};

// Replaces the contents of `out`.
class RecordWriter {
 public:
  RecordWriter(Bytes& out, Flags flags);

  // A record with an empty payload is left out.
  void write(const Record& record) {
    if (!record.payload.empty()) append(record);
  }
  void follow(PartitionId region, Rate rate);

 private:
  void append(const Record& record);

  Bytes& out_;
  PartitionId region_ = 0;
};

class RecordReader {
 public:
  RecordReader(std::span<const std::uint8_t> bytes, PartitionId regions);

  [[nodiscard]] Flags flags() const { return flags_; }
  // Nothing at the end, or at a record that is cut short, out of order or off the map.
  std::optional<Record> next();
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const std::uint8_t> rest_;
  PartitionId regions_;
  Flags flags_;
  PartitionId region_ = 0;
  std::uint32_t least_head_ = 0;  // so that no region has two records of one type
};

}  // namespace redoubt::replication
