#include "tests/e2e/loopback_sidecar.hpp"

#include <fmt/format.h>

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <mutex>
#include <thread>

#include "shared/core/text.hpp"

namespace redoubt::e2e {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

client::HttpRequest read_request(tcp::socket& socket) {
  std::string text;
  const std::size_t head_size = asio::read_until(socket, asio::dynamic_buffer(text), "\r\n\r\n");
  const std::string head = lower_case(text.substr(0, head_size));
  const std::string lead = "content-length:";
  const std::size_t at = head.find(lead);
  const std::size_t size = at == std::string::npos ? 0 : std::stoul(head.substr(at + lead.size()));
  asio::read(socket, asio::dynamic_buffer(text),
             asio::transfer_exactly(head_size + size - text.size()));
  std::string_view line = text;
  return {.method = std::string(take_word(line)),
          .path = std::string(take_word(line)),
          .body = text.substr(head_size)};
}

}  // namespace

struct LoopbackSidecar::Parts {
  // One call at a time, which is how they come.
  void accept() {
    acceptor.async_accept([this](const boost::system::error_code& error, tcp::socket socket) {
      try {
        if (!error) serve(socket);
      } catch (const boost::system::system_error& gone) {
        fmt::print(stderr, "a caller left the sidecar: {}\n", gone.what());
      }
      accept();
    });
  }

  void serve(tcp::socket& socket) {
    const client::HttpRequest request = read_request(socket);
    client::HttpResponse response{500, R"({"code":2,"message":"not today"})"};
    const Mood now = mood;
    if (now == Mood::well) {
      const std::scoped_lock lock(mutex);
      response = agones.handle(request);
      agones.store();
    } else {
      ++failed_calls;
    }
    if (now == Mood::hangs_up) return;
    // In chunks, as the real one sends all but short answers.
    const std::string text =
        fmt::format("HTTP/1.1 {} X\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n",
                    response.status, response.body.size(), response.body);
    asio::write(socket, asio::buffer(text));
  }

  asio::io_context io{1};
  tcp::acceptor acceptor{io, tcp::v4()};
  std::atomic<Mood> mood = Mood::well;
  std::atomic<int> failed_calls = 0;
  std::mutex mutex;
  fleet::FakeAgones agones;
  std::string port;
  std::jthread thread;
};

LoopbackSidecar::LoopbackSidecar() : parts_(std::make_unique<Parts>()) {
  parts_->acceptor.bind({asio::ip::address_v4::loopback(), 0});
  parts_->port = std::to_string(parts_->acceptor.local_endpoint().port());
}

LoopbackSidecar::~LoopbackSidecar() { parts_->io.stop(); }

void LoopbackSidecar::start() {
  parts_->acceptor.listen();
  parts_->accept();
  parts_->thread = std::jthread([&io = parts_->io] { io.run(); });
}

void LoopbackSidecar::set(Mood mood) { parts_->mood = mood; }

std::string LoopbackSidecar::port() const { return parts_->port; }

int LoopbackSidecar::failed_calls() const { return parts_->failed_calls; }

fleet::FakeAgones LoopbackSidecar::agones() const {
  const std::scoped_lock lock(parts_->mutex);
  return parts_->agones;
}

void LoopbackSidecar::change(const std::function<void(fleet::FakeAgones&)>& how) {
  const std::scoped_lock lock(parts_->mutex);
  how(parts_->agones);
}

}  // namespace redoubt::e2e
