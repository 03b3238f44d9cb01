#include "server/admin/tar_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace redoubt::admin {
namespace {

constexpr std::size_t kBlockBytes = 512;

// The fields of a ustar header.
struct Field {
  std::size_t at;
  std::size_t bytes;
};
constexpr Field kName{0, 100};
constexpr Field kMode{100, 8};
constexpr Field kUser{108, 8};
constexpr Field kGroup{116, 8};
constexpr Field kSize{124, 12};
constexpr Field kTime{136, 12};
constexpr Field kChecksum{148, 8};
constexpr Field kType{156, 1};
constexpr Field kMagic{257, 6};
constexpr Field kVersion{263, 2};

enum class Type : char { file = '0', folder = '5', extended_header = 'x' };

struct Entry {
  std::string name;
  Type type = Type::file;
  std::uint64_t bytes = 0;
  std::uint64_t modified_unix_s = 0;
  TarWriter::Owner owner;
};

std::string padding_after(std::uint64_t bytes) {
  std::string zeros((kBlockBytes - (bytes % kBlockBytes)) % kBlockBytes, '\0');
  return zeros;
}

// A number is octal digits and a zero byte.
bool fits(Field field, std::uint64_t number) { return number >> (3 * (field.bytes - 1)) == 0; }

std::string ustar_header(const Entry& entry) {
  std::string block(kBlockBytes, '\0');
  const auto put = [&](Field field, std::string_view text) {
    text.copy(&block[field.at], field.bytes);
  };
  const auto put_number = [&](Field field, std::uint64_t number) {
    put(field, fmt::format("{:0{}o}", fits(field, number) ? number : 0, field.bytes - 1));
  };
  put(kName, entry.name);
  put_number(kMode, entry.type == Type::folder ? 0700 : 0600);
  put_number(kUser, entry.owner.user);
  put_number(kGroup, entry.owner.group);
  put_number(kSize, entry.bytes);
  put_number(kTime, entry.modified_unix_s);
  block[kType.at] = static_cast<char>(entry.type);
  put(kMagic, "ustar");
  put(kVersion, "00");

  put(kChecksum, std::string(kChecksum.bytes, ' '));  // it counts as spaces in its own sum
  unsigned sum = 0;
  for (const char byte : block) sum += static_cast<unsigned char>(byte);
  put(kChecksum, fmt::format("{:06o}{}", sum, '\0'));
  return block;
}

// "LENGTH KEY=VALUE\n", where the length counts its own digits too.
std::string pax_record(std::string_view key, const std::string& value) {
  const std::string rest = fmt::format(" {}={}\n", key, value);
  std::size_t length = rest.size();
  while (length != rest.size() + std::to_string(length).size()) ++length;
  return std::to_string(length) + rest;
}

// What a ustar header has no room for goes in an extended header before it.
std::string header_of(const Entry& entry) {
  std::string records;
  const auto add_if_large = [&](std::string_view key, Field field, std::uint64_t number) {
    if (!fits(field, number)) records += pax_record(key, std::to_string(number));
  };
  const bool is_ascii =
      std::ranges::all_of(entry.name, [](unsigned char byte) { return byte < 0x80; });
  if (!is_ascii || entry.name.size() > kName.bytes) records += pax_record("path", entry.name);
  add_if_large("size", kSize, entry.bytes);
  add_if_large("uid", kUser, entry.owner.user);
  add_if_large("gid", kGroup, entry.owner.group);
  if (records.empty()) return ustar_header(entry);
  return ustar_header({"PaxHeader", Type::extended_header, records.size()}) + records +
         padding_after(records.size()) + ustar_header(entry);
}

}  // namespace

Result<> TarWriter::add(const std::string& name, platform::InputFile& file) {
  const std::uint64_t size = file.attributes().bytes;
  const auto time =
      static_cast<std::uint64_t>(std::max<std::int64_t>(file.attributes().modified_unix_s, 0));
  std::string headers;
  for (std::size_t slash = name.find('/'); slash != std::string::npos;
       slash = name.find('/', slash + 1)) {
    const auto [folder, is_new] = folders_.insert(name.substr(0, slash + 1));
    if (is_new) headers += header_of({*folder, Type::folder, 0, time, owner_});
  }
  headers += header_of({name, Type::file, size, time, owner_});
  if (Result<> written = write(headers); !written) return written;

  for (std::uint64_t left = size; left > 0;) {
    const std::span piece = std::span(buffer_).first(std::min<std::uint64_t>(left, buffer_.size()));
    const Result<std::size_t> count = file.read(piece);
    if (!count) return fail(count.error());
    if (*count == 0)
      return fail(file.path().string(), "the file shrank while it was being copied", "try again");
    if (Result<> written = write(piece.first(*count)); !written) return written;
    left -= *count;
  }
  ++files_;
  return write(padding_after(size));
}

Result<> TarWriter::finish() {
  return write(std::string(2 * kBlockBytes, '\0')).and_then([&] { return archive_.sync(); });
}

Result<> TarWriter::write(std::span<const std::uint8_t> bytes) {
  bytes_ += bytes.size();
  return archive_.append(bytes);
}

Result<> TarWriter::write(const std::string& bytes) {
  return write(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

}  // namespace redoubt::admin
