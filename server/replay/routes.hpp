// Answers /api/replays and all below it, from a thread of its own. See docs/replays.md.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "server/net/http.hpp"
#include "server/net/request_queue.hpp"
#include "server/net/unread_bodies.hpp"
#include "server/replay/library.hpp"

namespace redoubt::replay {

class ReplayRoutes {
 public:
  static constexpr std::size_t kMaxWaiting = 64;  // per network

  // With a null store, there are no replays. The list is cached for `cache_time`, and a store that
  // was unavailable is left alone for as long, so that waiting requests do not time out in turn.
  explicit ReplayRoutes(ReplayStore* store,
                        std::chrono::seconds cache_time = std::chrono::seconds(1));

  // A net::MoreRoutes.
  bool operator()(const net::Request& request, const net::Respond& respond);

 private:
  // `path` is what follows "/api/replays".
  [[nodiscard]] net::Response answer(std::string_view path, const std::string& network);
  [[nodiscard]] StoreResult<net::Response> read(const std::string& id, std::string_view part,
                                                const std::string& network);
  [[nodiscard]] net::Response bytes_response(store::Bytes bytes, const std::string& network);
  [[nodiscard]] StoreResult<net::Response> list();

  std::optional<replay::Library> library_;
  std::chrono::seconds cache_time_;
  std::chrono::steady_clock::time_point unavailable_until_;
  std::chrono::steady_clock::time_point list_expires_;
  net::Response list_;
  net::UnreadBodies unread_;
  net::RequestQueue queue_{kMaxWaiting};
};

}  // namespace redoubt::replay
