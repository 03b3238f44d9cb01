// Runs one of the built programs to its end, as a user would.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "shared/platform/child_process.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::app {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Ending {
  std::optional<int> status;
  std::string output;
  std::string log;
};

inline Ending run(const std::string& program, const Words& arguments) {
  constexpr std::chrono::minutes kPatience{25};  // a whole campaign under qemu takes minutes
  const ScratchFolder folder;
  const auto child =
      platform::ChildProcess::start({REDOUBT_BIN "/" + program, arguments, folder.path("log")})
          .value();
  std::string output;
  while (const auto line = child->read_line(kPatience)) output += *line + "\n";
  return {child->wait(kPatience), output, folder.read("log")};
}

inline Json json_of(const Ending& ending) {
  EXPECT_EQ(ending.status, 0) << ending.log;
  return Json::parse(ending.output);
}

}  // namespace redoubt::app
