// A fake Agones: one GameServer, its sidecar's REST interface, and the allocator. Like the real
// sidecar, it accepts a change at once and stores it later.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "client/cpp/http.hpp"

namespace redoubt::fleet {

struct FakeAgones {
  using Texts = std::map<std::string, std::string>;

  [[nodiscard]] client::HttpResponse handle(const client::HttpRequest& request);
  // Writes what the sidecar has accepted to the GameServer.
  void store();
  // Drops the accepted changes, as a sidecar restart does.
  void restart() { pending_ = {}; }
  // As deploy/kubernetes/allocation.yaml does. False if it would pass this server over.
  bool allocate(const Texts& metadata = {});
  bool order(int slot, const std::string& text);
  [[nodiscard]] std::string answer(int slot) const;

  std::string state = "Scheduled";
  Texts labels;
  Texts annotations;
  bool has_counter = true;
  std::int64_t count = 0;
  std::int64_t capacity = 10;
  std::map<std::string, int> calls;  // that reached it, by "POST /health"

 private:
  struct Pending {
    std::optional<std::string> state;
    std::optional<std::int64_t> capacity;
    std::int64_t difference = 0;
    Texts annotations;
  };

  [[nodiscard]] std::string describe() const;
  [[nodiscard]] client::HttpResponse handle_counter(const client::HttpRequest& request);
  void mark_allocated();

  Pending pending_;
  int allocations_ = 0;
};

}  // namespace redoubt::fleet
