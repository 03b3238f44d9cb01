// The browser client, as the files that the server sends: index.html and those it names.
#pragma once

#include "shared/core/embedded.hpp"

namespace redoubt::web {

[[nodiscard]] EmbeddedFiles files();
// The same for the administration page, which only the ops listener sends.
[[nodiscard]] EmbeddedFiles admin_files();

}  // namespace redoubt::web
