#include "server/physics/groups.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::physics {

void Groups::start(std::size_t bodies) {
  nodes_.resize(bodies);
  for (BodyIndex body = 0; body < bodies; ++body) nodes_[body] = {body};
  links_.clear();
}

BodyIndex Groups::find_leader(BodyIndex body) {
  while (!is_leader(body)) {
    nodes_[body].leader = nodes_[nodes_[body].leader].leader;
    body = nodes_[body].leader;
  }
  return body;
}

void Groups::join(Pair pair) {
  const BodyIndex first = find_leader(pair.first);
  const BodyIndex second = find_leader(pair.second);
  nodes_[std::max(first, second)].leader = std::min(first, second);
  links_.push_back({pair});
}

// Each list is built from its end, so it comes out in ascending order.
void Groups::finish() {
  for (auto body = static_cast<BodyIndex>(nodes_.size()); body-- > 0;) {
    if (is_leader(body)) continue;
    nodes_[body].next_member = std::exchange(nodes_[find_leader(body)].next_member, body);
  }
  for (auto link = static_cast<std::uint32_t>(links_.size()); link-- > 0;) {
    Node& leader = nodes_[find_leader(links_[link].pair.first)];
    links_[link].next = std::exchange(leader.first_link, link);
  }
}

}  // namespace redoubt::physics
