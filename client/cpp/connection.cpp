#include "client/cpp/connection.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <utility>

#include "client/cpp/transport.hpp"
#include "protocol/limits.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::client {

// Beast calls this after the closing handshake, which leaves TLS nothing to add.
template <class Handler>
void async_teardown(boost::beast::role_type role, Transport& transport, Handler&& handler) {
  if (transport.is_delayed()) {
    transport.async_drain(std::forward<Handler>(handler));
  } else {
    boost::beast::websocket::async_teardown(role, transport.next_layer(),
                                            std::forward<Handler>(handler));
  }
}

namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using Code = boost::system::error_code;

constexpr std::size_t kMaxWaitingBytes = std::size_t{1024} * 1024;
// A larger buffer, as after a Welcome, is given back.
constexpr std::size_t kKeptBufferBytes = std::size_t{64} * 1024;

std::string host_and_port(const Address& address) {
  return Authority{address.host, address.port}.text();
}

// The server's sentence on why it refused. A proxy's own error pages are HTML, and are left out.
std::string reason_in(const websocket::response_type& response) {
  constexpr std::size_t kMaxBytes = 1000;
  if (!response[boost::beast::http::field::content_type].starts_with("text/plain")) return {};
  return escape_for_terminal(trim(response.body()).substr(0, kMaxBytes));
}

}  // namespace

// Each pending operation holds the socket alive, so it can outlast its Connection.
class Connection::Socket : public std::enable_shared_from_this<Socket> {
 public:
  Socket(asio::io_context& io, Address address, Handlers handlers)
      : address_(std::move(address)), handlers_(std::move(handlers)), deadline_(io), stream_(io) {}

  void start();
  void send(std::vector<std::uint8_t> message);
  void close();
  void pause_reading(bool paused);
  void drop();

  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;

 private:
  // A completion handler that calls the method, unless the connection has ended meanwhile.
  template <class... Results>
  auto then(void (Socket::*method)(Code, Results...)) {
    return [self = shared_from_this(), method](Code code, Results... results) {
      if (!self->ended_) ((*self).*method)(code, std::move(results)...);
    };
  }

  void set_deadline();
  void on_deadline(Code code);
  void upgrade();
  void on_upgraded(Code code);
  void read();
  void on_read(Code code, std::size_t bytes);
  void write_next();
  void on_written(Code code, std::size_t bytes);
  void on_closed(Code code);
  void fail(std::string cause, std::string remedy = {});
  void end(const std::optional<Error>& error);

