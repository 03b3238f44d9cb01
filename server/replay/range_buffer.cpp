#include "server/replay/range_buffer.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::replay {
namespace {

constexpr std::uint64_t kMinRangeBytes = std::uint64_t{16} << 10U;
constexpr std::uint64_t kMaxRangeBytes = std::uint64_t{1} << 20U;

}  // namespace

RangeBuffer::RangeBuffer(std::uint64_t size, Fetch fetch) : size_(size), fetch_(std::move(fetch)) {}

RangeBuffer::int_type RangeBuffer::underflow() {
  const std::uint64_t at = position();
  const bool is_held = at >= range_start_ && at < range_start_ + range_.size();
  if (!is_held && !fetch_from(at)) return traits_type::eof();
  char* const first = reinterpret_cast<char*>(range_.data());
  setg(first, first + (at - range_start_), first + range_.size());
  return traits_type::to_int_type(*gptr());
}

RangeBuffer::pos_type RangeBuffer::seekoff(off_type offset, std::ios::seekdir from,
                                           std::ios::openmode which) {
  if (from == std::ios::cur) offset += static_cast<off_type>(position());
  if (from == std::ios::end) offset += static_cast<off_type>(size_);
  return seekpos(offset, which);
}

RangeBuffer::pos_type RangeBuffer::seekpos(pos_type position, std::ios::openmode /*which*/) {
  const off_type offset = position;
  if (offset < 0) return {off_type{-1}};
  sought_ = static_cast<std::uint64_t>(offset);
  setg(nullptr, nullptr, nullptr);
  return position;
}

std::uint64_t RangeBuffer::position() const {
  return gptr() == nullptr ? sought_ : range_start_ + (gptr() - eback());
}

bool RangeBuffer::fetch_from(std::uint64_t position) {
  if (failure_ || position >= size_) return false;
  const bool is_sequential = position == range_start_ + range_.size();
  const std::uint64_t wanted = std::clamp<std::uint64_t>(is_sequential ? 2 * range_.size() : 0,
                                                         kMinRangeBytes, kMaxRangeBytes);
  const std::uint64_t to = std::min(size_, position + wanted);
  // A replay's last chunk is read from its end, so a range that the end cuts short starts earlier.
  const std::uint64_t from = is_sequential ? position : to - std::min(to, wanted);
  Result<store::Bytes> fetched = fetch_(from, to);
  if (!fetched) {
    failure_ = std::move(fetched.error());
    return false;
  }
  range_ = std::move(*fetched);
  range_start_ = from;
  return true;
}

}  // namespace redoubt::replay
