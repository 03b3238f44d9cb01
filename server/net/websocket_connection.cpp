// One WebSocket: feeds what it reads to a Session, and writes what the Session's Outbox holds.
#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <utility>
#include <vector>

#include "server/net/connections.hpp"
#include "server/net/frame_socket.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using wire::Farewell;
using namespace std::chrono_literals;

constexpr Clock::duration kFirstPing = 500ms;  // so that it seldom queues behind the Welcome
constexpr Clock::duration kPingPeriod = 3s;

websocket::close_code close_code_of(Farewell reason) {
  switch (reason) {
    case Farewell::MatchClosed:
      return websocket::close_code::normal;
    case Farewell::ShuttingDown:
      return websocket::close_code::going_away;
    case Farewell::Oversized:
      return websocket::close_code::too_big;
    default:
      return websocket::close_code::policy_error;
  }
}

class WebSocketConnection : public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(Socket socket, Lease lease, std::shared_ptr<const Site> site)
      : site_(std::move(site)),
        lease_(std::move(lease)),
        stream_(std::move(socket), traffic().sent),
        deadline_(stream_.get_executor()),
        next_ping_(stream_.get_executor()),
        input_(limits().message_bytes + 1) {
    // Beast's own limit would close the socket before a Goodbye could say why.
    stream_.read_message_max(0);
    // Beast's idle timer ignores pongs to pings that it did not send.
    stream_.set_option(
        websocket::stream_base::timeout{.handshake_timeout = limits().request_timeout,
                                        .idle_timeout = websocket::stream_base::none(),
                                        .keep_alive_pings = false});
    stream_.control_callback([this](websocket::frame_type type, auto payload) {
      if (type == websocket::frame_type::pong) take_pong();
      if (type == websocket::frame_type::ping && is_link())
        take_round_trip({payload.data(), payload.size()});
      if (type != websocket::frame_type::close) return;
      ending_ = &Disconnects::closed;
      frames().end_messages();
    });
  }

  WebSocketConnection(const WebSocketConnection&) = delete;
  WebSocketConnection& operator=(const WebSocketConnection&) = delete;

  // A match may hold the outbox for longer than the io_context lasts.
  ~WebSocketConnection() {
    if (outbox_) outbox_->detach();
  }

  void accept(const HttpRequest& upgrade, Peer peer) {
    stream_.async_accept(
        upgrade, [self = shared_from_this(), peer = std::move(peer)](const ErrorCode& error) {
          if (!error) {
            self->open(peer);
          } else if (error == websocket::condition::handshake_failed) {
            self->site_->refusals.write(
                peer, {Status::bad_request, "bad_handshake", error.message()}, Clock::now());
          }
        });
  }

 private:
  [[nodiscard]] const Limits& limits() const { return site_->registry.limits; }
  [[nodiscard]] Traffic& traffic() const { return site_->registry.traffic; }
  [[nodiscard]] FrameSocket& frames() { return stream_.next_layer(); }
  [[nodiscard]] bool is_link() const { return !site_->link_secret.empty(); }
  void count(Limit limit) { traffic().limit_hits.add(limit); }

  void open(const Peer& peer) {
    outbox_ = std::make_shared<Outbox>(
        limits(),
        [weak = weak_from_this(), executor = stream_.get_executor()] {
          asio::post(executor, [weak] {
            if (const auto self = weak.lock()) self->write();
          });
        },
        [this] { return frames().write(*outbox_); });
    session_ = std::make_unique<Session>(site_->registry, peer, outbox_);
    deadline_.expires_after(limits().request_timeout);
    deadline_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      if (cancelled || self->session_->has_joined() || self->outbox_->farewell()) return;
      self->session_->dismiss(Farewell::TimedOut, "No Hello came in time.");
      self->count(Limit::handshake);
    });
    ping_after(kFirstPing);
    read();
  }

  // One ping is outstanding at a time. Pings measure the round trip, and keep a quiet client from
  // timing out.
  void ping_after(Clock::duration wait) {
    next_ping_.expires_after(std::min(wait, limits().idle_timeout / 4));
    next_ping_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      if (cancelled || self->dropped_ || self->dismissed_) return;
      self->pinged_ = Clock::now();
      self->await_pong();
      if (std::exchange(self->pinging_, true)) return;  // the client sent an unsolicited pong
      self->stream_.async_ping({}, [self](const ErrorCode&) { self->pinging_ = false; });
    });
  }

  // Any message counts as a pong, since the ping may be stuck behind snapshots.
  void await_pong() {
    next_ping_.expires_at(heard_ + limits().idle_timeout);
    next_ping_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      if (cancelled || self->dropped_ || !self->pinged_) return;
      if (Clock::now() < self->heard_ + self->limits().idle_timeout) {
        self->await_pong();
      } else {
        self->count(Limit::idle);
        self->ending_ = &Disconnects::idle;
        self->drop();
      }
    });
  }

  void take_pong() {
    heard_ = Clock::now();
    if (!pinged_ || dropped_) return;
    const std::chrono::nanoseconds time = heard_ - *pinged_;
    if (!is_link()) {
      outbox_->set_round_trip(std::chrono::duration_cast<std::chrono::microseconds>(time));
      traffic().round_trips.add(time.count());
    }
    pinged_.reset();
    ping_after(kPingPeriod);
  }

  // A relay's pings hold its client's round trip, in microseconds.
  void take_round_trip(std::string_view text) {
    if (const auto time = parse_integer(text))
      outbox_->set_round_trip(std::chrono::microseconds(*time));
  }

  // Reading goes on after a Goodbye is queued: a client that is still sending reads nothing else.
  void read() {
    stream_.async_read_some(asio::buffer(input_) + input_bytes_,
                            [self = shared_from_this()](const ErrorCode& error, std::size_t bytes) {
                              error ? self->drop() : self->take(bytes);
                            });
  }

  void take(std::size_t bytes) {
    heard_ = Clock::now();
    input_bytes_ += bytes;
    if (stream_.got_text()) {
      input_bytes_ = 0;
      session_->dismiss(Farewell::Malformed, "Messages must be binary, and this one is text.");
    } else if (input_bytes_ > limits().message_bytes) {
      input_bytes_ = 0;
      if (!outbox_->farewell()) count(Limit::message_size);
      session_->dismiss(Farewell::Oversized, fmt::format("A message may have {} bytes at most.",
                                                         limits().message_bytes));
    } else if (stream_.is_message_done()) {
      session_->receive({input_.data(), std::exchange(input_bytes_, 0)}, heard_);
    }
    // Once the close frame is sent, Beast itself reads until the client's close frame.
    if (!closing_) read();
  }

  void write() {
    if (!dropped_) session_->receive_deferred(Clock::now());
    // Read the farewell before the queue: once it is visible, the Goodbye is already queued.
    const std::optional<Farewell> farewell = outbox_->farewell();
    if (dropped_ || closing_) return;
    if (farewell && !std::exchange(dismissed_, true)) drop_soon();
    if (awaits_room_) return;

    if (!frames().write(*outbox_)) {
      awaits_room_ = true;
      frames().next_layer().async_wait(Socket::wait_write,
                                       [self = shared_from_this()](const ErrorCode& error) {
                                         self->awaits_room_ = false;
                                         error ? self->drop() : self->write();
                                       });
    } else if (farewell && !outbox_->front()) {
      closing_ = true;
      stream_.async_close(close_code_of(*farewell),
                          [self = shared_from_this()](const ErrorCode&) { self->drop(); });
    }
  }

  // The client gets a moment to read its Goodbye.
  void drop_soon() {
    if (outbox_->farewell() == Farewell::TooSlow) count(Limit::send_queue);
    session_->leave();
    deadline_.expires_after(limits().closing_timeout);
    deadline_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      if (!cancelled) self->drop();
    });
  }

  void count_disconnect() {
    Disconnects& disconnects = traffic().disconnects;
    if (const std::optional<Farewell> farewell = outbox_->farewell()) {
      disconnects.dismissed.add(*farewell);
    } else {
      ++(disconnects.*ending_);
    }
  }

  // Cancels every pending operation. The last one to finish destroys the connection.
  void drop() {
    if (!std::exchange(dropped_, true)) count_disconnect();
    session_->leave();
    deadline_.cancel();
    next_ping_.cancel();
    frames().close();
  }

  std::shared_ptr<const Site> site_;
  Lease lease_;
  websocket::stream<FrameSocket, /*deflateSupported=*/false> stream_;
  Timer deadline_;
  Timer next_ping_;
  Clock::time_point heard_ = Clock::now();
  std::optional<Clock::time_point> pinged_;  // while a pong is awaited
  std::shared_ptr<Outbox> outbox_;
  std::unique_ptr<Session> session_;

  // The spare byte tells a message at the limit from one past it.
  std::vector<std::uint8_t> input_;
  std::size_t input_bytes_ = 0;
  std::uint64_t Disconnects::* ending_ = &Disconnects::lost;  // unless the server sent a Goodbye
  bool awaits_room_ = false;
  bool pinging_ = false;
  bool dismissed_ = false;  // a Goodbye is queued
  bool closing_ = false;    // it has been written
  bool dropped_ = false;
};

}  // namespace

void serve_websocket(Socket socket, const HttpRequest& upgrade, Peer peer, Lease lease,
                     std::shared_ptr<const Site> site) {
  std::make_shared<WebSocketConnection>(std::move(socket), std::move(lease), std::move(site))
      ->accept(upgrade, std::move(peer));
}

}  // namespace redoubt::net
