#include "server/net/server.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <list>
#include <utility>
#include <vector>

#include "server/net/connections.hpp"
#include "shared/core/secret.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/os_differences.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using namespace std::chrono_literals;

constexpr auto kAcceptPause = 100ms;
constexpr auto kShutdownGrace = 1s;

void tune(Socket& socket) {
  ErrorCode ignored;  // the peer may be gone already
  std::ignore = socket.set_option(tcp::no_delay(true), ignored);
#ifdef TCP_NOTSENT_LOWAT
  // Otherwise the kernel hides megabytes of stale snapshots from the Outbox's congestion signal.
  const int unsent_bytes = 32 * 1024;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes,
             sizeof unsent_bytes);
#endif
}

void repeat(Timer& timer, Clock::duration period, std::function<void()> task) {
  timer.expires_after(period);
  timer.async_wait([&timer, period, task = std::move(task)](const ErrorCode& cancelled) mutable {
    if (cancelled) return;
    task();
    repeat(timer, period, std::move(task));
  });
}

class Acceptor {
 public:
  explicit Acceptor(asio::io_context& io) : acceptor_(io), pause_(io) {}

  Result<Endpoint> listen(const Endpoint& wanted) {
    ErrorCode error;
    const tcp::endpoint endpoint(asio::ip::make_address(wanted.host, error), wanted.port);
    if (!error) std::ignore = acceptor_.open(endpoint.protocol(), error);
    const tcp::acceptor::reuse_address reuse(platform::should_reuse_addresses());
    if (!error) std::ignore = acceptor_.set_option(reuse, error);
    if (!error) std::ignore = acceptor_.bind(endpoint, error);
    if (!error) std::ignore = acceptor_.listen(tcp::acceptor::max_listen_connections, error);
    if (!error) return Endpoint{wanted.host, acceptor_.local_endpoint().port()};
    const std::string refusal = fmt::format("cannot listen on {}: ", wanted.text());
    if (error != asio::error::address_in_use) return fail("", refusal + error.message());
    return fail("", refusal + "Address already in use",
                "stop the program that has the port, or choose another (0 picks a free one)");
  }

  [[nodiscard]] IdleSockets& idle_sockets() { return idle_sockets_; }

  void add_routes(MoreRoutes routes) { more_routes_.push_back(std::move(routes)); }

  void start(Site site, std::size_t max_sockets) {
    site.router = [more = std::move(more_routes_), own = std::move(site.router)](
                      const Request& request, const Respond& respond) {
      for (const MoreRoutes& routes : more) {
        if (routes(request, respond)) return;
      }
      own(request, respond);
    };
    site_ = std::make_shared<const Site>(std::move(site));
    max_sockets_ = max_sockets;
    accept();
  }

  void close() {
    ErrorCode ignored;
    std::ignore = acceptor_.close(ignored);
  }

 private:
  void accept() {
    if (!acceptor_.is_open()) return;
    if (std::cmp_greater(site_.use_count(), max_sockets_)) {
      if (!std::exchange(full_, true)) site_->registry.traffic.limit_hits.add(Limit::connections);
      if (!make_room()) pause("too many sockets are open");
      return;
    }
    full_ = false;
    acceptor_.async_accept([this](const ErrorCode& error, Socket socket) {
      if (!error) {
        tune(socket);
        serve_http(std::move(socket), site_);
        accept();
      } else if (error != asio::error::operation_aborted) {
        if (error != asio::error::no_descriptors || !make_room()) pause(error.message());
      }
    });
  }

  // Closes an idle socket, and accepts again once its handlers have let go of it.
  [[nodiscard]] bool make_room() {
    if (!idle_sockets_.close_one(Clock::now())) return false;
    asio::post(acceptor_.get_executor(), [this] { accept(); });
    return true;
  }

