// A replay as the routes and `redoubt replay` describe it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "server/replay/reader.hpp"

namespace redoubt::replay {

[[nodiscard]] nlohmann::ordered_json replay_json(const store::Origin& origin,
                                                 const Summary& summary, bool recording);
// Also includes the ticks and reels.
[[nodiscard]] nlohmann::ordered_json replay_json(const store::Origin& origin,
                                                 const ReplayIndex& index, bool recording);
// One line. Names from a file need not be UTF-8.
[[nodiscard]] std::string replay_json_text(const nlohmann::ordered_json& json);

}  // namespace redoubt::replay
