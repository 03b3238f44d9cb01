// The listeners, and the one I/O thread that serves every connection to them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "server/net/access_control.hpp"
#include "server/net/backend.hpp"
#include "server/net/caller.hpp"
#include "server/net/endpoint.hpp"
#include "server/net/limits.hpp"
#include "server/net/routes.hpp"
#include "server/net/used_tickets.hpp"
#include "shared/core/result.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace redoubt::net {

// Only a server of a cluster has the link listener, at which the others reach it.
enum class Listener : std::uint8_t { play, ops, link };

struct ServerOptions {
  FindFile find_file;
  Limits limits;
  Access access;
  Trust trust;
};

// It must outlive every thread that may still answer one of its requests.
class Server {
 public:
  explicit Server(ServerOptions options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // Call once for each listener. The result has the port that was picked; an error has no place.
  [[nodiscard]] Result<Endpoint> listen(Listener listener, const Endpoint& endpoint);
  // Call these five before run(), which invokes their callbacks. Added routes are tried before the
  // listener's own, once the request has passed its checks.
  void add_routes(Listener listener, MoreRoutes routes);
  // For each of platform::stop_signals().
  void on_signal(std::function<void(int number)> handler);
  void every(Clock::duration period, std::function<void()> task);
  // The check is made for every request to the play listener, and for every Hello.
  void refuse_banned(BanCheck check);
  [[nodiscard]] UsedTickets& used_tickets();
  // What every request to the link listener must show. It is new at each start.
  [[nodiscard]] const std::string& link_secret() const;
  // For work that belongs on the I/O thread.
  [[nodiscard]] boost::asio::io_context& io();
  // Serves on the calling thread until stopped, and then until clients have had their Goodbye.
  void run(Backend& backend);
  // Any thread may call these two. The task runs on the I/O thread, unless the server stops first.
  void stop();
  void post(std::function<void()> task);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::net
