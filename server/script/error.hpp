// How C++ that a script has called refuses it.
#pragma once

#include <stdexcept>
#include <string>

namespace redoubt::script {

// The script sees it as a Lua error, at the line of the call.
class ScriptError : public std::runtime_error {
 public:
  explicit ScriptError(const std::string& cause, int line = 0)
      : std::runtime_error(cause), line_(line) {}

  // Not 0 if the cause lies at another line than the running one.
  [[nodiscard]] int line() const { return line_; }

 private:
  int line_;
};

}  // namespace redoubt::script
