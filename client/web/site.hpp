// The browser client, as the files that the server sends: index.html and those it names.
#pragma once

#include "shared/core/embedded.hpp"

namespace redoubt::web {

[[nodiscard]] EmbeddedFiles files();

}  // namespace redoubt::web
