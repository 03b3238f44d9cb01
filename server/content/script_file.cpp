#include "server/content/script_file.hpp"

#include <algorithm>
#include <filesystem>

#include "server/content/content.hpp"
#include "shared/core/encoding.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::content {
namespace {

// The runtime has a lower limit, which is for UTF-8.
constexpr std::size_t kMaxScriptFileBytes = kMebibyte;

Result<ScriptFile> decode_script(std::string source, std::string_view bytes) {
  if (bytes.starts_with("\x1bLua"))
    return fail(source, "this is compiled Lua", "give its source text");
  const DecodedText decoded = decode_text(bytes, OnInvalid::stop);
  std::string text = clean_text(decoded.text);
  const auto nul = std::ranges::find(text, '\0');
  if (decoded.is_complete && nul == text.end())
    return ScriptFile{std::move(source), std::move(text)};
  return fail(place_of(source, static_cast<int>(std::count(text.begin(), nul, '\n')) + 1),
              "this line has a character that is damaged, or in an encoding other than Unicode",
              "save the file as UTF-8");
}

}  // namespace

bool is_script_name(std::string_view name) {
  return name.ends_with(".lua") && !name.starts_with('/') &&
         name.find_first_of("\\:") == std::string_view::npos &&
         ("/" + std::string(name)).find("/../") == std::string::npos;
}

Result<ScriptFile> read_script(EmbeddedFiles bundled, std::string_view rules_name_or_path,
                               const std::string& name) {
  if (!is_path(rules_name_or_path))
    return decode_script(name, find_embedded(bundled, name).value());
  const std::filesystem::path path = std::filesystem::path(rules_name_or_path).parent_path() / name;
  return read_file(path, kMaxScriptFileBytes).and_then([&](const std::string& bytes) {
    return decode_script(path.string(), bytes);
  });
}

}  // namespace redoubt::content
