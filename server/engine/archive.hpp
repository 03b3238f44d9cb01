// Hashes, writes and reads plain data field by field: numbers, enums, vectors and aggregates of
// them. Padding is never touched, so equal values give equal bytes.
#pragma once

#include <bit>
#include <boost/pfr/core.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "shared/core/hash.hpp"
#include "shared/core/vec.hpp"

namespace redoubt::engine {

static_assert(std::endian::native == std::endian::little, "archives are little-endian");

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Vec3> ||
                 std::is_same_v<T, Quat>;

template <class T>
concept Sequence = requires { typename T::allocator_type; };

// Hands each run of scalars in the value to archive.take(span), after archive.size(vector) for a
// vector. An archive leaves out a part by having skips() for its type.
template <class Archive, class T>
void visit_fields(Archive& archive, T& value) {
  using Plain = std::remove_const_t<T>;
  if constexpr (requires { archive.skips(value); }) {
    if (archive.skips(value)) return;
  }
  if constexpr (Scalar<Plain>) {
    archive.take(std::span<T>(&value, 1));
  } else if constexpr (Sequence<Plain>) {
    archive.size(value);
    if constexpr (Scalar<typename Plain::value_type>) {
      archive.take(std::span(value));
    } else {
      for (auto& element : value) visit_fields(archive, element);
    }
  } else {
    boost::pfr::for_each_field(value, [&](auto& field) { visit_fields(archive, field); });
  }
}

class Writer {
 public:
  template <class T>
  void take(std::span<const T> values) {
    const std::size_t end = bytes_.size();
    bytes_.resize(end + values.size_bytes());
    if (!values.empty()) std::memcpy(&bytes_[end], values.data(), values.size_bytes());
  }

  void size(const Sequence auto& sequence) {
    const auto count = static_cast<std::uint32_t>(sequence.size());
    visit_fields(*this, count);
  }

  [[nodiscard]] std::vector<std::uint8_t>& bytes() { return bytes_; }

 private:
  std::vector<std::uint8_t> bytes_;
};

// Counts the bytes that a Writer would write.
struct SizeCounter {
  std::size_t bytes = 0;

  template <class T>
  void take(std::span<const T> values) {
    bytes += values.size_bytes();
  }

  void size(const Sequence auto& /*sequence*/) { bytes += sizeof(std::uint32_t); }
};

// Writes as a Writer does, but folds the bytes into a hash as it goes.
class Hasher {
 public:
  template <class T>
  void take(std::span<const T> values) {
    writer_.take(values);
    if (writer_.bytes().size() >= kBlockBytes) fold();
  }

  void size(const Sequence auto& sequence) { writer_.size(sequence); }

  std::uint64_t fold() {
    hash_ = hash_bytes(std::as_bytes(std::span(writer_.bytes())), hash_);
    writer_.bytes().clear();
    return hash_;
  }

 private:
  static constexpr std::size_t kBlockBytes = 16384;

  Writer writer_;
  std::uint64_t hash_ = 0;
};

// Once the bytes run out, it leaves values as they were and reports failure.
class Reader {
 public:
  explicit Reader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  template <class T>
  void take(std::span<T> values) {
    failed_ = failed_ || values.size_bytes() > rest_.size();
    if (failed_ || values.empty()) return;
    std::memcpy(static_cast<void*>(values.data()), rest_.data(), values.size_bytes());
    rest_ = rest_.subspan(values.size_bytes());
  }

  void size(Sequence auto& sequence) {
    std::uint32_t count = 0;
    visit_fields(*this, count);
    failed_ = failed_ || count > rest_.size();
    if (!failed_) sequence.resize(count);
  }

  [[nodiscard]] bool read_exactly_all() const { return !failed_ && rest_.empty(); }

 private:
  std::span<const std::uint8_t> rest_;
  bool failed_ = false;
};

}  // namespace redoubt::engine
