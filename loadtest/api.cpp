#include "loadtest/api.hpp"

#include <fmt/format.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using Json = nlohmann::json;

constexpr std::chrono::seconds kConnectTimeout{10};
constexpr std::chrono::seconds kAnswerTimeout{60};  // the server may have a map to bake first

std::string order_of(const Options& options) {
  Json order = Json::object();
  if (!options.map.empty()) order["map"] = options.map;
  if (!options.rules.empty()) order["rules"] = options.rules;
  if (options.enemies) order["enemies"] = *options.enemies;
  return order.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Empty, unless the body is JSON with a string there.
std::string string_at(const std::string& body, const char* path) {
  const Json json = Json::parse(body, nullptr, /*allow_exceptions=*/false);
  const Json::json_pointer pointer(path);
  return json.contains(pointer) && json[pointer].is_string() ? json[pointer].get<std::string>()
                                                             : "";
}

class Call : public std::enable_shared_from_this<Call> {
 public:
  Call(asio::io_context& io, Url server, MatchOpened opened)
      : server_(std::move(server)),
        opened_(std::move(opened)),
        resolver_(io),
        socket_(io),
        deadline_(io) {}

  void start(std::string order) {
    request_.set(http::field::host, server_.authority());
    request_.set(http::field::content_type, "application/json");
    request_.body() = std::move(order);
    request_.prepare_payload();
    give_up_after(kConnectTimeout);
    resolver_.async_resolve(server_.host, std::to_string(server_.port), then(&Call::connect));
  }

 private:
  // A completion handler that goes on to the next step, or else fails the call.
  template <class Outcome>
  std::function<void(const ErrorCode&, Outcome)> then(void (Call::*step)(const Outcome&)) {
    return [self = shared_from_this(), step](const ErrorCode& error, const Outcome& outcome) {
      if (!self->opened_) return;
      error ? self->give_up(error.message()) : ((*self).*step)(outcome);
    };
  }

  void connect(const tcp::resolver::results_type& endpoints) {
    asio::async_connect(socket_, endpoints, then(&Call::write));
  }

  void write(const tcp::endpoint& /*connected*/) {
    give_up_after(kAnswerTimeout);
    http::async_write(socket_, request_, then(&Call::read));
  }

  void read(const std::size_t& /*written*/) {
    http::async_read(socket_, input_, response_, then(&Call::understand));
  }

  void understand(const std::size_t& /*read*/) {
    const std::string id = string_at(response_.body(), "/id");
    if (response_.result() == http::status::created && !id.empty()) {
      finish(id);
      return;
    }
    const std::string why = string_at(response_.body(), "/error/message");
    finish(
        fail(server_.text(), fmt::format("no match was opened (HTTP {})", response_.result_int()),
             why.empty() ? "check that this is a Redoubt server's play address" : printable(why)));
  }

  void give_up_after(std::chrono::seconds timeout) {
    deadline_.expires_after(timeout);
    deadline_.async_wait([self = shared_from_this(), timeout](const ErrorCode& cancelled) {
      if (!cancelled && self->opened_)
        self->give_up(fmt::format("no answer in {} s", timeout.count()));
    });
  }

  void give_up(const std::string& why) {
    finish(fail(server_.text(), "cannot reach the server: " + why,
                "check that it is running, and that this is its play address"));
  }

  void finish(const Result<std::string>& id) {
    ErrorCode ignored;
    std::ignore = socket_.close(ignored);
    deadline_.cancel();
    std::exchange(opened_, nullptr)(id);
  }

  Url server_;
  MatchOpened opened_;  // empty once called
  tcp::resolver resolver_;
  tcp::socket socket_;
  asio::steady_timer deadline_;
  http::request<http::string_body> request_{http::verb::post, "/api/matches", 11};
  boost::beast::flat_buffer input_;
  http::response<http::string_body> response_;
};

}  // namespace

void open_match(asio::io_context& io, const Url& server, const Options& options,
                MatchOpened opened) {
  std::make_shared<Call>(io, server, std::move(opened))->start(order_of(options));
}

}  // namespace redoubt::loadtest
