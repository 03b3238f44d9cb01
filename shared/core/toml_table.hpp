// The strict reader of every TOML file: each value has a type and a range, and every key is known.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt {

inline constexpr std::size_t kMaxTomlBytes = std::size_t{1} << 20U;

// Both ends are allowed.
struct Range {
  double min = 0;
  double max = 0;
};

// A handle on one table of a document. A getter never fails: it notes the document's first problem
// and returns a harmless value, so a reader is a plain list of keys that ends in finish().
//
//   rules.duration_s = file.number("duration_s", {1, 3600});         // required
//   rules.refund_share = file.number("refund_share", {0, 1}, 0.75);  // optional
//   if (auto read = file.finish(); !read) return fail(read.error());
class TomlTable {
 public:
  // The top table of a document. The source names it in errors.
  [[nodiscard]] static Result<TomlTable> parse(std::string_view bytes, std::string_view source);

  // Requires `version`, from 1 to the newest that the caller reads. Call it first.
  int version(int newest);

  bool has(std::string_view key);

  // Without a fallback, the key is required.
  float number(std::string_view key, Range range, std::optional<float> fallback = {});
  bool flag(std::string_view key, std::optional<bool> fallback = {});
  std::string text(std::string_view key, std::optional<std::string_view> fallback = {});
  // The position of the value among the names, which it matches in any letter case.
  std::size_t choice(std::string_view key, const std::vector<std::string>& names,
                     std::optional<std::size_t> fallback = {});

  // The range must fit the type, and lie within 2^53 of zero.
  template <std::integral Integer = int>
  Integer integer(std::string_view key, Range range, std::optional<std::int64_t> fallback = {}) {
    return static_cast<Integer>(wide_integer(key, range, fallback));
  }

  // A required list of numbers. The result's length is always within the bounds.
  std::vector<double> numbers(std::string_view key, Range range, std::size_t min_count,
                              std::size_t max_count);
  // These three read an absent key as empty.
  std::vector<std::string> texts(std::string_view key);
  TomlTable table(std::string_view key);
  std::vector<TomlTable> tables(std::string_view key, std::size_t max_count);

  // "ford.toml:12": the key's line, or the table's if the key is absent.
  [[nodiscard]] std::string place(std::string_view key = {}) const;
  // Notes a problem that only the caller can see.
  void reject(std::string_view key, std::string cause, std::string remedy = {});
  // The same, for something missing. If this table has an unknown key, that is reported instead.
  void lack(std::string_view key, std::string cause, std::string remedy = {});

  // The first problem anywhere in the document. A key that no getter asked for is one.
  [[nodiscard]] Result<> finish() const;

 private:
  struct Document;

  TomlTable(std::shared_ptr<Document> document, std::size_t index);
  std::int64_t wide_integer(std::string_view key, Range range,
                            std::optional<std::int64_t> fallback);

  std::shared_ptr<Document> document_;
  std::size_t index_;  // among the document's opened tables
};

}  // namespace redoubt
