// Joins the bodies that could touch this tick into groups. A group is never split between worlds.
#pragma once

#include <cstdint>
#include <vector>

namespace redoubt::physics {

// An index into this tick's list of bodies.
using BodyIndex = std::uint32_t;

struct Pair {
  BodyIndex first;
  BodyIndex second;
};

// A group is named by its leader, which is its first body.
class Groups {
 public:
  // Starts again with each body on its own.
  void start(std::size_t bodies);
  void join(Pair pair);
  // Call it after the last join, and before any of the rest.
  void finish();

  [[nodiscard]] bool is_leader(BodyIndex body) const { return nodes_[body].leader == body; }

  // In ascending order.
  template <class Visit>
  void for_each_member(BodyIndex leader, Visit visit) const {
    for (BodyIndex body = leader; body != kEnd; body = nodes_[body].next_member) visit(body);
  }

  // In the order in which they were joined.
  template <class Visit>
  void for_each_pair(BodyIndex leader, Visit visit) const {
    for (std::uint32_t link = nodes_[leader].first_link; link != kEnd; link = links_[link].next) {
      visit(links_[link].pair);
    }
  }

 private:
  static constexpr std::uint32_t kEnd = UINT32_MAX;

  struct Node {
    BodyIndex leader;  // until finish(), a union-find parent
    BodyIndex next_member = kEnd;
    std::uint32_t first_link = kEnd;
  };

  struct Link {
    Pair pair;
    std::uint32_t next = kEnd;
  };

  BodyIndex find_leader(BodyIndex body);

  std::vector<Node> nodes_;
  std::vector<Link> links_;
};

}  // namespace redoubt::physics
