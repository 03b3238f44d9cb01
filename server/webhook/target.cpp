#include "server/webhook/target.hpp"

#include <algorithm>

#include "shared/core/url.hpp"

namespace redoubt::webhook {

Result<Address> parse_address(std::string_view url) {
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  const Result<WebUrl> read = parse_web_url(url);
  if (!read || read->port() == 0 || !std::ranges::all_of(url, is_visible)) {
    return fail("", "this is not an http or https URL in ASCII, or it has a user name",
                "write it as in https://example.org/hooks/redoubt");
  }
  url = url.substr(0, url.find('#'));
  const std::size_t start = url.find_first_of("/?", url.find("//") + 2);
  const std::string rest(url.substr(std::min(start, url.size())));
  return Address{{read->authority.host, read->port(), read->secure},
                 rest.starts_with('/') ? rest : '/' + rest};
}

}  // namespace redoubt::webhook
