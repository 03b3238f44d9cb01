// Requests to a server with the run's credentials, and the one that opens a match.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "client/cpp/connection.hpp"
#include "loadtest/bots/options.hpp"

namespace redoubt::loadtest {

enum class ServerState : std::uint8_t { serving, draining, unreachable };

// Gets the new match's id. It is called once, on the io_context.
using MatchOpened = std::function<void(const Result<std::string>& id, ServerState server)>;

// A fresh ticket for the client with that number, or empty if the run signs none.
[[nodiscard]] std::string ticket_for(const Options& options, int client);
// Only a path under /api/ gets the password or that client's ticket.
[[nodiscard]] client::HttpRequest request_to(std::string path, const Options& options,
                                             int client = 0);

// The JSON that asks for one match of that kind.
[[nodiscard]] std::string match_request_body(const MatchPlan& match, std::uint64_t seed);

void open_match(boost::asio::io_context& io, const Url& server, const Options& options,
                const MatchPlan& match, std::uint64_t seed, MatchOpened opened);

[[nodiscard]] client::Address socket_address(const Url& server, const Options& options);

}  // namespace redoubt::loadtest
