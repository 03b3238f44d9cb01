#include "server/match/match_bans.hpp"

#include <algorithm>
#include <utility>

#include "server/match/names.hpp"

namespace redoubt::match {

std::vector<std::string> marks_of(const store::Identity& identity) {
  std::vector<std::string> marks;
  if (!identity.token_digest.empty()) marks.push_back("token " + identity.token_digest);
  if (!identity.key_digest.empty()) marks.push_back("key " + identity.key_digest);
  if (!identity.account.empty()) marks.push_back("account " + identity.account);
  if (!identity.network.empty()) marks.push_back("network " + identity.network);
  return marks;
}

std::string mark_of_name(const std::string& name) { return "name " + name_key(name); }

bool has_any_mark(const store::Bar& bar, const std::vector<std::string>& marks) {
  return std::ranges::find_first_of(bar.marks, marks) != bar.marks.end();
}

const store::Bar* find_bar(const std::vector<store::Bar>& bars,
                           const std::vector<std::string>& marks) {
  const auto found = std::find_if(bars.rbegin(), bars.rend(),
                                  [&](const store::Bar& bar) { return has_any_mark(bar, marks); });
  return found == bars.rend() ? nullptr : &*found;
}

void add_bar(std::vector<store::Bar>& bars, store::Bar bar) {
  bars.push_back(std::move(bar));
  if (bars.size() > kMaxBars) bars.erase(bars.begin());
}

}  // namespace redoubt::match
