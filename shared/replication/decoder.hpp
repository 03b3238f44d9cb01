// Follows the region streams that one client is sent.
#pragma once

#include "shared/replication/entities.hpp"

namespace redoubt::replication {

class Decoder {};

}  // namespace redoubt::replication
