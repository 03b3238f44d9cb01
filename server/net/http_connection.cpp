// One HTTP connection: reads a request, routes it, writes the response, and repeats.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <optional>
#include <utility>

#include "server/net/connections.hpp"
#include "server/net/endpoint.hpp"
#include "server/net/link.hpp"
#include "server/net/routes.hpp"
#include "shared/core/url.hpp"

namespace redoubt::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

constexpr std::size_t kFirstReadBytes = 1024;

// The page may load from, and connect to, this host alone.
constexpr const char* kContentPolicy =
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'";

// A socket that has just closed gives the unspecified address.
IpAddress address_of(const asio::ip::tcp::endpoint& endpoint) {
  const asio::ip::address address = endpoint.address();
  if (address.is_v6()) return {address.to_v6().to_bytes()};
  return {asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()).to_bytes()};
}

Caller caller_of(const Socket& socket) {
  ErrorCode ignored;
  const auto remote = socket.remote_endpoint(ignored);
  const auto local = socket.local_endpoint(ignored);
  return {.address = address_of(remote),
          .port = remote.port(),
          .host = Endpoint{address_of(local).text(), local.port()}.text(),
          .local_port = local.port()};
}

Caller with_headers(Caller caller, const HttpRequest& request) {
  constexpr std::array kProxyHeaders{"Forwarded",         "X-Forwarded-For", "X-Forwarded-Host",
                                     "X-Forwarded-Proto", "X-Real-IP",       "Via"};
  caller.is_relayed = std::ranges::any_of(
      kProxyHeaders, [&](const char* header) { return request.count(header) > 0; });
  for (auto [line, end] = request.equal_range("X-Forwarded-For"); line != end; ++line) {
    if (!caller.forwarded_for.empty()) caller.forwarded_for += ',';
    caller.forwarded_for += std::string(line->value());
  }
  caller.forwarded_proto = std::string(request["X-Forwarded-Proto"]);
  caller.forwarded_host = std::string(request["X-Forwarded-Host"]);
  caller.forwarded_port = std::string(request["X-Forwarded-Port"]);
  caller.forwarded_prefix = std::string(request["X-Forwarded-Prefix"]);
  caller.load_test_token = std::string(request["X-Load-Test-Token"]);
  caller.authorization = std::string(request[http::field::authorization]);
  if (std::string host(request[http::field::host]); parse_authority(host)) {
    caller.host = std::move(host);
  } else {
    caller.has_malformed_host = !host.empty();
  }
  return caller;
}

Request request_of(const HttpRequest& message, Peer peer) {
  const std::string target(message.target());
  const std::size_t mark = target.find('?');
  return {message.method() == http::verb::head ? "GET" : std::string(message.method_string()),
          target.substr(0, mark),
          message.body(),
          std::move(peer),
          mark == std::string::npos ? "" : target.substr(mark + 1),
          std::string(message[http::field::host]),
          std::string(message[http::field::origin]),
          std::string(message[http::field::authorization]),
          Clock::now()};
}

// Only a page knows the path that a proxy serves it under, so it says `/ws?site=ADDRESS`.
std::string page_in(std::string_view query) {
  const QueryParameters parameters = parse_query(query).value_or(QueryParameters{});
  const Result<WebUrl> url = parse_web_url(find_parameter(parameters, "site").value_or(""));
  return url ? url->origin() + url->path + '/' : "";
}

Problem too_many_connections() {
  return {Status::too_many_requests, "too_many_connections",
          "Too many connections are open from your network."};
}

// A browser navigation displays the response as is, so it gets the message as plain text. So does a
// program that asks for plain text.
Response refusal_for(const HttpRequest& message, const Problem& problem) {
  const auto accepted = message[http::field::accept];
  if (!accepted.starts_with("text/html") && accepted != "text/plain")
    return error_response(problem);
  return {problem.status, "text/plain; charset=utf-8", problem.message + '\n'};
}

