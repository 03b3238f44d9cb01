// Where webhooks are posted, and the key that signs them.
#pragma once

#include <string>
#include <string_view>

#include "client/cpp/http.hpp"
#include "shared/core/result.hpp"

namespace redoubt::webhook {

struct Address {
  client::Url server;          // with no path, so that it is safe to log
  std::string path_and_query;  // as written; it may hold a secret
};

struct Target {
  Address address;
  std::string key;
};

// The error has no place, and never quotes the URL.
[[nodiscard]] Result<Address> parse_address(std::string_view url);

}  // namespace redoubt::webhook
