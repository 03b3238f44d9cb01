#include "server/sql/postgres_values.hpp"

#include <boost/endian/buffers.hpp>

namespace redoubt::sql {
namespace {

// From the catalog pg_type, in which they never change.
constexpr TypeId kBool = 16;
constexpr TypeId kBytea = 17;
constexpr TypeId kInt8 = 20;
constexpr TypeId kInt2 = 21;
constexpr TypeId kInt4 = 23;
constexpr TypeId kText = 25;
constexpr TypeId kByteaArray = 1001;
constexpr TypeId kTextArray = 1009;
constexpr TypeId kInt8Array = 1016;

template <std::size_t Bits>
std::string big_endian(std::int64_t number) {
  const boost::endian::endian_buffer<boost::endian::order::big, std::int64_t, Bits> buffer(number);
  return {buffer.data(), buffer.data() + (Bits / 8)};
}

std::string bytes_of(std::int64_t number) { return big_endian<64>(number); }
std::string bytes_of(const std::string& text) { return text; }
std::string bytes_of(const Blob& blob) { return {blob.begin(), blob.end()}; }

template <class Element>
std::string array_of(const std::vector<Element>& elements, TypeId type) {
  // Dimensions, whether it has nulls, the elements' type, their count and the first index.
  std::string array = big_endian<32>(1) + big_endian<32>(0) + big_endian<32>(type) +
                      big_endian<32>(std::ssize(elements)) + big_endian<32>(1);
  for (const Element& element : elements) {
    const std::string bytes = bytes_of(element);
    array.append(big_endian<32>(std::ssize(bytes))).append(bytes);
  }
  return array;
}

struct Encode {
  Parameter operator()(std::monostate /*null*/) const { return {}; }
  Parameter operator()(std::int64_t number) const { return {kInt8, bytes_of(number)}; }
  Parameter operator()(const std::string& text) const { return {kText, text}; }
  Parameter operator()(const Blob& blob) const { return {kBytea, bytes_of(blob)}; }
  Parameter operator()(const std::vector<std::int64_t>& numbers) const {
    return {kInt8Array, array_of(numbers, kInt8)};
  }
  Parameter operator()(const std::vector<std::string>& texts) const {
    return {kTextArray, array_of(texts, kText)};
  }
  Parameter operator()(const std::vector<Blob>& blobs) const {
    return {kByteaArray, array_of(blobs, kBytea)};
  }
};

}  // namespace

Parameter encode_parameter(const Value& value) { return std::visit(Encode{}, value); }

Value decode_column(TypeId type, std::string_view bytes) {
  if (type == kBytea) return Blob(bytes.begin(), bytes.end());
  if (type != kBool && type != kInt2 && type != kInt4 && type != kInt8) return std::string(bytes);
  std::uint64_t bits = (static_cast<std::uint8_t>(bytes.front()) & 0x80U) != 0 ? UINT64_MAX : 0;
  for (const char byte : bytes) bits = (bits << 8U) | static_cast<std::uint8_t>(byte);
  return static_cast<std::int64_t>(bits);
}

}  // namespace redoubt::sql
