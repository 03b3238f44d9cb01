#include "server/store/records.hpp"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "server/store/compression.hpp"

namespace redoubt::store {
namespace {

using testing::HasSubstr;

constexpr Format kDiary{"diary", "DIAR", 2};

struct Reading {
  std::vector<Bytes> records;
  Ending ending{};
};

Reading read_all(const Bytes& file) {
  std::istringstream stream(std::string(file.begin(), file.end()));
  EXPECT_EQ(read_file_header(stream, kDiary, "file"), 2);
  RecordReader reader(stream);
  Reading reading;
  while (std::optional<Bytes> record = reader.next()) reading.records.push_back(*record);
  reading.ending = reader.ending();
  return reading;
}

struct Records : testing::Test {
  Records() {
    std::mt19937 random(7);
    for (const std::size_t size : {40, 0, 3, 100}) {
      Bytes& payload = payloads.emplace_back(size);
      for (std::uint8_t& byte : payload) byte = 1 + (random() % 255);
      append_record(file, payload);
      ends.push_back(file.size());
    }
  }

  [[nodiscard]] std::vector<Bytes> whole_before(std::size_t offset) const {
    return {payloads.begin(),
            payloads.begin() + (std::ranges::upper_bound(ends, offset) - ends.begin())};
  }

  Bytes file = file_header(kDiary);
  std::vector<Bytes> payloads;
  std::vector<std::size_t> ends;
};

TEST_F(Records, AFileCutAnywhereGivesItsWholeRecordsAndIsNeverCalledDamaged) {
  for (std::size_t size = kFileHeaderBytes; size <= file.size(); ++size) {
    const Reading reading = read_all({file.begin(), file.begin() + std::ptrdiff_t(size)});
    const bool between = size == kFileHeaderBytes || std::ranges::binary_search(ends, size);
    EXPECT_EQ(reading.records, whole_before(size)) << size;
    EXPECT_EQ(reading.ending, between ? Ending::clean : Ending::torn) << size;
  }
}

TEST_F(Records, ZerosWhereTheEndShouldBeAreATornRecord) {
  for (std::size_t from = ends[1]; from < file.size(); ++from) {
    Bytes blanked = file;
    std::fill(blanked.begin() + std::ptrdiff_t(from), blanked.end(), 0);
    EXPECT_EQ(read_all(blanked).ending, Ending::torn) << from;
  }
}

TEST_F(Records, AChangedByteBeforeTheLastRecordIsDamage) {
  for (std::size_t at = kFileHeaderBytes; at < ends[2]; ++at) {
    Bytes changed = file;
    changed[at] ^= 0x10U;
    const Reading reading = read_all(changed);
    EXPECT_EQ(reading.records, whole_before(at)) << at;
    EXPECT_EQ(reading.ending, Ending::damaged) << at;
  }
}

TEST(FileHeader, AnotherKindOfFileAndALaterVersionAreNamed) {
  const auto error_of = [](const Format& written) {
    const Bytes header = file_header(written);
    std::istringstream stream(std::string(header.begin(), header.end()));
    return read_file_header(stream, kDiary, "a.bin").error().message();
  };
  EXPECT_EQ(error_of({"", "ELSE", 1}), "a.bin: this is not a Redoubt diary");
  EXPECT_THAT(error_of({"", "DIAR", 3}), HasSubstr("has version 3"));
}

TEST(Compression, AFrameOpensOnlyWholeAndWithinItsLimit) {
  const Bytes plain(10'000, 7);
  const Bytes frame = compress(plain);
  EXPECT_EQ(decompress(frame, plain.size()), plain);
  EXPECT_EQ(decompress(frame, plain.size() - 1), std::nullopt);
  EXPECT_EQ(decompress(std::span(frame).first(frame.size() - 1), plain.size()), std::nullopt);
}

}  // namespace
}  // namespace redoubt::store
