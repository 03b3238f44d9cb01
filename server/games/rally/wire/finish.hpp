// Helpers for writing rally's tables.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include "server/game/command.hpp"

namespace redoubt::rally {

template <class Table>
[[nodiscard]] game::Bytes finish(flatbuffers::FlatBufferBuilder& builder,
                                 flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

template <class Flag>
[[nodiscard]] unsigned bit(bool is_set, Flag flag) {
  return is_set ? static_cast<unsigned>(flag) : 0;
}

}  // namespace redoubt::rally
