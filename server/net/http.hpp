// HTTP types for the routes, independent of sockets and the parser.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace redoubt::net {

// Who is at the other end.
struct Peer {
  // Whether another server of the cluster passed it on, and if so, whether its quick play may open
  // a match here.
  enum class Relayed : std::uint8_t { no, to_join, to_join_or_open };

  std::string address;           // "192.168.1.7:51000", for logs
  std::string host;              // how it named this server: HOST or HOST:PORT, safe within a URL
  bool direct_loopback = false;  // on this machine, and not a proxy speaking for someone else
  // The key for limits and bans: the client's IPv4 address or IPv6 /64, as a trusted proxy gave it.
  std::string network;
  // Load tests are allowed and the peer is local or has the load test token. Per-address limits do
  // not apply to it.
  bool is_load_test = false;
  std::string scheme = "http";  // "https" if a trusted proxy says that the client used it
  bool via_proxy = false;       // a trusted proxy passed the request on, and vouches for its Host
  // A proxy passed on a Host with no port, and nothing else says which port the client used.
  bool port_is_unknown = false;
  bool is_said_to_use_tls = false;  // by any proxy, trusted or not
  std::string prefix;  // the path that a proxy says it serves this site under: "" or "/redoubt"
  std::string page;    // the site's address, ending in a slash, if a WebSocket's page has given it
  // It showed the service token. Routes see this only where the token applies, and `network` is
  // then empty.
  bool is_service = false;
  Relayed relayed = Relayed::no;

  [[nodiscard]] bool is_exempt_from_quotas() const { return is_load_test || is_service; }
};

struct Request {
  std::string method;  // a HEAD reads as a GET
  std::string path;    // without its query
  std::string body;
  Peer peer;
  std::string query;  // without its question mark
  // These headers, as they came. Each is empty if it is absent.
  std::string host;
  std::string origin;
  std::string authorization;
  std::chrono::steady_clock::time_point received;
  std::string
      account;  // whom its ticket names, once the AccessControl has read that; empty for a guest
};

enum class Status : std::uint16_t {
  ok = 200,
  created = 201,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  conflict = 409,
  content_too_large = 413,
  upgrade_required = 426,
  too_many_requests = 429,
  headers_too_large = 431,
  internal_error = 500,
  unavailable = 503,
};

// Bytes that any number of responses can send without a copy.
struct SharedBody {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  // null if they last as long as the server
};

struct Response {
  Status status = Status::ok;
  std::string content_type;
  std::string body;
  std::string allow;  // the methods that the route takes, if it refused this one
  SharedBody shared;  // sent in place of `body`, unless it is empty

  [[nodiscard]] std::string_view content() const {
    return shared.bytes.empty() ? std::string_view(body) : shared.bytes;
  }
};

struct Problem {
  Status status = Status::bad_request;
  std::string code;  // for programs: "unknown_map"
  std::string message;
};

[[nodiscard]] std::string_view content_type_of(std::string_view file_name);

// Called once, from any thread.
using Respond = std::function<void(Response response)>;
using Router = std::function<void(const Request& request, const Respond& respond)>;
// Routes that the application adds. False, without responding, if the path is none of them.
using MoreRoutes = std::function<bool(const Request& request, const Respond& respond)>;

}  // namespace redoubt::net
