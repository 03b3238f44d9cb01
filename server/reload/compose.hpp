// Decides which source provides each name, and what the operator should be told.
#pragma once

#include <span>

#include "server/reload/source.hpp"

namespace redoubt::reload {

// The first source that has a name provides it, and `bundled` provides the rest. Sources whose maps
// were waiting for their rules are updated.
[[nodiscard]] host::Offer compose(std::span<Source* const> sources, const host::Offer& bundled);

}  // namespace redoubt::reload
