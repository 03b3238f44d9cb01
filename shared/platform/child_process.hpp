// A program that this one starts, reads from and ends. It inherits none of our files and sockets,
// and but for macOS, it never outlives us.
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
  std::filesystem::path error_file;  // takes its standard error; if empty, it shares ours
};

class ChildProcess {
 public:
  struct Running;

  // The child ends with the calling thread, at the latest.
  [[nodiscard]] static Result<std::unique_ptr<ChildProcess>> start(const Launch& launch);

  explicit ChildProcess(std::unique_ptr<Running> running);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Asks it to stop, and kills it if it will not.
  ~ChildProcess();

  // The next line of its standard output. Nothing, if that has ended or has been silent too long.
  [[nodiscard]] std::optional<std::string> read_line(std::chrono::milliseconds timeout) const;
  // Its exit status, or 128 plus the signal that ended it. Nothing, if it is still running.
  [[nodiscard]] std::optional<int> wait(std::chrono::milliseconds timeout);
  // On Windows, only a program that has called prepare_process() heeds the first two.
  void signal(Signal signal) const;

 private:
  std::unique_ptr<Running> running_;
  std::optional<int> status_;
};

}  // namespace redoubt::platform
