// Matches and requests for them, as servers pass them to each other. A field that a reader does not
// find keeps its default, so releases can mix during an upgrade.
#pragma once

#include <string>
#include <string_view>

#include "server/net/backend.hpp"

namespace redoubt::cluster {

using Opened = tl::expected<net::MatchListing, net::Problem>;

[[nodiscard]] std::string listing_text(const net::MatchListing& match);
[[nodiscard]] Result<net::MatchListing> read_listing(std::string_view text);

// Without its peer, which the link's headers carry.
[[nodiscard]] std::string order_text(const net::CreateMatchRequest& order);
[[nodiscard]] Result<net::CreateMatchRequest> read_order(std::string_view text);

[[nodiscard]] net::Response to_response(const Opened& opened);
[[nodiscard]] Result<Opened> read_response(const net::Response& response);

}  // namespace redoubt::cluster
