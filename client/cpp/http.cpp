#include "client/cpp/http.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <memory>
#include <utility>

#include "client/cpp/transport.hpp"

namespace redoubt::client {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

constexpr std::chrono::seconds kConnectTimeout{10};
// Beast reads no more than the buffer has room for, and by default that is 512 bytes.
constexpr std::size_t kReadBytes = 65'536;

class Call : public std::enable_shared_from_this<Call> {
 public:
  Call(asio::io_context& io, Url server, Answered answered)
      : server_(std::move(server)), answered_(std::move(answered)), transport_(io), deadline_(io) {}

  void start(HttpRequest request) {
    request_.method_string(request.method);
    request_.target(server_.path + request.path);
    request_.set(http::field::host, server_.authority());
    if (!request.body.empty()) request_.set(http::field::content_type, "application/json");
    for (const auto& [name, value] : request.headers) request_.set(name, value);
    request_.body() = std::move(request.body);
    request_.prepare_payload();
    response_.body_limit(request.max_answer_bytes);
    input_.reserve(kReadBytes);
    answer_timeout_ = request.timeout;
    give_up_after(kConnectTimeout);
    transport_.connect({server_.host, server_.port, server_.secure, request.trust,
                        /*receive_buffer_bytes=*/0, request.link},
                       [self = shared_from_this()](const std::optional<Error>& error) {
                         if (!self->answered_) return;
                         error ? self->give_up(error->cause, error->remedy) : self->write();
                       });
  }

 private:
  // A completion handler that goes on to the next step, or else fails the call.
  std::function<void(const ErrorCode&, std::size_t)> then(void (Call::*step)()) {
    return [self = shared_from_this(), step](const ErrorCode& error, std::size_t /*bytes*/) {
      if (!self->answered_) return;
      error ? self->give_up(error.message()) : ((*self).*step)();
    };
  }

  void write() {
    give_up_after(answer_timeout_);
    http::async_write(transport_, request_, then(&Call::read));
  }

  void read() { http::async_read(transport_, input_, response_, then(&Call::deliver)); }

  void deliver() {
    auto response = response_.release();
    finish(HttpResponse{static_cast<int>(response.result_int()), std::move(response.body())});
  }

  void give_up_after(std::chrono::seconds timeout) {
    deadline_.expires_after(timeout);
    deadline_.async_wait([self = shared_from_this(), timeout](const ErrorCode& cancelled) {
      if (!cancelled && self->answered_)
        self->give_up(fmt::format("no answer in {} s", timeout.count()));
    });
  }

  void give_up(const std::string& why, const std::string& remedy = {}) {
    finish(fail(server_.text(), "cannot reach the server: " + why, remedy));
  }

  void finish(Result<HttpResponse> response) {
    transport_.close();
    deadline_.cancel();
    std::exchange(answered_, nullptr)(std::move(response));
  }

  Url server_;
  Answered answered_;  // empty once called
  Transport transport_;
  asio::steady_timer deadline_;
  std::chrono::seconds answer_timeout_{};
  http::request<http::string_body> request_;
  boost::beast::flat_buffer input_;
  http::response_parser<http::string_body> response_;
};

}  // namespace

void fetch(asio::io_context& io, const Url& server, HttpRequest request, Answered answered) {
  std::make_shared<Call>(io, server, std::move(answered))->start(std::move(request));
}

Result<HttpResponse> fetch(const Url& server, HttpRequest request) {
  asio::io_context io(1);
  Result<HttpResponse> outcome;
  fetch(io, server, std::move(request),
        [&](Result<HttpResponse> response) { outcome = std::move(response); });
  io.run();
  return outcome;
}

}  // namespace redoubt::client
