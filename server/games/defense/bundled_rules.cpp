#include "server/games/defense/bundled_rules.hpp"

#include <utility>

#include "server/content/content.hpp"
#include "server/content/script_file.hpp"
#include "server/games/defense/script/script.hpp"

namespace redoubt::defense {

// Defined by redoubt_embed() in CMakeLists.txt.
EmbeddedFiles rules_files();
EmbeddedFiles script_files();

namespace {

Result<Rules> load_without_script(std::string_view name_or_path, std::vector<RulesText>& texts) {
  const Result<RulesText> read = content::read_rules(rules_files(), name_or_path);
  if (!read) return fail(read.error());
  texts.push_back(*read);
  const auto find_lender = [&](std::string_view name) -> std::optional<Rules> {
    if (content::is_path(name)) return std::nullopt;
    Result<Rules> rules = load_without_script(name, texts);
    return rules ? std::optional(std::move(*rules)) : std::nullopt;
  };
  const std::string_view source = content::is_path(name_or_path) ? name_or_path : read->name;
  return parse_rules(read->text, read->name, source, find_lender);
}

}  // namespace

std::vector<std::string> bundled_rules() { return content::names_of(rules_files()); }

std::string_view script_annotations() {
  return find_embedded(script_files(), "redoubt.d.lua").value();
}

Result<Rules> load_rules(std::string_view name_or_path) {
  std::vector<RulesText> texts;
  return load_rules(name_or_path, texts);
}

Result<Rules> load_rules(std::string_view name_or_path, std::vector<RulesText>& texts) {
  Result<Rules> rules = load_without_script(name_or_path, texts);
  if (!rules || !rules->script) return rules;
  const Result<content::ScriptFile> file =
      content::read_script(script_files(), name_or_path, rules->script->name);
  if (!file) return fail(file.error());
  if (const auto loaded = load_script({file->source, file->text}, *rules, /*seed=*/1); !loaded)
    return fail(loaded.error());
  rules->script->text = file->text;
  texts.push_back(*rules->script);
  return rules;
}

}  // namespace redoubt::defense
