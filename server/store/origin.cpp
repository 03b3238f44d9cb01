#include "server/store/origin.hpp"

#include <utility>

#include "protocol/storage_generated.h"
#include "shared/core/encoding.hpp"
#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

constexpr std::size_t kMaxRulesTexts = 8;

}  // namespace

Bytes pack_origin(const Origin& origin) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<stored::RulesText>> rules;
  for (const auto& [name, text] : origin.rules) {
    const auto stored_name = builder.CreateString(name);
    rules.push_back(stored::CreateRulesText(builder, stored_name, builder.CreateString(text)));
  }
  const ByteView bytes =
      finish(builder,
             stored::CreateOriginDirect(builder, origin.match_id.c_str(), origin.opened_unix_s,
                                        origin.map.c_str(), origin.map_digest, &rules, origin.seed,
                                        origin.enemies ? std::int64_t{*origin.enemies} : -1,
                                        static_cast<wire::Difficulty>(origin.difficulty),
                                        origin.is_private, origin.game.c_str()));
  return {bytes.begin(), bytes.end()};
}

Result<Origin> unpack_origin(ByteView bytes, const std::string& place) {
  const auto damaged = [&] { return fail(place, "the description of the match is damaged"); };
  const auto* stored = verified<stored::Origin>(bytes);
  if (stored == nullptr || stored->rules() == nullptr || stored->rules()->size() == 0 ||
      stored->rules()->size() > kMaxRulesTexts || stored->enemies() > game::kMaxEnemies ||
      stored->difficulty() > wire::Difficulty::MAX) {
    return damaged();
  }
  Origin origin{.match_id = flatbuffers::GetString(stored->match_id()),
                .opened_unix_s = stored->opened_unix_s(),
                .map = printable(flatbuffers::GetStringView(stored->map())),
                .map_digest = stored->map_digest(),
                .seed = stored->seed(),
                .difficulty = static_cast<game::Difficulty>(stored->difficulty()),
                .is_private = stored->is_private()};
  if (!is_match_id(origin.match_id)) return damaged();
  if (stored->game() != nullptr) origin.game = printable(stored->game()->string_view());
  if (stored->enemies() >= 0) origin.enemies = static_cast<std::uint32_t>(stored->enemies());
  for_each_in(stored->rules(), [&](const stored::RulesText* rules) {
    // Version 0.1.0 accepted and stored rules with invalid characters, which it skipped.
    origin.rules.push_back(
        {printable(flatbuffers::GetStringView(rules->name())),
         decode_text(flatbuffers::GetStringView(rules->toml()), OnInvalid::skip).text});
  });
  return origin;
}

}  // namespace redoubt::store