  Address address_;
  Handlers handlers_;
  asio::steady_timer deadline_;
  websocket::stream<Transport, false> stream_;
  websocket::response_type response_;
  boost::beast::flat_buffer buffer_;
  std::deque<std::vector<std::uint8_t>> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool open_ = false;
  bool reading_ = false;
  bool paused_ = false;
  bool writing_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

void Connection::Socket::start() {
  set_deadline();
  stream_.next_layer().connect({address_.host, address_.port, address_.secure, address_.trust,
                                address_.receive_buffer_bytes, address_.link},
                               [self = shared_from_this()](const std::optional<Error>& error) {
                                 if (!self->ended_)
                                   error ? self->fail(error->cause, error->remedy)
                                         : self->upgrade();
                               });
}

void Connection::Socket::set_deadline() {
  deadline_.expires_after(address_.timeout);
  deadline_.async_wait(then(&Socket::on_deadline));
}

void Connection::Socket::on_deadline(Code code) {
  if (code || (open_ && !closing_)) return;
  fail("no answer within " + std::to_string(address_.timeout.count()) + " ms");
}

void Connection::Socket::upgrade() {
  stream_.binary(true);
  stream_.set_option(websocket::stream_base::decorator([this](websocket::request_type& request) {
    request.set(boost::beast::http::field::accept, "text/plain");
    for (const auto& [name, value] : address_.headers) request.set(name, value);
  }));
  stream_.read_message_max(wire::kMaxServerMessageBytes);
  set_deadline();
  stream_.async_handshake(response_, host_and_port(address_), address_.path,
                          then(&Socket::on_upgraded));
}

void Connection::Socket::on_upgraded(Code code) {
  if (code == websocket::error::upgrade_declined) {
    fail("the server answered HTTP " + std::to_string(response_.result_int()) +
             " instead of opening a WebSocket",
         reason_in(response_));
    return;
  }
  if (code) {
    fail("the WebSocket handshake failed: " + code.message());
    return;
  }
  response_ = {};
  open_ = true;
  if (!closing_) deadline_.cancel();
  read();
  write_next();
  if (handlers_.on_open) handlers_.on_open();
}

void Connection::Socket::read() {
  if (!open_ || reading_ || paused_ || ended_) return;
  reading_ = true;
  stream_.async_read(buffer_, then(&Socket::on_read));
}

void Connection::Socket::pause_reading(bool paused) {
  paused_ = paused && !closing_;
  read();
}

void Connection::Socket::on_read(Code code, std::size_t bytes) {
  if (code == websocket::error::closed) {
    end(std::nullopt);
  } else if (code == asio::error::operation_aborted && closing_) {
    // Our own closing handshake has taken over the stream, and reports how it went.
  } else if (code) {
    fail("the connection was lost: " + code.message());
  } else {
    bytes_received += bytes;
    if (handlers_.on_message) {
      handlers_.on_message({static_cast<const std::uint8_t*>(buffer_.data().data()), bytes});
    }
    buffer_.clear();
    if (buffer_.capacity() > kKeptBufferBytes) buffer_.shrink_to_fit();
    reading_ = false;
    read();
  }
}

void Connection::Socket::send(std::vector<std::uint8_t> message) {
  if (closing_ || ended_) return;
  waiting_bytes_ += message.size();
  if (waiting_bytes_ > kMaxWaitingBytes) {
    // Later, so that the caller's handler does not run inside its own call.
    closing_ = true;
    asio::post(stream_.get_executor(), [self = shared_from_this()] {
      if (!self->ended_) self->fail("more than a mebibyte of messages is waiting to be sent");
    });
    return;
  }
  waiting_.push_back(std::move(message));
  write_next();
}

void Connection::Socket::close() {
  if (closing_ || ended_) return;
  closing_ = true;
  pause_reading(false);
  set_deadline();
  write_next();
}

void Connection::Socket::write_next() {
  if (!open_ || writing_) return;
  writing_ = !waiting_.empty() || closing_;
  if (!waiting_.empty()) {
    stream_.async_write(asio::buffer(waiting_.front()), then(&Socket::on_written));
  } else if (closing_) {
    stream_.async_close(websocket::close_code::normal, then(&Socket::on_closed));
  }
}

// After a failure no more is written. The pending read meets it too, but may yet get a Goodbye.
void Connection::Socket::on_written(Code code, std::size_t bytes) {
  if (code) return;
  bytes_sent += bytes;
  waiting_bytes_ -= waiting_.front().size();
  waiting_.pop_front();
  writing_ = false;
  write_next();
}

void Connection::Socket::on_closed(Code code) {
  // It is aborted when the server's own closing handshake came first.
  if (code && code != asio::error::operation_aborted) {
    fail("the connection was lost while closing: " + code.message());
  } else {
    end(std::nullopt);
  }
}

void Connection::Socket::fail(std::string cause, std::string remedy) {
  end(Error{(address_.secure ? "wss://" : "ws://") + host_and_port(address_) + address_.path,
            std::move(cause), std::move(remedy)});
}

void Connection::Socket::end(const std::optional<Error>& error) {
  drop();
  if (handlers_.on_close) handlers_.on_close(error);
}

void Connection::Socket::drop() {
  ended_ = true;
  deadline_.cancel();
  stream_.next_layer().close();
}

Connection::Connection(asio::io_context& io, Address address, Handlers handlers)
    : socket_(std::make_shared<Socket>(io, std::move(address), std::move(handlers))) {
  socket_->start();
}

Connection::~Connection() { socket_->drop(); }

void Connection::send(std::vector<std::uint8_t> message) { socket_->send(std::move(message)); }
void Connection::close() { socket_->close(); }
void Connection::pause_reading(bool paused) { socket_->pause_reading(paused); }
std::uint64_t Connection::bytes_received() const { return socket_->bytes_received; }
std::uint64_t Connection::bytes_sent() const { return socket_->bytes_sent; }

}  // namespace redoubt::client
