#include "server/store/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <istream>
#include <iterator>

#include "shared/core/check.hpp"
#include "shared/core/hash.hpp"

namespace redoubt::store {
namespace {

static_assert(std::endian::native == std::endian::little, "stored files are little-endian");

struct FileHeader {
  std::array<char, 4> magic{};
  std::uint32_t version = 0;
};

// The length is stored twice, so that a corrupt length is not mistaken for a truncated record.
struct RecordHeader {
  std::uint32_t length = 0;
  std::uint32_t inverted_length = 0;
  std::uint64_t checksum = 0;
};

static_assert(sizeof(FileHeader) == kFileHeaderBytes && sizeof(RecordHeader) == kRecordHeaderBytes);

template <class Header>
void append(Bytes& file, const Header& header) {
  std::ranges::copy(std::bit_cast<std::array<std::uint8_t, sizeof header>>(header),
                    std::back_inserter(file));
}

RecordHeader header_of(ByteView payload) {
  REDOUBT_CHECK(payload.size() <= kMaxRecordBytes);
  const auto length = static_cast<std::uint32_t>(payload.size());
  return {length, ~length, hash_bytes(std::as_bytes(payload))};
}

bool read(std::istream& stream, void* into, std::size_t bytes) {
  return !stream.read(static_cast<char*>(into), static_cast<std::streamsize>(bytes)).fail();
}

Result<std::uint32_t> version_in(const FileHeader& header, const Format& format,
                                 const std::string& place) {
  if (!std::ranges::equal(header.magic, format.magic)) {
    return fail(place, fmt::format("this is not a Redoubt {}", format.name));
  }
  if (header.version == 0 || header.version > format.version) {
    return fail(place,
                fmt::format("this {} has version {}, and this program reads up to {}", format.name,
                            header.version, format.version),
                "use a newer Redoubt");
  }
  return header.version;
}

// Zeros, if there are too few bytes.
template <class Header>
Header header_at(ByteView bytes) {
  Header header;
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  return header;
}

bool is_torn(ByteView rest) {
  const auto header = header_at<RecordHeader>(rest);
  const std::size_t length = header.inverted_length == ~header.length ? header.length : 0;
  const std::size_t last = sizeof header + length - 1;
  return last >= rest.size() ||
         std::ranges::all_of(rest.subspan(last), [](std::uint8_t byte) { return byte == 0; });
}

}  // namespace

Bytes file_header(const Format& format) {
  FileHeader header{.version = format.version};
  format.magic.copy(header.magic.data(), header.magic.size());
  Bytes file;
  append(file, header);
  return file;
}

void append_record(Bytes& file, ByteView payload) {
  append(file, header_of(payload));
  file.insert(file.end(), payload.begin(), payload.end());
}

void append_record_in_place(Bytes& file, const std::function<void(Bytes& file)>& write) {
  const std::size_t start = file.size();
  append(file, RecordHeader{});
  write(file);
  const RecordHeader header = header_of(ByteView(file).subspan(start + sizeof(RecordHeader)));
  std::memcpy(&file[start], &header, sizeof header);
}

Result<std::uint32_t> read_file_header(std::istream& stream, const Format& format,
                                       const std::string& place) {
  if (!stream) return fail(place, "cannot read the file");
  FileHeader header;
  return version_in(read(stream, &header, sizeof header) ? header : FileHeader{}, format, place);
}

Result<std::uint32_t> read_file_header(ByteView file, const Format& format,
                                       const std::string& place) {
  return version_in(header_at<FileHeader>(file), format, place);
}

RecordScan scan_records(ByteView file) {
  RecordScan scan;
  std::size_t sound_end = kFileHeaderBytes;
  std::size_t hashed_in_vain = 0;  // bounded, or a file of false headers would take quadratic time
  for (std::size_t at = sound_end;
       at + kRecordHeaderBytes <= file.size() && hashed_in_vain <= 2 * file.size(); ++at) {
    const auto header = header_at<RecordHeader>(file.subspan(at));
    const ByteView rest = file.subspan(at + sizeof header);
    if (header.inverted_length != ~header.length || header.length > rest.size()) continue;
    const ByteView payload = rest.first(header.length);
    if (hash_bytes(std::as_bytes(payload)) != header.checksum) {
      hashed_in_vain += payload.size();
      continue;
    }
    if (at != sound_end && !scan.damaged_at) scan.damaged_at = sound_end;
    sound_end = at + sizeof header + payload.size();
    scan.records.push_back({payload, sound_end});
    at = sound_end - 1;
  }
  if (!scan.damaged_at && sound_end < file.size() && !is_torn(file.subspan(sound_end))) {
    scan.damaged_at = sound_end;
  }
  return scan;
}

RecordReader::RecordReader(std::istream& stream) : stream_(stream) {
  const std::streamoff start = stream.tellg();
  const std::streamoff end = stream.seekg(0, std::ios::end).tellg();
  if (start < 0 || end < start || !stream.seekg(start)) {
    ending_ = Ending::damaged;
    return;
  }
  offset_ = static_cast<std::uint64_t>(start);
  size_ = static_cast<std::uint64_t>(end);
}

std::optional<Bytes> RecordReader::next() {
  const auto stop = [this](bool torn) {
    ending_ = torn ? Ending::torn : Ending::damaged;
    return std::nullopt;
  };
  if (ending_ != Ending::clean || offset_ == size_) return std::nullopt;
  const std::uint64_t left = size_ - offset_;
  RecordHeader header;
  if (left < sizeof header) return stop(true);
  if (!read(stream_, &header, sizeof header)) return stop(false);
  if (header.inverted_length != ~header.length) return stop(only_zeros_follow());
  if (header.length > kMaxRecordBytes) return stop(false);
  if (header.length > left - sizeof header) return stop(true);

  Bytes payload(header.length);
  if (!read(stream_, payload.data(), payload.size())) return stop(false);
  if (hash_bytes(std::as_bytes(std::span(payload))) != header.checksum) {
    return stop(only_zeros_follow());
  }
  offset_ += sizeof header + payload.size();
  return payload;
}

// After a power cut a file may have its full length, with zeros for what never reached the disk.
bool RecordReader::only_zeros_follow() {
  return std::all_of(std::istreambuf_iterator<char>(stream_), std::istreambuf_iterator<char>(),
                     [](char byte) { return byte == 0; });
}

}  // namespace redoubt::store
