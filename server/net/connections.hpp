// Passes an accepted socket to its protocol handler. Private to this module.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <memory>

#include "server/net/caller.hpp"
#include "server/net/http.hpp"
#include "server/net/idle_sockets.hpp"
#include "server/net/refusal_log.hpp"
#include "server/net/session.hpp"

namespace redoubt::net {

// One thread runs the io_context, so connections need neither strands nor locks.
using Executor = boost::asio::io_context::executor_type;
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, Executor>;
using Timer = boost::asio::steady_timer::rebind_executor<Executor>::other;
using ErrorCode = boost::system::error_code;
using HttpRequest = boost::beast::http::request<boost::beast::http::string_body>;

// One listener's configuration. Each connection holds a reference, so use_count() counts them.
struct Site {
  SessionRegistry& registry;
  IdleSockets& idle_sockets;
  RefusalLog& refusals;
  Router router;
  // Only the play listener has the AccessControl and limits by address.
  bool is_public = false;
  Trust trust;
  std::string link_secret;  // only the link listener has one, and every request must show it
};

// Each of these keeps itself alive until its socket closes.
void serve_http(Socket socket, std::shared_ptr<const Site> site);
void serve_websocket(Socket socket, const HttpRequest& upgrade, Peer peer, Lease lease,
                     std::shared_ptr<const Site> site);

}  // namespace redoubt::net
