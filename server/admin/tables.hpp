// The answers of a server's administration, as `redoubt admin` prints them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace redoubt::admin {

// What users wrote is escaped, so it cannot move a terminal's cursor, hide, or forge a row.
[[nodiscard]] std::string describe_answer(std::string_view command,
                                          const nlohmann::ordered_json& answer);

}  // namespace redoubt::admin
