#include "server/store/match_files.hpp"

#include <utility>

#include "server/store/compression.hpp"

namespace redoubt::store {
namespace {

constexpr Format kOriginFormat{"match origin", "RDOR", 2};
constexpr Format kMapFormat{"stored map", "RDMP", 2};
constexpr Format kCheckpointFormat{"checkpoint", "RDCK", 3};
constexpr std::size_t kLargeStateBytes = std::size_t{1} << 20U;

Bytes file_of(const Format& format, ByteView record) {
  Bytes file = file_header(format);
  append_record(file, record);
  return file;
}

Result<std::vector<Bytes>> first_records(ByteView file, const Format& format, std::size_t count,
                                         const std::string& place) {
  if (auto version = read_file_header(file, format, place); !version) return fail(version.error());
  const RecordScan scan = scan_records(file);
  if (scan.records.size() < count ||
      scan.damaged_at.value_or(SIZE_MAX) < scan.records[count - 1].end) {
    return fail(place, "the file is damaged or cut short");
  }
  std::vector<Bytes> records;
  for (const RecordScan::Record& record : std::span(scan.records).first(count)) {
    records.emplace_back(record.payload.begin(), record.payload.end());
  }
  return records;
}

}  // namespace

const Bytes& CheckpointEncoder::encode(const Save& save) {
  const Bytes header = file_header(kCheckpointFormat);
  file_.assign(header.begin(), header.end());
  append_entry(file_, save.head);
  state_.clear();
  save.encode_state(state_);
  if (is_large()) {
    append_record_in_place(file_, [&](Bytes& out) { compress_in_background(state_, out); });
  } else {
    append_record(file_, compress(state_));
  }
  return file_;
}

void CheckpointEncoder::trim() {
  if (!is_large()) *this = {};
}

bool CheckpointEncoder::is_large() const { return state_.size() >= kLargeStateBytes; }

// Nothing can be recovered without the origin, so the file holds it twice over.
Bytes origin_file(const Origin& origin) {
  const Bytes once = file_of(kOriginFormat, pack_origin(origin));
  Bytes twice = once;
  twice.insert(twice.end(), once.begin(), once.end());
  return twice;
}

Bytes map_file(const PackedMap& map) { return file_of(kMapFormat, map.bytes); }

Result<Origin> read_origin_file(ByteView file, const std::string& place) {
  const auto unpack = [&](ByteView copy) {
    return first_records(copy, kOriginFormat, 1, place).and_then([&](const auto& records) {
      return unpack_origin(records.front(), place);
    });
  };
  const Result<Origin> first = unpack(file);
  const Result<Origin> second = unpack(file.subspan(file.size() / 2));
  return first || !second ? first : second;
}

Result<Bytes> read_map_file(ByteView file, const std::string& place) {
  return first_records(file, kMapFormat, 1, place).map([](std::vector<Bytes> records) {
    return std::move(records.front());
  });
}

Result<Checkpoint> read_checkpoint_file(ByteView file, const std::string& place) {
  const auto records = first_records(file, kCheckpointFormat, 2, place);
  if (!records) return fail(records.error());
  std::optional<Entry> head = unpack_entry(records->front());
  std::optional<Bytes> plain = decompress(records->back(), kMaxRecordBytes);
  if (!head || !plain) return fail(place, "the file is damaged");
  return Checkpoint{std::move(*head), std::move(*plain)};
}

}  // namespace redoubt::store
