// One HTTP connection: reads a request, has it routed, writes the response, and goes round again.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <optional>
#include <utility>

#include "server/net/connections.hpp"
#include "server/net/endpoint.hpp"
#include "server/net/routes.hpp"

namespace redoubt::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

// The page may load from, and connect to, this host alone.
constexpr const char* kContentPolicy =
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'";

// A listener on "::" sees IPv4 peers as ::ffff:a.b.c.d.
asio::ip::address unmapped(const asio::ip::address& address) {
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
}

std::string text_of(const asio::ip::tcp::endpoint& endpoint) {
  return Endpoint{unmapped(endpoint.address()).to_string(), endpoint.port()}.text();
}

// One subscriber has a whole /64.
std::string network_of(const asio::ip::address& address) {
  if (address.is_v4()) return address.to_string();
  auto bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes).to_string() + "/64";
}

Peer peer_of(const Socket& socket, const HttpRequest& request, const Site& site) {
  constexpr std::array kProxyHeaders{"Forwarded", "X-Forwarded-For", "X-Real-IP", "Via"};
  const bool proxied = std::ranges::any_of(
      kProxyHeaders, [&](const char* header) { return request.count(header) > 0; });
  ErrorCode ignored;  // a socket that has just closed gives the unspecified address
  const auto remote = socket.remote_endpoint(ignored);
  const std::string host(request[http::field::host]);
  const bool direct_loopback = unmapped(remote.address()).is_loopback() && !proxied;
  return {text_of(remote), is_plain_host(host) ? host : text_of(socket.local_endpoint(ignored)),
          direct_loopback, network_of(unmapped(remote.address())),
          direct_loopback && site.allow_load_test};
}

// Nothing, if the peer has merely gone.
std::optional<Problem> problem_of(const ErrorCode& error) {
  if (error == http::error::body_limit) {
    return Problem{Status::content_too_large, "body_too_large",
                   fmt::format("a request's body may have {} bytes at most", kMaxBodyBytes)};
  }
  if (error == http::error::header_limit) {
    return Problem{Status::headers_too_large, "headers_too_large",
                   fmt::format("a request's headers may have {} bytes at most", kMaxHeaderBytes)};
  }
  const ErrorCode closed = http::error::end_of_stream;
  if (error == closed || error.category() != closed.category()) return std::nullopt;
  return Problem{Status::bad_request, "bad_request", "malformed HTTP: " + error.message()};
}

class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Socket socket, std::shared_ptr<const Site> site)
      : site_(std::move(site)), socket_(std::move(socket)), deadline_(socket_.get_executor()) {}

  void read() {
    close_after(site_->board.limits.request_timeout);
    auto& parser = parser_.emplace();
    parser.header_limit(kMaxHeaderBytes);
    parser.body_limit(kMaxBodyBytes);
    http::async_read(socket_, input_, parser,
                     [self = shared_from_this(), &parser](const ErrorCode& error, std::size_t) {
                       error ? self->refuse(error) : self->route(parser.get());
                     });
  }

 private:
  void refuse(const ErrorCode& error) {
    keep_alive_ = false;
    head_only_ = false;
    const std::optional<Problem> problem = problem_of(error);
    problem ? write(error_response(*problem)) : close();
  }

  void route(const HttpRequest& request) {
    std::string path(request.target().substr(0, request.target().find('?')));
    if (site_->takes_websockets && path == "/ws" && boost::beast::websocket::is_upgrade(request)) {
      deadline_.cancel();
      Peer peer = peer_of(socket_, request, *site_);
      serve_websocket(std::move(socket_), request, std::move(peer), site_);
      return;
    }

    const auto query = request.target().substr(std::min(path.size() + 1, request.target().size()));
    keep_alive_ = request.keep_alive();
    head_only_ = request.method() == http::verb::head;
    close_after(site_->board.limits.answer_timeout);
    // The timer keeps the connection alive meanwhile, so no other thread is ever its last owner.
    const auto respond = [weak = weak_from_this(),
                          executor = socket_.get_executor()](Response response) {
      asio::post(executor, [weak, response = std::move(response)]() mutable {
        if (const auto self = weak.lock()) self->write(std::move(response));
      });
    };
    site_->router(
        {head_only_ ? "GET" : std::string(request.method_string()), std::move(path), request.body(),
         peer_of(socket_, request, *site_), std::string(query),
         std::string(request[http::field::host]), std::string(request[http::field::origin]),
         std::string(request[http::field::authorization])},
        respond);
  }

  void write(Response response) {
    output_ = {};
    output_.result(static_cast<unsigned>(response.status));
    output_.set(http::field::content_type, response.content_type);
    output_.set(http::field::cache_control, "no-cache");
    output_.set("Content-Security-Policy", kContentPolicy);
    output_.set("X-Content-Type-Options", "nosniff");
    output_.set("Referrer-Policy", "no-referrer");  // the address holds the match's id
    if (!response.allow.empty()) output_.set(http::field::allow, response.allow);
    output_.keep_alive(keep_alive_);
    output_.content_length(response.body.size());
    if (!head_only_) output_.body() = std::move(response.body);

    close_after(site_->board.limits.answer_timeout);
    http::async_write(socket_, output_,
                      [self = shared_from_this()](const ErrorCode& error, std::size_t) {
                        self->output_.body() = std::string();
                        if (error) {
                          self->close();
                        } else if (self->keep_alive_) {
                          self->read();
                        } else {
                          self->linger();
                        }
                      });
  }

  // Closing a socket with unread input resets it, and the peer may then lose the response.
  void linger() {
    ErrorCode ignored;
    std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
    close_after(site_->board.limits.closing_timeout);
    discard_input();
  }

  void discard_input() {
    socket_.async_read_some(input_.prepare(kMaxHeaderBytes),
                            [self = shared_from_this()](const ErrorCode& error, std::size_t) {
                              error ? self->close() : self->discard_input();
                            });
  }

  void close_after(Clock::duration timeout) {
    deadline_.expires_after(timeout);
    deadline_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      // A wait that ended just before the deadline was moved is not reported as cancelled.
      if (!cancelled && self->deadline_.expiry() <= Clock::now()) self->close();
    });
  }

  void close() {
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    deadline_.cancel();
  }

  std::shared_ptr<const Site> site_;
  Socket socket_;
  Timer deadline_;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;  // each reads one request
  http::response<http::string_body> output_;
  bool keep_alive_ = false;
  bool head_only_ = false;
};

}  // namespace

void serve_http(Socket socket, std::shared_ptr<const Site> site) {
  std::make_shared<HttpConnection>(std::move(socket), std::move(site))->read();
}

}  // namespace redoubt::net
