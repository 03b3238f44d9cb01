// The bytes of a match's origin, map and checkpoints. In the readers, `place` names them in errors.
#pragma once

#include <string>

#include "server/store/journal_file.hpp"
#include "server/store/origin.hpp"
#include "server/store/packed_map.hpp"

namespace redoubt::store {

// In both, `head` has the tick, the roster state and the receipts.
struct Save {
  Entry head;
  game::StateEncoder encode_state;
};

struct Checkpoint {
  Entry head;
  Bytes state;
};

// Memory that a large match's checkpoints reuse, since faulting it in costs more than filling it.
class CheckpointEncoder {
 public:
  // The bytes last until the next call.
  [[nodiscard]] const Bytes& encode(const Save& save);
  // Frees the memory, unless the match is large.
  void trim();

 private:
  [[nodiscard]] bool is_large() const;

  Bytes state_;
  Bytes file_;
};

[[nodiscard]] Bytes origin_file(const Origin& origin);
[[nodiscard]] Bytes map_file(const PackedMap& map);

[[nodiscard]] Result<Origin> read_origin_file(ByteView file, const std::string& place);
// Returns a PackedMap's bytes.
[[nodiscard]] Result<Bytes> read_map_file(ByteView file, const std::string& place);
[[nodiscard]] Result<Checkpoint> read_checkpoint_file(ByteView file, const std::string& place);

}  // namespace redoubt::store
