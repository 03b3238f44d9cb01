#include "shared/replication/records.hpp"

namespace redoubt::replication {
namespace {

constexpr unsigned kBeatFlag = 1;
constexpr unsigned kRestartFlag = 2;
// A record's head is its type, plus this for each region that it lies past the record before.
constexpr std::uint32_t kTypes = 16;
constexpr unsigned kMoreBytes = 0x80;

// Of at most four bytes.
inline std::optional<std::uint32_t> take_varint(std::span<const std::uint8_t>& bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < 4 && i < bytes.size(); ++i) {
    value |= (bytes[i] % kMoreBytes) << (7 * i);
    if (bytes[i] < kMoreBytes) {
      bytes = bytes.subspan(i + 1);
      return value;
    }
  }
  return std::nullopt;
}

inline void append_varint(Bytes& out, std::size_t value) {
  for (; value >= kMoreBytes; value /= kMoreBytes)
    out.push_back(static_cast<std::uint8_t>(value | kMoreBytes));
  out.push_back(static_cast<std::uint8_t>(value));
}

}  // namespace

RecordWriter::RecordWriter(Bytes& out, Flags flags) : out_(out) {
  const unsigned bits = (flags.beat ? kBeatFlag : 0) | (flags.restart ? kRestartFlag : 0);
  out_.assign(1, static_cast<std::uint8_t>(bits));
}

void RecordWriter::append(const Record& record) {
  append_varint(out_,
                ((record.region - region_) * kTypes) + static_cast<std::uint32_t>(record.type));
  append_varint(out_, record.payload.size());
  out_.insert(out_.end(), record.payload.begin(), record.payload.end());
  region_ = record.region;
}

void RecordWriter::follow(PartitionId region, Rate rate) {
  const std::array payload{static_cast<std::uint8_t>(rate)};
  write({region, RecordType::follow, payload});
}

RecordReader::RecordReader(std::span<const std::uint8_t> bytes, PartitionId regions)
    : regions_(regions) {
  if (bytes.empty()) return;
  flags_ = {.beat = (bytes[0] & kBeatFlag) != 0, .restart = (bytes[0] & kRestartFlag) != 0};
  rest_ = bytes.subspan(1);
}

std::optional<Record> RecordReader::next() {
  auto rest = rest_;
  const auto head = take_varint(rest);
  const auto size = take_varint(rest);
  if (!head || !size || *size > rest.size()) return std::nullopt;
  if (*head < least_head_ || region_ + (*head / kTypes) >= regions_) return std::nullopt;

  region_ += *head / kTypes;
  least_head_ = (*head % kTypes) + 1;
  rest_ = rest.subspan(*size);
  return Record{region_, static_cast<RecordType>(*head % kTypes), rest.first(*size)};
}

}  // namespace redoubt::replication
