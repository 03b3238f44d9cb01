#include "server/net/uplink.hpp"

#include <boost/asio/connect.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <utility>

#include "server/net/connections.hpp"

namespace redoubt::net {
namespace {

constexpr std::chrono::seconds kUplinkConnectTimeout{2};
constexpr const char* kNoAnswer = "no answer came in time";
constexpr std::chrono::milliseconds kCongestionCheckPeriod{10};
// Otherwise the kernel would hide megabytes of stale snapshots from the match.
constexpr int kUplinkReceiveBytes = 64 * 1024;

}  // namespace

class Uplink::Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(boost::asio::io_context& io, std::shared_ptr<Outbox> outbox, Events events)
      : outbox_(std::move(outbox)),
        events_(std::move(events)),
        resolver_(io),
        stream_(io),
        timer_(io) {}

  void open(const LinkAddress& to, const Peer& peer) {
    stream_.binary(true);
    stream_.read_message_max(0);  // a Welcome holds a whole map
    stream_.set_option(boost::beast::websocket::stream_base::decorator(
        [headers = link_headers(to, peer)](boost::beast::websocket::request_type& request) {
          for (const auto& [name, value] : headers) request.set(name, value);
        }));
    stream_.control_callback([this](boost::beast::websocket::frame_type type, auto /*payload*/) {
      if (type == boost::beast::websocket::frame_type::ping) report_round_trip();
    });
    timer_.expires_after(kUplinkConnectTimeout);
    timer_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      if (!cancelled && !self->is_open_) self->end(std::nullopt, kNoAnswer);
    });
    resolver_.async_resolve(to.host, std::to_string(to.port), then(&Connection::connect));
  }

  [[nodiscard]] bool send(Message message) {
    waiting_bytes_ += message->size();
    waiting_.push_back(std::move(message));
    if (is_open_ && waiting_.size() == 1) write();
    return waiting_bytes_ <= kMaxUplinkBytes;
  }

  void close() {
    is_closed_ = true;
    events_ = {};
    ErrorCode ignored;
    resolver_.cancel();
    timer_.cancel();
    std::ignore = stream_.next_layer().close(ignored);
  }

 private:
  using Tcp = boost::asio::ip::tcp;

  // A completion handler that goes on to the next step, or else ends the link.
  template <class... Results>
  [[nodiscard]] std::function<void(const ErrorCode&, Results...)> then(
      void (Connection::*step)(Results...)) {
    return [self = shared_from_this(), step](const ErrorCode& error, Results... results) {
      if (self->is_closed_) return;
      error ? self->end(std::nullopt, error.message()) : ((*self).*step)(results...);
    };
  }

  void connect(const Tcp::resolver::results_type& endpoints) {
    boost::asio::async_connect(stream_.next_layer(), endpoints, then(&Connection::shake_hands));
  }

  void shake_hands(const Tcp::endpoint& /*connected*/) {
    ErrorCode ignored;  // the handshake fails too
    Socket& socket = stream_.next_layer();
    std::ignore = socket.set_option(Tcp::no_delay(true), ignored);
    std::ignore = socket.set_option(Socket::receive_buffer_size(kUplinkReceiveBytes), ignored);
    stream_.async_handshake("link", "/ws", then(&Connection::begin));
  }

  // After this process was frozen, the Hello may be stale, and would replace the client's new
  // socket.
  void begin() {
    if (Clock::now() >= timer_.expiry()) return end(std::nullopt, kNoAnswer);
    is_open_ = true;
    if (!waiting_.empty()) write();
    read();
  }

  void write() {
    stream_.async_write(boost::asio::buffer(*waiting_.front()), then(&Connection::pop));
  }

  void pop(std::size_t bytes) {
    waiting_bytes_ -= bytes;
    waiting_.pop_front();
    if (!waiting_.empty()) write();
  }

  void read() {
    if (!outbox_->congested()) {
      stream_.async_read(input_buffer_.emplace(input_), then(&Connection::pass_on));
      return;
    }
    timer_.expires_after(kCongestionCheckPeriod);
    timer_.async_wait(then(&Connection::read));
  }

  void pass_on(std::size_t /*bytes*/) {
    flatbuffers::Verifier verifier(input_.data(), input_.size());
    if (!verifier.VerifyBuffer<wire::ServerMessage>(nullptr)) {
      return end(std::nullopt, "it sent something other than a ServerMessage");
    }
    const auto* message = flatbuffers::GetRoot<wire::ServerMessage>(input_.data());
    if (const wire::Goodbye* goodbye = message->body_as_Goodbye()) {
      return end(goodbye->reason(), flatbuffers::GetString(goodbye->message()));
    }
    outbox_->send(std::make_shared<const std::vector<std::uint8_t>>(std::exchange(input_, {})));
    if (const auto accepted = std::exchange(events_.accepted, {})) accepted();
    if (!is_closed_) read();
  }

  // In answer to each of the other server's pings, which alone would measure only this link.
  void report_round_trip() {
    const std::optional<std::chrono::microseconds> time = outbox_->round_trip();
    if (!time || std::exchange(is_pinging_, true)) return;
    stream_.async_ping(
        std::to_string(time->count()).c_str(),
        [self = shared_from_this()](const ErrorCode&) { self->is_pinging_ = false; });
  }

  void end(std::optional<wire::Farewell> farewell, const std::string& why) {
    const auto ended = std::move(events_.ended);
    close();
    if (ended) ended(farewell, why);
  }

  std::shared_ptr<Outbox> outbox_;
  Events events_;
  Tcp::resolver resolver_;
  boost::beast::websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  Timer timer_;
  std::vector<std::uint8_t> input_;
  std::optional<boost::asio::dynamic_vector_buffer<std::uint8_t, std::allocator<std::uint8_t>>>
      input_buffer_;
  std::deque<Message> waiting_;  // the first is being written
  std::size_t waiting_bytes_ = 0;
  bool is_open_ = false;
  bool is_pinging_ = false;
  bool is_closed_ = false;
};

Uplink::Uplink(boost::asio::io_context& io, const LinkAddress& to, const Peer& peer,
               std::shared_ptr<Outbox> outbox, Events events)
    : connection_(std::make_shared<Connection>(io, std::move(outbox), std::move(events))) {
  connection_->open(to, peer);
}

Uplink::~Uplink() { connection_->close(); }

bool Uplink::send(Message message) { return connection_->send(std::move(message)); }

}  // namespace redoubt::net
