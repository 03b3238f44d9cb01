// Tickets that other code signed, by name.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::net {

inline constexpr const char* kFixtureKey = "a key for tests, of 32 bytes or more";

inline std::string ticket_fixture(std::string_view name) {
  for (const char* file :
       {"tests/net/fixtures/tickets_v1.txt", "tests/net/fixtures/tickets_claims.txt"}) {
    LineReader lines(read_file(file, kMebibyte).value());
    while (std::optional<Line> line = lines.next()) {
      if (take_word(line->text) == name) return std::string(trim(line->text));
    }
  }
  ADD_FAILURE() << "no ticket is called " << name;
  return {};
}

}  // namespace redoubt::net
