#include "server/cluster/server_list.hpp"

#include <algorithm>
#include <tuple>

#include "shared/core/url.hpp"

namespace redoubt::cluster {

Server Server::from_row(const sql::Row& row) {
  const Authority link = parse_authority(row.text(1)).value_or(Authority{});
  return {row.text(0),
          {link.host, link.port.value_or(0), row.text(2)},
          row.integer(3),
          row.integer(4),
          row.integer(5) != 0};
}

std::string Server::link_text() const { return Authority{link.host, link.port}.text(); }

std::int64_t Server::room() const {
  return draining ? 0 : std::max<std::int64_t>(0, max_matches - matches);
}

const Server* ServerList::find(const std::string& id) const {
  const auto found = std::ranges::find(servers, id, &Server::id);
  return found == servers.end() ? nullptr : &*found;
}

std::vector<Server> ServerList::by_room(const std::string& favourite) const {
  std::vector<Server> roomy = servers;
  std::erase_if(roomy, [](const Server& server) { return server.room() == 0; });
  std::ranges::sort(roomy, {}, [&](const Server& server) {
    const double load =
        static_cast<double>(server.matches) / static_cast<double>(server.max_matches);
    return std::tuple(load, server.id != favourite, std::string_view(server.id));
  });
  return roomy;
}

std::int64_t ServerList::share_of(const std::string& id) const {
  const Server* own = find(id);
  if (own == nullptr || own->room() == 0) return 0;
  std::int64_t matches = unowned_matches;
  std::int64_t capacity = 0;
  for (const Server& server : servers) {
    if (server.room() == 0) continue;
    matches += server.matches;
    capacity += server.max_matches;
  }
  const std::int64_t fair = ((matches * own->max_matches) + capacity - 1) / capacity;
  return std::clamp<std::int64_t>(fair - own->matches, 0, std::min(own->room(), unowned_matches));
}

bool ServerList::can_relieve(const std::string& id) const {
  std::int64_t room = -unowned_matches;
  for (const Server& server : servers) {
    if (server.id != id) room += server.room();
    if (server.draining && server.id < id) room -= server.matches;
  }
  const Server* own = find(id);
  return own != nullptr && room >= std::max<std::int64_t>(own->matches, 1);
}

}  // namespace redoubt::cluster
