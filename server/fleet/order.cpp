#include "server/fleet/order.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "server/store/origin.hpp"
#include "shared/core/text.hpp"

namespace redoubt::fleet {
namespace {

using Json = nlohmann::json;

// An error has no place.
Result<> read_field(const std::string& key, const Json& value, host::MatchRequest& request) {
  if (key == "game") {
    if (!value.is_string()) return fail("", "game must be a name");
    request.game = value.get<std::string>();
  } else if (key == "map" || key == "rules") {
    if (!value.is_string()) return fail("", key + " must be a name");
    (key == "map" ? request.map : request.rules) = value.get<std::string>();
  } else if (key == "difficulty") {
    using enum game::Difficulty;
    static const std::map<std::string, game::Difficulty> kLevels{
        {"easy", easy}, {"normal", normal}, {"hard", hard}};
    const auto level = kLevels.find(value.is_string() ? value.get<std::string>() : "");
    if (level == kLevels.end()) return fail("", "difficulty must be easy, normal or hard");
    request.difficulty = level->second;
  } else if (key == "private") {
    if (!value.is_boolean()) return fail("", "private must be true or false");
    request.is_private = value.get<bool>();
  } else if (key == "seed") {
    if (!value.is_number_unsigned()) return fail("", "seed must be a whole number, 0 or more");
    request.seed = value.get<std::uint64_t>();
  } else if (key != "id") {
    return fail("", "unknown field " + quote(key),
                "use id, game, map, rules, difficulty, private or seed");
  }
  return {};
}

}  // namespace

bool is_slot(std::string_view name) {
  const std::optional<std::int64_t> number = parse_integer(name);
  return number && *number >= 0 && *number < kOrderSlots && std::to_string(*number) == name;
}

Result<host::MatchRequest> parse_order(std::string_view text) {
  if (text.size() > kMaxOrderBytes) {
    return fail("", fmt::format("it has {} bytes, and may have {}", text.size(), kMaxOrderBytes));
  }
  const Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) return fail("", "it is not a JSON object");

  host::MatchRequest request{.is_private = true};
  if (json.contains("id") && json["id"].is_string()) request.id = json["id"].get<std::string>();
  if (request.id.size() < kMinIdLetters || !store::is_match_id(request.id)) {
    return fail("", fmt::format("id must be {} to 32 small letters and digits", kMinIdLetters));
  }
  for (const auto& [key, value] : json.items()) {
    if (value.is_null()) continue;
    if (const Result<> read = read_field(key, value, request); !read) {
      return fail(request.id, read.error().cause, read.error().remedy);
    }
  }
  return request;
}

}  // namespace redoubt::fleet
