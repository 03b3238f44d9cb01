#include "server/net/frame_socket.hpp"

#include <boost/beast/core/buffers_suffix.hpp>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <tuple>

namespace redoubt::net {
namespace {

namespace asio = boost::asio;
using boost::container::static_vector;
using FrameHeader = static_vector<std::uint8_t, 10>;

// Of a whole, unmasked binary frame. RFC 6455, section 5.2.
FrameHeader header_for(std::uint64_t payload_bytes) {
  constexpr std::uint8_t kFinalBinary = 0x82;
  if (payload_bytes < 126) return {kFinalBinary, static_cast<std::uint8_t>(payload_bytes)};
  const bool is_short = payload_bytes <= UINT16_MAX;
  FrameHeader header{kFinalBinary, static_cast<std::uint8_t>(is_short ? 126 : 127)};
  for (int shift = is_short ? 8 : 56; shift >= 0; shift -= 8)
    header.push_back(static_cast<std::uint8_t>(payload_bytes >> shift));
  return header;
}

}  // namespace

FrameSocket::FrameSocket(Socket socket, SentCounter& sent)
    : socket_(std::move(socket)), sent_(sent) {
  ErrorCode ignored;  // the peer may be gone already
  std::ignore = socket_.non_blocking(true, ignored);
}

bool FrameSocket::write(Outbox& outbox) {
  const std::scoped_lock lock(mutex_);
  while (!stopped_ && (!ended_ || front_bytes_written_ > 0)) {
    Outbox::Batch batch = outbox.next_batch();
    if (batch.empty()) break;
    if (control_frame_waits_ && front_bytes_written_ == 0) return false;
    if (control_frame_waits_ || ended_) batch.resize(1);
    if (!write_batch(outbox, batch)) return stopped_;
  }
  return true;
}

bool FrameSocket::write_batch(Outbox& outbox, const Outbox::Batch& batch) {
  static_vector<FrameHeader, Outbox::kMaxBatch> headers;
  static_vector<asio::const_buffer, 3 * Outbox::kMaxBatch> parts;
  for (const Outbox::Queued* queued : batch) {
    const FrameHeader& header = headers.emplace_back(header_for(queued->size()));
    parts.emplace_back(header.data(), header.size());
    parts.push_back(asio::buffer(*queued->message));
    if (queued->tail) parts.push_back(asio::buffer(*queued->tail));
  }
  boost::beast::buffers_suffix unwritten(parts);
  unwritten.consume(front_bytes_written_);
  ErrorCode error;
  front_bytes_written_ += socket_.write_some(unwritten, error);
  stopped_ = error && error != asio::error::would_block;

  std::size_t done = 0;
  for (; done < batch.size(); ++done) {
    const Outbox::Queued& queued = *batch[done];
    const std::size_t frame_bytes = headers[done].size() + queued.size();
    if (front_bytes_written_ < frame_bytes) break;
    front_bytes_written_ -= frame_bytes;
    sent_.count(*queued.message, queued.size());
    if (queued.on_written) queued.on_written();
  }
  outbox.pop(done);
  return done == batch.size();
}

void FrameSocket::end_messages() {
  const std::scoped_lock lock(mutex_);
  ended_ = true;
}

void FrameSocket::stop_writing() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
}

void FrameSocket::close() {
  stop_writing();
  ErrorCode ignored;
  std::ignore = socket_.close(ignored);
}

}  // namespace redoubt::net
