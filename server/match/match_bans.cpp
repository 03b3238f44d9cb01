#include "server/match/match_bans.hpp"

#include <algorithm>
#include <utility>

#include "server/match/names.hpp"

namespace redoubt::match {

std::vector<std::string> identifiers_of(const store::Identity& identity) {
  std::vector<std::string> identifiers;
  if (!identity.token_digest.empty()) identifiers.push_back("token " + identity.token_digest);
  if (!identity.key_digest.empty()) identifiers.push_back("key " + identity.key_digest);
  if (!identity.account.empty()) identifiers.push_back("account " + identity.account);
  if (!identity.network.empty()) identifiers.push_back("network " + identity.network);
  return identifiers;
}

std::string name_identifier(const std::string& name) { return "name " + name_key(name); }

bool has_any_identifier(const store::MatchBan& ban, const std::vector<std::string>& identifiers) {
  return std::ranges::find_first_of(ban.identifiers, identifiers) != ban.identifiers.end();
}

const store::MatchBan* find_ban(const std::vector<store::MatchBan>& bans,
                                const std::vector<std::string>& identifiers) {
  const auto found = std::find_if(bans.rbegin(), bans.rend(), [&](const store::MatchBan& ban) {
    return has_any_identifier(ban, identifiers);
  });
  return found == bans.rend() ? nullptr : &*found;
}

void add_ban(std::vector<store::MatchBan>& bans, store::MatchBan ban) {
  bans.push_back(std::move(ban));
  if (bans.size() > kMaxBans) bans.erase(bans.begin());
}

}  // namespace redoubt::match
