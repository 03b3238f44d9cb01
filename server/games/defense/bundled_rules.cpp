#include "server/games/defense/bundled_rules.hpp"

#include <utility>

#include "server/content/content.hpp"

namespace redoubt::defense {

// Defined by redoubt_embed() in CMakeLists.txt.
EmbeddedFiles rules_files();

std::vector<std::string> bundled_rules() { return content::names_of(rules_files()); }

Result<Rules> load_rules(std::string_view name_or_path) {
  std::vector<RulesText> texts;
  return load_rules(name_or_path, texts);
}

Result<Rules> load_rules(std::string_view name_or_path, std::vector<RulesText>& texts) {
  const Result<RulesText> read = content::read_rules(rules_files(), name_or_path);
  if (!read) return fail(read.error());
  texts.push_back(*read);
  const auto find_lender = [&](std::string_view name) -> std::optional<Rules> {
    if (content::is_path(name)) return std::nullopt;
    Result<Rules> rules = load_rules(name, texts);
    return rules ? std::optional(std::move(*rules)) : std::nullopt;
  };
  const std::string_view source = content::is_path(name_or_path) ? name_or_path : read->name;
  return parse_rules(read->text, read->name, source, find_lender);
}

}  // namespace redoubt::defense
