#include "client/cpp/slow_link.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <utility>

namespace redoubt::client {
namespace {

// The most bytes in flight each way, like TCP's window.
constexpr std::size_t kWindowBytes = std::size_t{4} * 1024 * 1024;
constexpr std::size_t kPacketBytes = 16'384;

DelayLine::Time time_now() { return std::chrono::steady_clock::now(); }

}  // namespace

SlowLink::SlowLink(boost::asio::io_context& io, const LinkDelay& link)
    : link_(link),
      direct_(io),
      incoming_(link, 0),
      incoming_timer_(io),
      received_(kPacketBytes),
      outgoing_(link, 1),
      outgoing_timer_(io) {}

// The handshakes of TCP and TLS take a round trip each. That time passes first, so that the server
// does not see a socket that is silent for longer than on a real link.
void SlowLink::connect(Destination destination, Transport::Connected connected) {
  destination.link = {};
  outgoing_timer_.expires_after(link_.delay * (destination.secure ? 4 : 2));
  outgoing_timer_.async_wait([self = shared_from_this(), destination = std::move(destination),
                              connected = std::move(connected)](Code /*code*/) {
    if (self->closed_) {
      connected(Error{"", "the connection was closed"});
      return;
    }
    self->direct_.connect(destination, [self, connected](const auto& error) { connected(error); });
  });
}

void SlowLink::read(boost::asio::mutable_buffer buffer, Transferred done) {
  read_buffer_ = buffer;
  reader_ = std::move(done);
  receive();
  deliver();
}

// Only while someone reads, so that a slow reader's backlog still reaches the server.
void SlowLink::receive() {
  if (receiving_ || closed_ || read_error_ || !reader_ || incoming_.size() >= kWindowBytes) return;
  receiving_ = true;
  const Transferred received = [self = shared_from_this()](Code code, std::size_t bytes) {
    self->receiving_ = false;
    self->read_error_ = code;
    self->incoming_.push(std::span(self->received_).first(code ? 0 : bytes), time_now());
    self->receive();
    self->deliver();
  };
  direct_.async_read_some(boost::asio::buffer(received_), received);
}

void SlowLink::deliver() {
  if (!reader_) return;
  const DelayLine::Time now = time_now();
  const std::span into(static_cast<char*>(read_buffer_.data()), read_buffer_.size());
  if (closed_) {
    complete(reader_, boost::asio::error::operation_aborted, 0);
  } else if (const std::size_t bytes = incoming_.pop(into, now); bytes > 0 || into.empty()) {
    complete(reader_, {}, bytes);
  } else if (incoming_.has_ended(now)) {
    complete(reader_, read_error_, 0);
  } else if (const auto arrival = incoming_.next_arrival(); arrival && !delivering_) {
    delivering_ = true;
    incoming_timer_.expires_at(*arrival);
    incoming_timer_.async_wait([self = shared_from_this()](Code /*code*/) {
      self->delivering_ = false;
      self->deliver();
    });
  }
}

void SlowLink::write(std::span<const char> bytes, Transferred done) {
  writer_ = std::move(done);
  written_ = bytes.size();
  if (!bytes.empty() && !write_error_) outgoing_.push(bytes, time_now());
  send();
  finish_write();
}

void SlowLink::finish_write() {
  if (writer_ && (write_error_ || outgoing_.size() < kWindowBytes))
    complete(writer_, write_error_, write_error_ ? 0 : written_);
}

void SlowLink::send() {
  const auto arrival = outgoing_.next_arrival();
  if (sending_ || write_error_ || !arrival) return;
  sending_ = true;
  outgoing_timer_.expires_at(*arrival);
  outgoing_timer_.async_wait([self = shared_from_this()](Code /*code*/) {
    if (self->closed_) return;
    std::vector<char>& unsent = self->unsent_;
    unsent.resize(std::min(kPacketBytes, self->outgoing_.size()));
    unsent.resize(self->outgoing_.pop(unsent, time_now()));
    const Transferred sent = [self](Code code, std::size_t /*bytes*/) {
      self->sending_ = false;
      if (code) self->write_error_ = code;
      self->send();
      self->finish_write();
    };
    boost::asio::async_write(self->direct_, boost::asio::buffer(unsent), sent);
  });
}

void SlowLink::close() {
  closed_ = true;
  write_error_ = boost::asio::error::operation_aborted;
  direct_.close();
  incoming_timer_.cancel();
  outgoing_timer_.cancel();
  deliver();
  finish_write();
}

void SlowLink::complete(Transferred& done, Code code, std::size_t bytes) {
  boost::asio::post(direct_.get_executor(),
                    [done = std::exchange(done, nullptr), code, bytes] { done(code, bytes); });
}

}  // namespace redoubt::client
