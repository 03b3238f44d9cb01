// Changes that keep an input well formed far more often than libFuzzer's own do.
#pragma once

#include <span>
#include <string>

#include "shared/core/random.hpp"

namespace redoubt::fuzz {

// Replaces a number, or removes, replaces or repeats a line or a field.
void mutate_text(std::string& text, Random& random);
// Replaces an aligned word or a byte, and moves nothing, since FlatBuffers are full of offsets.
void mutate_table(std::span<char> table, Random& random);

}  // namespace redoubt::fuzz
