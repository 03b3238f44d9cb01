// How bad input is reported: a Result holds a value, or an Error that names place, cause and
// remedy.
#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace redoubt {

struct Error {
  std::string place;  // "maps/ford.toml:12", "--listen"; empty if there is none
  std::string cause;
  std::string remedy;  // empty if the cause says it all

  [[nodiscard]] std::string message() const {
    return (place.empty() ? "" : place + ": ") + cause + (remedy.empty() ? "" : "; " + remedy);
  }
};

template <class T = void>
using Result = tl::expected<T, Error>;

[[nodiscard]] inline tl::unexpected<Error> fail(Error error) {
  return tl::unexpected<Error>(std::move(error));
}

[[nodiscard]] inline tl::unexpected<Error> fail(std::string place, std::string cause,
                                                std::string remedy = {}) {
  return fail(Error{std::move(place), std::move(cause), std::move(remedy)});
}

}  // namespace redoubt
