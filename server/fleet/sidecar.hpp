// The REST interface of Agones' sidecar, as typed calls. Each waits for its answer and is made
// once; the caller decides what is safe to repeat.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "client/cpp/http.hpp"

namespace redoubt::fleet {

// The fields we use of the pod's GameServer object.
struct GameServer {
  std::string state;           // "Ready", "Allocated"
  std::string last_allocated;  // changes with every allocation
  bool has_counter = false;
  bool is_retired = false;  // its Fleet has moved on to another version, or shrunk
  // Both are by slot.
  std::map<std::string, std::string> orders;
  std::map<std::string, std::string> answers;
};

// The `rooms` counter, with the changes that the sidecar has accepted and not yet stored.
struct Counter {
  std::int64_t count = 0;
  std::int64_t capacity = 0;
};

// `unknown` means there was no response, so the call may have succeeded.
enum class Outcome : std::uint8_t { accepted, refused, unknown };

// It logs when a kind of call starts to fail, and when it works again.
class Sidecar {
 public:
  using Exchange = std::function<Result<client::HttpResponse>(client::HttpRequest request)>;

  explicit Sidecar(Exchange exchange);

  [[nodiscard]] std::optional<GameServer> game_server();
  [[nodiscard]] std::optional<Counter> rooms();
  // Returns the updated counter.
  [[nodiscard]] std::optional<Counter> set_capacity(std::int64_t capacity);
  [[nodiscard]] Outcome add_rooms(std::int64_t difference);
  // True if the sidecar has accepted it. The path is /ready, /allocate, /health or /shutdown.
  [[nodiscard]] bool post(const std::string& path);
  [[nodiscard]] bool answer(const std::string& slot, const std::string& text);

 private:
  using Read = std::function<bool(const std::string& body)>;

  Outcome call(const std::string& method, const std::string& path, std::string body,
               const Read& read = {});
  std::optional<Counter> call_counter(const std::string& method, std::string body);

  Exchange exchange_;
  std::set<std::string> failing_;
};

}  // namespace redoubt::fleet
