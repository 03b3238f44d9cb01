// The HTTP request that opens a match, and the address of a server's WebSocket.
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

// The JSON that asks for one match of the scenario.
[[nodiscard]] std::string match_request_body(const Scenario& scenario, std::uint64_t seed);

void open_match(boost::asio::io_context& io, const Url& server, const Options& options,
                std::uint64_t seed, MatchOpened opened);

[[nodiscard]] client::Address socket_address(const Url& server, const Options& options);

}  // namespace redoubt::loadtest
