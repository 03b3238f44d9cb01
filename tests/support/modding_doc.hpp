// The examples of docs/modding.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "shared/core/file.hpp"

namespace redoubt {

struct ModdingDoc {
  ModdingDoc() {
    for (std::size_t open = text.find("```"); open != std::string::npos;) {
      const std::size_t start = text.find('\n', open) + 1;
      const std::size_t close = text.find("```", start);
      const std::string block = text.substr(start, close - start);
      const std::string first_line = block.substr(0, block.find('\n'));
      if (text.compare(open, 6, "```sh\n") == 0) {
        commands += block;
      } else if (const std::size_t path = first_line.find("data/"); path != std::string::npos) {
        files[first_line.substr(path)] = block;
      }
      open = text.find("```", close + 3);
    }
  }

  std::string text = read_file("docs/modding.md", kMebibyte).value();
  std::map<std::string, std::string> files;  // by the path in their first line
  std::string commands;                      // one to a line
};

}  // namespace redoubt
