// The part of the `maps` target that fuzzes the readers of OBJ, glTF and GLB files.
#pragma once

#include "tests/fuzz/target.hpp"

namespace redoubt::fuzz {

std::vector<Reader> mesh_readers();

}  // namespace redoubt::fuzz
