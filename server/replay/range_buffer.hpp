// A seekable stream buffer that fetches remote bytes by range, as they are read.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <streambuf>

#include "server/store/records.hpp"

namespace redoubt::replay {

// It reads further ahead for as long as reading is sequential, and holds one range at a time.
class RangeBuffer final : public std::streambuf {
 public:
  // Returns exactly the bytes from `from` up to `to`.
  using Fetch = std::function<Result<store::Bytes>(std::uint64_t from, std::uint64_t to)>;

  RangeBuffer(std::uint64_t size, Fetch fetch);

  // After a fetch has failed no other is tried, and the stream seems to end.
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

 protected:
  int_type underflow() override;
  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode which) override;
  pos_type seekpos(pos_type position, std::ios::openmode which) override;

 private:
  [[nodiscard]] std::uint64_t position() const;
  [[nodiscard]] bool fetch_from(std::uint64_t position);

  std::uint64_t size_;
  Fetch fetch_;
  store::Bytes range_;
  std::uint64_t range_start_ = 0;
  std::uint64_t sought_ = 0;  // the position while there is no get area
  std::optional<Error> failure_;
};

}  // namespace redoubt::replay
