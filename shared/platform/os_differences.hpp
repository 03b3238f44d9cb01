// File permission and socket behaviour that differs between operating systems.
#pragma once

#include <filesystem>

namespace redoubt::platform {

// Whether the file's permissions let in anyone but its owner and the system's administrators.
[[nodiscard]] bool others_can_read(const std::filesystem::path& file);

// On Windows, a file that inherits its folder's permissions becomes its owner's alone, if it exists
// and may be changed. On the other systems a file inherits none.
void drop_inherited_access(const std::filesystem::path& file);

// Whether a listener should set SO_REUSEADDR. Elsewhere that lets a restarted server have its port
// back; on Windows it would let a second server share the first one's.
[[nodiscard]] bool should_reuse_addresses();

}  // namespace redoubt::platform
