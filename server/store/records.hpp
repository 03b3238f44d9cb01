// The framing of every stored file: a name and a version, then checksummed records.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::store {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline constexpr std::size_t kFileHeaderBytes = 8;
inline constexpr std::size_t kRecordHeaderBytes = 16;
inline constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 30U;

struct Format {
  std::string_view name;   // "journal"
  std::string_view magic;  // four letters
  std::uint32_t version;   // the newest
};

[[nodiscard]] Bytes file_header(const Format& format);
void append_record(Bytes& file, ByteView payload);
// For a payload that is too large to copy: `write` appends it to the file.
void append_record_in_place(Bytes& file, const std::function<void(Bytes& file)>& write);

// Reads the header, and returns the version. `place` names the stream in errors.
[[nodiscard]] Result<std::uint32_t> read_file_header(std::istream& stream, const Format& format,
                                                     const std::string& place);
[[nodiscard]] Result<std::uint32_t> read_file_header(ByteView file, const Format& format,
                                                     const std::string& place);

enum class Ending : std::uint8_t {
  clean,
  torn,     // the last record is unfinished, as a crash or a full disk leaves it
  damaged,  // a bad record has more after it
};

// Reads from the stream's current position, which must be the start of a record.
class RecordReader {
 public:
  explicit RecordReader(std::istream& stream);

  // Returns nullopt at the end, and from the first bad record on.
  [[nodiscard]] std::optional<Bytes> next();
  // Where in the stream the last good record ended.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  // Valid once next() has returned nullopt.
  [[nodiscard]] Ending ending() const { return ending_; }

 private:
  [[nodiscard]] bool only_zeros_follow();

  std::istream& stream_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  Ending ending_ = Ending::clean;
};

// The valid records of an in-memory file, including those after damage.
struct RecordScan {
  struct Record {
    ByteView payload;
    std::size_t end = 0;  // in the file
  };

  std::vector<Record> records;
  std::optional<std::size_t> damaged_at;  // the first fault, unless that is a torn end
};

// Skips the file header. The last record counts as torn if it is truncated, or if it ends in a zero
// and only zeros follow. A writer that ends payloads with a nonzero byte therefore has damage to
// its last record detected too.
[[nodiscard]] RecordScan scan_records(ByteView file);

// Null unless the bytes hold a valid table of that type.
template <class Table>
[[nodiscard]] const Table* verified(ByteView bytes) {
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  return verifier.VerifyBuffer<Table>(nullptr) ? flatbuffers::GetRoot<Table>(bytes.data())
                                               : nullptr;
}

template <class Table>
[[nodiscard]] ByteView finish(flatbuffers::FlatBufferBuilder& builder,
                              flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetSize()};
}

// For a loop over a list that may be absent.
template <class T, class Visit>
void for_each_in(const flatbuffers::Vector<T>* list, Visit visit) {
  for (flatbuffers::uoffset_t i = 0; list != nullptr && i < list->size(); ++i) visit(list->Get(i));
}

}  // namespace redoubt::store