// Returns nullopt if the peer simply disconnected.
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
      : site_(std::move(site)),
        socket_(std::move(socket)),
        caller_(caller_of(socket_)),
        deadline_(socket_.get_executor()) {}

  void start() {
    const Peer peer = identify(caller_, site_->trust);
    if (!site_->is_public || is_shared() || hold_lease(peer)) {
      await_request();
    } else {
      site_->refusals.write(peer, too_many_connections(), Clock::now());
    }
  }

 private:
  // A proxy's sockets are shared among its clients, until one of them is made a WebSocket.
  [[nodiscard]] bool is_shared() const {
    return site_->is_public && site_->trust.is_proxy(caller_.address);
  }

  [[nodiscard]] bool hold_lease(const Peer& peer) {
    lease_ = std::nullopt;  // release first, or it would count against the new lease
    lease_ = site_->registry.quotas.lease_connection(peer);
    is_exempt_ = peer.is_exempt_from_quotas();
    return lease_.has_value();
  }

  void count(Limit limit) { site_->registry.traffic.limit_hits.add(limit); }

  // A proxy keeps sockets for later requests, and may open some in advance. The short time-out
  // starts with a request's first byte.
  void await_request() {
    if (input_.size() > 0 || !(is_shared() || was_relayed_)) return read();
    close_after(site_->registry.limits.proxy_idle_timeout);
    const IdleSockets::Id id =
        site_->idle_sockets.add(is_shared(), Clock::now(), [this] { close(); });
    auto woken = [self = shared_from_this(), id](const ErrorCode& error, std::size_t bytes) {
      self->site_->idle_sockets.remove(id);
      self->input_.commit(bytes);
      error ? self->close() : self->read();
    };
    socket_.async_read_some(input_.prepare(kFirstReadBytes), std::move(woken));
  }

  void read() {
    reading_ = true;
    close_after(site_->registry.limits.request_timeout);
    auto& parser = parser_.emplace();
    parser.header_limit(kMaxHeaderBytes);
    parser.body_limit(kMaxBodyBytes);
    http::async_read_header(socket_, input_, parser,
                            [self = shared_from_this()](const ErrorCode& error, std::size_t) {
                              error ? self->refuse(error) : self->read_body();
                            });
  }

  // A proxy streams the body, so the socket counts as one client's while the body is read. A socket
  // that was exempted must prove that again in each request's headers.
  void read_body() {
    const bool must_wait =
        !parser_->is_done() && parser_->content_length().value_or(UINT64_MAX) > input_.size();
    if ((is_shared() ? must_wait : is_exempt_) &&
        !hold_lease(identify(with_headers(caller_, parser_->get()), site_->trust))) {
      turn_away();
      return;
    }
    http::async_read(socket_, input_, *parser_,
                     [self = shared_from_this()](const ErrorCode& error, std::size_t) {
                       self->reading_ = false;
                       if (self->is_shared()) self->lease_ = std::nullopt;
                       error ? self->refuse(error) : self->route(self->parser_->get());
                     });
  }

  void turn_away() {
    reading_ = keep_alive_ = head_only_ = false;
    write(error_response(too_many_connections()));
  }

  void refuse(const ErrorCode& error) {
    reading_ = keep_alive_ = head_only_ = false;
    const std::optional<Problem> problem = problem_of(error);
    if (problem && problem->status != Status::bad_request) count(Limit::request_size);
    problem ? write(error_response(*problem)) : close();
  }

  void route(const HttpRequest& message) {
    const Caller caller = with_headers(caller_, message);
    Request request = request_of(message, identify(caller, site_->trust));
    was_relayed_ = caller.is_relayed;
    keep_alive_ = message.keep_alive();
    head_only_ = message.method() == http::verb::head;
    if (!site_->link_secret.empty()) return route_link(message, std::move(request));
    if (request.peer.is_exempt_from_quotas()) {
      lease_ = std::nullopt;
      is_exempt_ = true;
    }

    const auto problem =
        site_->is_public ? site_->registry.access_control.screen(request) : std::nullopt;
    const bool is_socket = site_->is_public && request.path == "/ws";
    if (problem) {
      if (is_socket || problem->code == "bad_host" || problem->code == "bad_origin")
        site_->refusals.write(request.peer, *problem, request.received);
      write(refusal_for(message, *problem));
    } else if (is_socket) {
      upgrade(message, std::move(request));
    } else {
      answer(request);
    }
  }

  void route_link(const HttpRequest& message, Request request) {
    const std::optional<Peer> peer =
        read_link_headers(std::string(message[kLinkSecretHeader]),
                          std::string(message[kLinkPeerHeader]), site_->link_secret);
    if (!peer) {
      const Problem stranger{Status::forbidden, "not_a_peer",
                             "Only the cluster's other servers may use this listener."};
      site_->refusals.write(request.peer, stranger, request.received);
      keep_alive_ = false;
      write(error_response(stranger));
    } else if (boost::beast::websocket::is_upgrade(message)) {
      deadline_.cancel();
      serve_websocket(std::move(socket_), message, *peer, nullptr, site_);
    } else {
      request.peer = *peer;
      answer(request);
    }
  }

  // A page cannot read why a handshake failed, so it posts here, and meets the same checks. For a
  // POST, "upgrade_required" therefore means that all is well.
  void upgrade(const HttpRequest& message, Request request) {
    if (!hold_lease(request.peer)) {
      site_->refusals.write(request.peer, too_many_connections(), request.received);
      keep_alive_ = false;
      write(refusal_for(message, too_many_connections()));
    } else if (boost::beast::websocket::is_upgrade(message)) {
      deadline_.cancel();
      request.peer.page = page_in(request.query);
      serve_websocket(std::move(socket_), message, std::move(request.peer), std::move(*lease_),
                      site_);
    } else {
      if (is_shared()) lease_ = std::nullopt;
      if (request.method == "GET")
        site_->refusals.write(request.peer, upgrade_required(), request.received);
      write(refusal_for(message, upgrade_required()));
    }
  }

  void answer(const Request& request) {
    close_after(site_->registry.limits.answer_timeout);
    // The timer keeps the connection alive meanwhile, so no other thread is ever its last owner.
    const auto respond = [weak = weak_from_this(),
                          executor = socket_.get_executor()](Response response) {
      asio::post(executor, [weak, response = std::move(response)]() mutable {
        if (const auto self = weak.lock()) self->write(std::move(response));
      });
    };
    site_->router(request, respond);
  }

  void write(Response response) {
    output_ = {};
    output_.result(static_cast<unsigned>(response.status));
    output_.set(http::field::content_type, response.content_type);
    // A texture's URL holds the hash of its bytes. It is private, since it may need a password.
    const bool is_texture = response.content_type == "image/vnd-ms.dds";
    output_.set(http::field::cache_control,
                is_texture ? "private, max-age=31536000, immutable" : "no-cache");
    output_.set("Content-Security-Policy", kContentPolicy);
    output_.set("X-Content-Type-Options", "nosniff");
    // The URL holds the match's id. With "no-referrer", a browser may post with a null Origin.
    output_.set("Referrer-Policy", "same-origin");
    if (response.status == Status::unauthorized)
      output_.set(http::field::www_authenticate, "Bearer");
    if (!response.allow.empty()) output_.set(http::field::allow, response.allow);
    output_.keep_alive(keep_alive_);
    response_ = std::move(response);
    const std::string_view content = response_->content();
    output_.content_length(content.size());
    if (!head_only_) output_.body() = {content.data(), content.size()};

    close_after(site_->registry.limits.answer_timeout);
    http::async_write(socket_, output_,
                      [self = shared_from_this()](const ErrorCode& error, std::size_t) {
                        self->response_.reset();
                        if (error) {
                          self->close();
                        } else if (self->keep_alive_) {
                          self->await_request();
                        } else {
                          self->linger();
                        }
                      });
  }

  // Closing a socket with unread input resets it, and the peer may then lose the response.
  void linger() {
    ErrorCode ignored;
    std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
    close_after(site_->registry.limits.closing_timeout);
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
      if (!cancelled && self->deadline_.expiry() <= Clock::now()) self->time_out();
    });
  }

  void time_out() {
    // A connection that was kept alive and not used again has done nothing wrong.
    if (reading_ && (!keep_alive_ || parser_->got_some())) count(Limit::handshake);
    close();
  }

  void close() {
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    deadline_.cancel();
  }

  std::shared_ptr<const Site> site_;
  Socket socket_;
  Caller caller_;  // as far as the socket tells
  std::optional<Lease> lease_;
  bool is_exempt_ = false;    // from the limit on one address's sockets
  bool was_relayed_ = false;  // the last request had a proxy's headers
  Timer deadline_;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;  // each reads one request
  std::optional<Response> response_;  // holds the bytes of `output_` while they are written
  http::response<http::span_body<const char>> output_;
  bool reading_ = false;
  bool keep_alive_ = false;
  bool head_only_ = false;
};

}  // namespace

void serve_http(Socket socket, std::shared_ptr<const Site> site) {
  std::make_shared<HttpConnection>(std::move(socket), std::move(site))->start();
}

}  // namespace redoubt::net
