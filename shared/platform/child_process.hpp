// A child process that we start, read from and stop. It inherits none of our files or sockets and,
// except on macOS, never outlives us.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shared/core/result.hpp"

namespace redoubt::platform {

enum class Signal { interrupt, terminate, kill, freeze, thaw };

struct Launch {
  std::filesystem::path program;  // without .exe
  std::vector<std::string> arguments;
  std::filesystem::path error_file;  // receives its stderr; if empty, it shares ours
};

class ChildProcess {
 public:
  struct Running;

  // The child ends with the calling thread, at the latest.
  [[nodiscard]] static Result<std::unique_ptr<ChildProcess>> start(const Launch& launch);

  explicit ChildProcess(std::unique_ptr<Running> running);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Asks the child to stop, and kills it if it does not.
  ~ChildProcess();

  // Returns the next line of the child's stdout, or nullopt at end of file or on timeout.
  [[nodiscard]] std::optional<std::string> read_line(std::chrono::milliseconds timeout) const;
  // Returns the exit status, 128 plus the fatal signal, or nullopt if the child is still running.
  [[nodiscard]] std::optional<int> wait(std::chrono::milliseconds timeout);
  // On Windows, `interrupt` and `terminate` work only on a program that called prepare_process().
  void signal(Signal signal) const;

 private:
  std::unique_ptr<Running> running_;
  std::optional<int> status_;
};

}  // namespace redoubt::platform
