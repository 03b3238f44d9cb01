#include "server/serve/lan.hpp"

#include <fmt/format.h>

namespace redoubt::serve {

bool is_in_container(const config::Environment& environment, const std::filesystem::path& root) {
  const std::string runtime = config::read_variable("container", environment).value_or("");
  std::error_code ignored;
  return runtime == "docker" || runtime == "podman" || runtime == "oci" ||
         config::read_variable("KUBERNETES_SERVICE_HOST", environment).has_value() ||
         exists(root / ".dockerenv", ignored) || exists(root / "run/.containerenv", ignored);
}

Lan describe_lan(const net::Endpoint& play, const std::vector<std::string>& addresses,
                 bool in_container, const std::string& public_url) {
  Lan lan;
  if (!play.is_wildcard()) return lan;
  if (!in_container) {
    for (const std::string& address : addresses) {
      lan.urls.push_back(net::Endpoint{address, play.port}.url());
      lan.advice.push_back("friends on this network can open " + lan.urls.back());
    }
  } else if (public_url.empty()) {
    lan.advice.push_back(fmt::format(
        "in a container: friends use the address of its machine, and the port that {} is published "
        "as. Set REDOUBT_PUBLIC_URL to put that in invite links",
        play.port));
  } else {
    lan.advice.push_back("friends can open " + public_url);
  }
  return lan;
}

}  // namespace redoubt::serve
