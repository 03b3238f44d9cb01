// Reports a script's error from a match that bots played.
#pragma once

#include <filesystem>
#include <string>

#include "shared/core/result.hpp"

namespace redoubt::app {

// In a match the error names the script from the rules' folder, which is put in front of it here.
[[nodiscard]] inline tl::unexpected<Error> fail_for_script(const std::string& rules_name_or_path,
                                                           const std::string& error) {
  const std::filesystem::path folder = std::filesystem::path(rules_name_or_path).parent_path();
  return fail({}, (folder / "").string() + error);
}

}  // namespace redoubt::app
