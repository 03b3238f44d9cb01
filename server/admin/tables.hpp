// Formats admin API responses for `redoubt admin`.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace redoubt::admin {

// User text is escaped, so it cannot move the terminal's cursor, hide text or forge a row.
[[nodiscard]] std::string describe_answer(std::string_view command,
                                          const nlohmann::ordered_json& answer);

}  // namespace redoubt::admin
