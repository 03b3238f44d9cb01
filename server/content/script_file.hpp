// Finds the script that a rules file names.
#pragma once

#include <string>
#include <string_view>

#include "shared/core/embedded.hpp"
#include "shared/core/result.hpp"

namespace redoubt::content {

struct ScriptFile {
  std::string source;  // its path, or the name of a bundled one, for errors
  std::string text;    // as clean_text() gives it
};

// A .lua file's path from the rules' folder, with forward slashes, that stays inside that folder.
[[nodiscard]] bool is_script_name(std::string_view name);

// Bundled rules have bundled scripts.
[[nodiscard]] Result<ScriptFile> read_script(EmbeddedFiles bundled,
                                             std::string_view rules_name_or_path,
                                             const std::string& name);

}  // namespace redoubt::content
