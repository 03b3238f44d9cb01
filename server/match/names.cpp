#include "server/match/names.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <boost/locale/encoding_utf.hpp>
#include <cstdlib>
#include <memory>
#include <vector>

#include "protocol/limits.hpp"
#include "shared/core/check.hpp"
#include "shared/core/text.hpp"

namespace redoubt::match {
namespace {

using boost::locale::conv::utf_to_utf;

const utf8proc_property_t& properties_of(char32_t code) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(code));
}

bool is_blank(char32_t code) {
  constexpr char32_t kBlankBraille = 0x2800;
  const int category = properties_of(code).category;
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || code == kBlankBraille;
}

// The two joiners, the variation selectors, and the tags that spell some flags.
bool is_joiner_or_selector(char32_t code) {
  return code == 0x200C || code == 0x200D || (code >= 0xFE00 && code <= 0xFE0F) ||
         (code >= 0xE0020 && code <= 0xE01EF);
}

bool is_invisible(char32_t code) {
  const utf8proc_property_t& properties = properties_of(code);
  return properties.ignorable != 0 || properties.category == UTF8PROC_CATEGORY_CF;
}

std::string visible_part(std::string_view name, bool keeps_joiners) {
  std::u32string kept;
  for (const char32_t code : utf_to_utf<char32_t>(std::string(name))) {
    const bool is_in_a_word = !kept.empty() && kept.back() != U' ';
    if (is_blank(code)) {
      if (is_in_a_word) kept += U' ';
    } else if (!is_invisible(code) ||
               (keeps_joiners && is_in_a_word && is_joiner_or_selector(code))) {
      kept += code;
    }
  }
  return std::string(trim(utf_to_utf<char>(kept)));
}

}  // namespace

std::string clean_name(std::string_view name) { return visible_part(name, /*keeps_joiners=*/true); }

std::string name_key(std::string_view name) {
  const std::string visible = visible_part(name, /*keeps_joiners=*/false);
  std::vector<utf8proc_uint8_t> bytes(visible.begin(), visible.end());
  bytes.push_back(0);
  const std::unique_ptr<void, decltype(&std::free)> key(utf8proc_NFKC_Casefold(bytes.data()),
                                                        &std::free);
  REDOUBT_CHECK(key != nullptr);
  return static_cast<const char*>(key.get());
}

std::string unique_name(std::string_view name,
                        const std::function<bool(const std::string& key)>& is_taken) {
  const std::u32string characters = utf_to_utf<char32_t>(std::string(name));
  std::string candidate(name);
  for (int number = 2; is_taken(name_key(candidate)); ++number) {
    const std::string suffix = fmt::format(" {}", number);
    const std::string stem =
        utf_to_utf<char>(characters.substr(0, wire::kMaxNameCharacters - suffix.size()));
    candidate = std::string(trim(stem)) + suffix;
  }
  return candidate;
}

}  // namespace redoubt::match
