#include "loadtest/bots/defense/builder.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::loadtest::defense {
namespace {

constexpr std::size_t kMaxTowers = 8;
constexpr std::uint32_t kMovesPerChat = 20;
constexpr std::uint32_t kMovesPerUpgrade = 4;
constexpr std::size_t kMaxForSale = 2;
constexpr std::int64_t kCheapBuildsInReserve = 30;
constexpr std::uint32_t kPreviewsPerLine = 5;
constexpr std::uint32_t kLongestLine = 12;

}  // namespace

// The best sites come first, so each builder starts at its own place near the front.
Builder::Builder(const wire::RulesInfo& rules, std::span<const BuildSite> sites, Random random,
                 float build_share)
    : random_(random),
      pointer_(random.next()),
      sites_(sites),
      build_share_(build_share),
      next_site_(random_.below(static_cast<std::uint32_t>(sites.size() / 4) + 1)),
      moves_until_chat_(2 + random_.below(kMovesPerChat)) {
  const auto& kinds = *rules.structures();
  for (std::uint32_t kind = 0; kind < kinds.size(); ++kind) {
    if (kinds[kind]->level() > 0) continue;
    if (kinds[kind]->cost() < kinds[cheapest_]->cost()) cheapest_ = static_cast<KindId>(kind);
    buildable_.push_back(static_cast<KindId>(kind));
  }
}

client::Bytes Builder::next_command(const client::World& world, std::uint32_t sequence) {
  Move& move = unanswered_[sequence] = next_move(world, sequence);
  return std::move(move.message);
}

Builder::Move Builder::next_move(const client::World& world, std::uint32_t sequence) {
  using enum Move::Kind;
  if (--moves_until_chat_ == 0) {
    moves_until_chat_ = kMovesPerChat;
    return {chat, client::chat_message(sequence, "Hold the line by the base!")};
  }
  builds_due_ += build_share_;
  if (builds_due_ < 1 && !towers_.empty() && !refused_) {
    const EntityId id = towers_[random_.below(static_cast<std::uint32_t>(towers_.size()))];
    return {set_priority,
            client::priority_message(sequence, id, static_cast<wire::Priority>(random_.below(4)))};
  }
  builds_due_ = std::max(builds_due_ - 1, 0.0F);
  // After a refusal comes a move that is sure to be accepted, if there is one.
  if (for_sale_.size() >= (refused_ ? 1 : kMaxForSale)) {
    const EntityId structure = for_sale_.front();
    for_sale_.pop_front();
    return {sale, client::sell_message(sequence, structure)};
  }
  if (const auto structure = refused_ ? std::nullopt : affordable_upgrade(world))
    return {upgrade, client::upgrade_message(sequence, *structure)};
  const std::optional<KindId> kind = refused_ ? std::nullopt : affordable_tower(world);
  const BuildSite site = next_site(world, kind.has_value());
  return {kind ? tower : cheap_build,
          client::build_message(sequence, kind.value_or(cheapest_), site.cell, site.y), site};
}

void Builder::on_answer(const wire::Answer& answer, GameCounts& counts) {
  const auto pending = unanswered_.extract(answer.sequence());
  if (!pending) return;
  const Move& move = pending.mapped();
  refused_ = answer.refusal() != wire::Refusal::Accepted;
  if (refused_ || move.kind == Move::Kind::chat || move.kind == Move::Kind::set_priority) return;
  ++counts[(move.kind == Move::Kind::upgrade ? kUpgradesAccepted : kBuildsAccepted).key];
  if (move.kind == Move::Kind::tower) towers_.push_back(answer.structure());
  if (move.kind == Move::Kind::cheap_build) {
    for_sale_.push_back(answer.structure());
    last_accepted_site_ = move.site;
  }
}

std::optional<client::Bytes> Builder::next_preview(const client::World& /*world*/,
                                                   std::uint32_t sequence) {
  if (sites_.empty() || buildable_.empty()) return std::nullopt;
  const BuildSite& site =
      sites_[pointer_.below(static_cast<std::uint32_t>((sites_.size() + 1) / 2))];
  if (pointer_.below(kPreviewsPerLine) != 0) {
    const KindId kind = buildable_[pointer_.below(static_cast<std::uint32_t>(buildable_.size()))];
    return client::preview_message(sequence, kind, site.cell, site.y);
  }
  std::vector<Cell> line(2 + pointer_.below(kLongestLine - 1), site.cell);
  const bool runs_along_x = pointer_.below(2) == 0;
  for (int i = 0; i < std::ssize(line); ++i) (runs_along_x ? line[i].x : line[i].z) += i;
  return client::line_preview_message(sequence, cheapest_, line, site.y);
}

bool Builder::can_spare(const client::World& world, KindId kind) const {
  const auto& kinds = *world.welcome()->rules()->structures();
  const std::vector<wire::Score>& scores = world.status().scores;
  const PlayerId seat = world.welcome()->player();
  if (seat >= scores.size() || std::max(kind, cheapest_) >= kinds.size()) return false;
  return kinds[kind]->cost() + (kCheapBuildsInReserve * kinds[cheapest_]->cost()) <=
         scores[seat].credits();
}

std::optional<KindId> Builder::affordable_tower(const client::World& world) {
  if (towers_.size() >= kMaxTowers || buildable_.empty()) return std::nullopt;
  const KindId kind = buildable_[random_.below(static_cast<std::uint32_t>(buildable_.size()))];
  const auto& kinds = *world.welcome()->rules()->structures();
  if (!can_spare(world, kind) || kinds[kind]->weapon() == wire::Weapon::Unarmed)
    return std::nullopt;
  return kind;
}

std::optional<EntityId> Builder::affordable_upgrade(const client::World& world) {
  if (towers_.empty() || random_.below(kMovesPerUpgrade) != 0) return std::nullopt;
  const EntityId id = towers_[random_.below(static_cast<std::uint32_t>(towers_.size()))];
  const auto tower = world.structures().find(id);
  const auto& kinds = *world.welcome()->rules()->structures();
  if (tower == world.structures().end() || tower->second.kind() >= kinds.size())
    return std::nullopt;
  return can_spare(world, kinds[tower->second.kind()]->upgrade()) ? std::optional(id)
                                                                  : std::nullopt;
}

BuildSite Builder::next_site(const client::World& world, bool for_tower) {
  const auto is_free = [&](const BuildSite& site) {
    return std::ranges::none_of(world.structures(), [&](const auto& entry) {
      return Cell{entry.second.cell_x(), entry.second.cell_z()} == site.cell;
    });
  };
  if (!for_tower && last_accepted_site_ && is_free(*last_accepted_site_))
    return *std::exchange(last_accepted_site_, std::nullopt);
  for (std::size_t tried = 0; tried < sites_.size(); ++tried) {
    const BuildSite& site = sites_[next_site_++ % sites_.size()];
    if (is_free(site)) return site;
  }
  // No known site is free, so any cell is as good a guess as another.
  const wire::MapInfo& map = *world.welcome()->map();
  return {cell_at({random_.between(0, map.size_x_m()), random_.between(0, map.size_z_m())})};
}

}  // namespace redoubt::loadtest::defense
