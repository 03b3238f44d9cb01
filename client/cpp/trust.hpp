// The certificate authorities that a client believes when it speaks TLS.
#pragma once

#include <filesystem>
#include <memory>

#include "shared/core/result.hpp"

namespace redoubt::client {

struct Authorities;

// Null stands for the system's own.
using Trust = std::shared_ptr<Authorities>;

// Those in a PEM file of up to 4 MiB, and no others.
[[nodiscard]] Result<Trust> read_trust(const std::filesystem::path& pem_file);

}  // namespace redoubt::client
