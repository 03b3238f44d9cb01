// Answers /api/replays and all below it, from a thread of its own. See docs/replays.md.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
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

  // With no folder, there are no replays. Building the list reads the whole folder, so the list is
  // cached for `list_lifetime`.
  ReplayRoutes(const std::filesystem::path& folder, replay::IsRecording is_recording,
               std::chrono::seconds list_lifetime = std::chrono::seconds(1));

  // A net::MoreRoutes.
  bool operator()(const net::Request& request, const net::Respond& respond);

 private:
  // `path` is what follows "/api/replays".
  [[nodiscard]] net::Response answer(std::string_view path, const std::string& network);
  [[nodiscard]] net::Response bytes_response(Result<store::Bytes> bytes,
                                             const std::string& network);
  [[nodiscard]] net::Response list();

  std::optional<replay::Library> library_;
  replay::IsRecording is_recording_;
  std::chrono::seconds list_lifetime_;
  std::chrono::steady_clock::time_point list_expires_;
  net::Response list_;
  net::UnreadBodies unread_;
  net::RequestQueue queue_{kMaxWaiting};
};

}  // namespace redoubt::replay
