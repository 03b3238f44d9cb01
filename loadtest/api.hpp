// The one HTTP call that a load test makes: opening a match.
#pragma once

#include <functional>
#include <string>

#include "loadtest/options.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace redoubt::loadtest {

// Gets the new match's id. It is called once, on the io_context.
using MatchOpened = std::function<void(const Result<std::string>& id)>;

void open_match(boost::asio::io_context& io, const Url& server, const Options& options,
                MatchOpened opened);

}  // namespace redoubt::loadtest
