// One HTTP request to a server, and the address that names the server.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/cpp/link_delay.hpp"
#include "client/cpp/trust.hpp"
#include "shared/core/result.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace redoubt::client {

struct Url {
  std::string host;  // without brackets
  std::uint16_t port = 80;
  bool secure = false;
  std::string path;  // where a proxy serves it, percent-encoded and with no final slash: "/redoubt"

  // "[::1]:7777"
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string text() const {
    return (secure ? "https://" : "http://") + authority() + path;
  }
};

// http://HOST[:PORT][/PATH][/], or the same with https. An error has no place.
[[nodiscard]] Result<Url> parse_url(std::string_view text);

struct HttpRequest {
  std::string method = "GET";
  std::string path = "/";  // below the server's own path, with its query
  std::string body;        // JSON, or empty
  std::vector<std::pair<std::string, std::string>> headers;
  std::chrono::seconds timeout{60};  // from connecting to the end of the answer
  std::size_t max_answer_bytes = std::size_t{8} * 1024 * 1024;
  Trust trust;
  LinkDelay link;
};

struct HttpResponse {
  int status = 0;
  std::string body;
};

// Any status is a response. An error means that none came.
using Answered = std::function<void(Result<HttpResponse> response)>;

// Calls back once, on the io_context.
void fetch(boost::asio::io_context& io, const Url& server, HttpRequest request, Answered answered);
// Waits for the answer.
[[nodiscard]] Result<HttpResponse> fetch(const Url& server, HttpRequest request);

}  // namespace redoubt::client
