// The numbers of the wire protocol that its schema cannot hold. See docs/protocol.md.
#pragma once

#include <cstddef>
#include <cstdint>

namespace redoubt::wire {

inline constexpr std::uint16_t kProtocolVersion = 1;
inline constexpr std::size_t kMaxClientMessageBytes = 4096;
inline constexpr std::size_t kMaxServerMessageBytes = std::size_t{64} * 1024 * 1024;
inline constexpr std::size_t kMaxNameCharacters = 32;
inline constexpr std::size_t kMaxClientKeyBytes = 64;
inline constexpr std::size_t kMaxBuildsInPreview = 64;
inline constexpr float kMaxMapSideM = 8192;

}  // namespace redoubt::wire
