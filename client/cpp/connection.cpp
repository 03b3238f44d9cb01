#include "client/cpp/connection.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <utility>

#include "protocol/limits.hpp"

namespace redoubt::client {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using Code = boost::system::error_code;
using Tcp = asio::ip::tcp;

constexpr std::size_t kMaxWaitingBytes = std::size_t{1024} * 1024;
// A larger buffer, as after a Welcome, is given back.
constexpr std::size_t kKeptBufferBytes = std::size_t{64} * 1024;

std::string host_and_port(const Address& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace

// Each pending operation holds the socket alive, so it can outlast its Connection.
class Connection::Socket : public std::enable_shared_from_this<Socket> {
 public:
  Socket(asio::io_context& io, Address address, Handlers handlers)
      : address_(std::move(address)),
        handlers_(std::move(handlers)),
        resolver_(io),
        deadline_(io),
        stream_(io) {}

  void start();
  void send(std::vector<std::uint8_t> message);
  void close();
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
  void on_resolved(Code code, const Tcp::resolver::results_type& endpoints);
  void connect_next();
  void on_connected(Code code);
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
  Tcp::resolver resolver_;
  asio::steady_timer deadline_;
  websocket::stream<Tcp::socket, false> stream_;
  std::deque<Tcp::endpoint> untried_;
  websocket::response_type response_;
  boost::beast::flat_buffer buffer_;
  std::deque<std::vector<std::uint8_t>> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool open_ = false;
  bool writing_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

void Connection::Socket::start() {
  set_deadline();
  Code not_a_number;
  const auto number = asio::ip::make_address(address_.host, not_a_number);
  if (not_a_number) {
    resolver_.async_resolve(address_.host, std::to_string(address_.port),
                            then(&Socket::on_resolved));
  } else {
    untried_.emplace_back(number, address_.port);
    connect_next();
  }
}

void Connection::Socket::set_deadline() {
  deadline_.expires_after(address_.timeout);
  deadline_.async_wait(then(&Socket::on_deadline));
}

void Connection::Socket::on_deadline(Code code) {
  if (code || (open_ && !closing_)) return;
  fail("no answer within " + std::to_string(address_.timeout.count()) + " ms");
}

void Connection::Socket::on_resolved(Code code, const Tcp::resolver::results_type& endpoints) {
  if (code || endpoints.empty()) {
    fail("cannot find the host: " + code.message());
    return;
  }
  untried_.assign(endpoints.begin(), endpoints.end());
  connect_next();
}

void Connection::Socket::connect_next() {
  stream_.next_layer().async_connect(untried_.front(), then(&Socket::on_connected));
  untried_.pop_front();
}

void Connection::Socket::on_connected(Code code) {
  Code ignored;
  if (code && !untried_.empty()) {
    std::ignore = stream_.next_layer().close(ignored);
    connect_next();
  } else if (code) {
    fail("cannot connect: " + code.message(), "check that a server is listening there");
  } else {
    std::ignore = stream_.next_layer().set_option(Tcp::no_delay(true), ignored);
    stream_.binary(true);
    stream_.set_option(websocket::stream_base::decorator([this](websocket::request_type& upgrade) {
      for (const auto& [name, value] : address_.headers) upgrade.set(name, value);
    }));
    stream_.read_message_max(wire::kMaxServerMessageBytes);
    set_deadline();
    stream_.async_handshake(response_, host_and_port(address_), address_.path,
                            then(&Socket::on_upgraded));
  }
}

void Connection::Socket::on_upgraded(Code code) {
  if (code == websocket::error::upgrade_declined) {
    fail("the server answered HTTP " + std::to_string(response_.result_int()) +
         " instead of opening a WebSocket");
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

void Connection::Socket::read() { stream_.async_read(buffer_, then(&Socket::on_read)); }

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
    if (!ended_) read();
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
  end(Error{"ws://" + host_and_port(address_) + address_.path, std::move(cause),
            std::move(remedy)});
}

void Connection::Socket::end(const std::optional<Error>& error) {
  drop();
  if (handlers_.on_close) handlers_.on_close(error);
}

void Connection::Socket::drop() {
  ended_ = true;
  resolver_.cancel();
  deadline_.cancel();
  Code ignored;
  std::ignore = stream_.next_layer().close(ignored);
}

Connection::Connection(asio::io_context& io, Address address, Handlers handlers)
    : socket_(std::make_shared<Socket>(io, std::move(address), std::move(handlers))) {
  socket_->start();
}

Connection::~Connection() { socket_->drop(); }

void Connection::send(std::vector<std::uint8_t> message) { socket_->send(std::move(message)); }
void Connection::close() { socket_->close(); }
std::uint64_t Connection::bytes_received() const { return socket_->bytes_received; }
std::uint64_t Connection::bytes_sent() const { return socket_->bytes_sent; }

}  // namespace redoubt::client
