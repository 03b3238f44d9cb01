// A stored form for plain data that survives changes to its structs. The bytes begin with their own
// layout, so fields may be added at the end of any struct: state that was saved without them loads
// with their default values. Fields are matched by position, so never remove, reorder or retype
// one.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/archive.hpp"
#include "shared/core/result.hpp"

namespace redoubt::engine {

// As text, a struct is {a b}, a vector is [a], and a scalar is its kind and size in bytes: "u4".
struct Layout {
  std::string tag;  // "{", "[", or a scalar's text
  std::vector<Layout> parts;

  [[nodiscard]] std::string text() const;
  // Parses an earlier layout. Fails unless this layout equals it with fields appended.
  [[nodiscard]] Result<Layout> parse_earlier(std::string_view text) const;
};

template <class T>
[[nodiscard]] Layout layout_of() {
  if constexpr (std::is_enum_v<T>) {
    return layout_of<std::underlying_type_t<T>>();
  } else if constexpr (Scalar<T>) {
    const bool is_signed = std::is_signed_v<T> && !std::is_same_v<T, char>;
    const char integer = is_signed ? 'i' : 'u';
    return {(std::is_integral_v<T> ? integer : 'f') + std::to_string(sizeof(T))};
  } else if constexpr (Sequence<T>) {
    return {"[", {layout_of<typename T::value_type>()}};
  } else {
    Layout layout{"{"};
    boost::pfr::for_each_field(
        T{}, [&]<class Field>(const Field&) { layout.parts.push_back(layout_of<Field>()); });
    return layout;
  }
}

template <class T>
concept ScalarSequence = Sequence<T> && Scalar<typename T::value_type>;

// Reads those fields of the value that the stored layout has.
template <class T>
void read_fields(Reader& reader, T& value, const Layout& stored) {
  if constexpr (Scalar<T> || ScalarSequence<T>) {
    visit_fields(reader, value);
  } else if constexpr (!Sequence<T>) {
    boost::pfr::for_each_field(value, [&](auto& field, std::size_t i) {
      if (i < stored.parts.size()) read_fields(reader, field, stored.parts[i]);
    });
  } else {
    reader.size(value);
    for (auto& element : value) read_fields(reader, element, stored.parts.front());
  }
}

// Appends it to `bytes`.
template <class T>
void save_state(const T& state, std::vector<std::uint8_t>& bytes) {
  static const std::string kLayout = layout_of<T>().text();
  SizeCounter counter;
  visit_fields(counter, kLayout);
  visit_fields(counter, state);
  bytes.reserve(std::bit_ceil(bytes.size() + counter.bytes));  // so a state that grows still fits

  Writer writer;
  writer.bytes().swap(bytes);
  visit_fields(writer, kLayout);
  visit_fields(writer, state);
  writer.bytes().swap(bytes);
}

template <class T>
[[nodiscard]] std::vector<std::uint8_t> save_state(const T& state) {
  std::vector<std::uint8_t> bytes;
  save_state(state, bytes);
  return bytes;
}

// For fields that were written without their layout.
template <class T>
[[nodiscard]] Result<T> load_state(Reader fields, std::string_view layout) {
  return layout_of<T>().parse_earlier(layout).and_then([&](const Layout& stored) -> Result<T> {
    T state{};
    read_fields(fields, state, stored);
    if (!fields.read_exactly_all()) return fail("", "its length does not match its contents");
    return state;
  });
}

// An error has no place.
template <class T>
[[nodiscard]] Result<T> load_state(std::span<const std::uint8_t> bytes) {
  Reader reader(bytes);
  std::string layout;
  visit_fields(reader, layout);
  return load_state<T>(reader, layout);
}

template <class T>
[[nodiscard]] std::uint64_t hash_state(const T& state) {
  Hasher hasher;
  visit_fields(hasher, state);
  return hasher.fold();
}

}  // namespace redoubt::engine
