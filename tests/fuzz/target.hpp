// What a fuzz target is: a list of readers, each with inputs to start from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::fuzz {

// Selects the mutator. Tables are FlatBuffers, one per piece.
enum class Form { binary, tables, text };

struct Reader {
  std::string_view name;
  Form form;
  // Whether the bytes were accepted. It checks all that the product promises of the outcome.
  bool (*read)(std::string_view bytes);
  std::vector<std::string> seeds;  // each must be accepted, so that none goes stale unseen
};

// Each target defines this. An input's first byte picks the reader of the rest.
std::vector<Reader> readers();

// By its path from the top of the repository, where the fuzzers run.
std::string fixture(std::string_view path);

// A refusal says where and why, on one line that is safe to print.
void check_refusal(const Error& error);

template <class T>
bool accepted(const Result<T>& result) {
  if (!result) check_refusal(result.error());
  return result.has_value();
}

// An input holds several messages or records with a mark between them. Lengths would not survive
// the fuzzer's insertions.
std::string joined(const std::vector<std::string>& pieces);
std::vector<std::string_view> pieces_of(std::string_view bytes);

// Aligned, and in a block of its own, so that AddressSanitizer sees a step past either end.
inline std::vector<std::uint8_t> copy_of(std::string_view bytes) {
  return {bytes.begin(), bytes.end()};
}

template <class Bytes>
std::string as_string(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Takes a value from the front of the bytes. Past their end, all is zeros.
template <class Value>
Value take(std::string_view& bytes) {
  Value value{};
  const std::size_t size = bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(size);
  return value;
}

// Takes a number that is mostly small, and sometimes anything, but never above `most`.
std::uint32_t choose(std::string_view& choices, std::uint32_t most = UINT32_MAX);

// A seed for a reader that takes its bytes as choices.
std::string noise(std::uint64_t seed, std::size_t pieces, std::size_t bytes_each);

}  // namespace redoubt::fuzz