  // Trying again at once would spin for as long as the cause lasts. Callers wait in the backlog.
  void pause(const std::string& why) {
    if (Clock::now() >= next_warning_) {
      log::warn("not accepting connections for now: {}", why);
      next_warning_ = Clock::now() + 10s;
    }
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](const ErrorCode& cancelled) {
      if (!cancelled) accept();
    });
  }

  asio::basic_socket_acceptor<tcp, Executor> acceptor_;
  Timer pause_;
  IdleSockets idle_sockets_;
  std::vector<MoreRoutes> more_routes_;
  std::shared_ptr<const Site> site_;
  std::size_t max_sockets_ = 0;
  bool full_ = false;
  Clock::time_point next_warning_;
};

}  // namespace

struct Server::Parts {
  ServerOptions options;
  SessionRegistry registry;  // outlives the connections, which the io_context owns
  RefusalLog refusals;
  asio::io_context io{1};
  Acceptor play{io};
  Acceptor ops{io};
  Acceptor link{io};
  const std::string link_secret = make_token();
  asio::signal_set signals{io};
  std::list<Timer> timers;

  [[nodiscard]] Acceptor& acceptor_of(Listener listener) {
    if (listener == Listener::link) return link;
    return listener == Listener::play ? play : ops;
  }

  void await_signal(std::function<void(int)> handler) {
    signals.async_wait(
        [this, handler = std::move(handler)](const ErrorCode& cancelled, int number) {
          if (cancelled) return;
          handler(number);
          await_signal(handler);
        });
  }
};

Server::Server(ServerOptions options) : parts_(std::make_unique<Parts>()) {
  parts_->registry.limits = options.limits;
  parts_->registry.access = options.access;
  parts_->options = std::move(options);
}

Server::~Server() = default;

Result<Endpoint> Server::listen(Listener listener, const Endpoint& endpoint) {
  return parts_->acceptor_of(listener).listen(endpoint);
}

void Server::add_routes(Listener listener, MoreRoutes routes) {
  parts_->acceptor_of(listener).add_routes(std::move(routes));
}

void Server::on_signal(std::function<void(int)> handler) {
  for (const int number : platform::stop_signals()) parts_->signals.add(number);
  parts_->await_signal(std::move(handler));
}

void Server::every(Clock::duration period, std::function<void()> task) {
  repeat(parts_->timers.emplace_back(parts_->io.get_executor()), period, std::move(task));
}

void Server::refuse_banned(BanCheck check) { parts_->registry.access.banned = std::move(check); }

UsedTickets& Server::used_tickets() { return parts_->registry.used_tickets; }

const std::string& Server::link_secret() const { return parts_->link_secret; }

asio::io_context& Server::io() { return parts_->io; }

void Server::run(Backend& backend) {
  auto& [options, registry, refusals, io, play, ops, link, link_secret, signals, timers] = *parts_;
  registry.backend = &backend;
  play.start({registry, play.idle_sockets(), refusals,
              PlayRoutes{backend, options.find_file, registry.quotas, registry.access.kind()}, true,
              options.trust},
             registry.limits.clients + registry.limits.spare_connections);
  const auto ops_routes = [&](const Request& request, const Respond& respond) {
    parts_->registry.measure_queues();
    OpsRoutes{backend, parts_->registry.traffic, parts_->registry.stopping}(request, respond);
  };
  ops.start({registry, ops.idle_sockets(), refusals, ops_routes}, kMaxOpsSockets);
  const auto nothing_else = [](const Request& request, const Respond& respond) {
    respond(
        error_response({Status::not_found, "not_found", "there is nothing at " + request.path}));
  };
  link.start({registry, link.idle_sockets(), refusals, nothing_else, false, {}, link_secret},
             registry.limits.clients + registry.limits.spare_connections);
  while (!registry.stopping && io.run_one() > 0) {
  }

  play.close();
  link.close();
  const Clock::time_point deadline = Clock::now() + kShutdownGrace;
  while (!registry.sessions.empty() && io.run_one_until(deadline) > 0) {
  }
  ops.close();
}

void Server::stop() {
  asio::post(parts_->io, [this] { parts_->registry.stop(); });
}

void Server::post(std::function<void()> task) { asio::post(parts_->io, std::move(task)); }

}  // namespace redoubt::net
