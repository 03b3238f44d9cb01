#include "shared/platform/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include "shared/platform/posix/kernel.hpp"

namespace redoubt::platform {
namespace {

using namespace std::chrono_literals;

// Runs between fork and exec, where only async-signal-safe calls are allowed.
[[noreturn]] void become(const std::vector<char*>& argv, int output, const char* error_file,
                         pid_t parent) {
  // In its own process group the child misses the terminal's Ctrl-C, and its parent stops it
  // instead.
  setpgid(0, 0);
  kernel::die_with_parent();
  dup2(output, STDOUT_FILENO);
  if (*error_file != '\0') dup2(creat(error_file, S_IRUSR | S_IWUSR), STDERR_FILENO);
  kernel::close_all_but_standard_streams();
  if (getppid() == parent) execv(argv.front(), argv.data());
  _exit(127);
}

int number_of(Signal signal) {
  switch (signal) {
    case Signal::interrupt:
      return SIGINT;
    case Signal::terminate:
      return SIGTERM;
    case Signal::kill:
      return SIGKILL;
    case Signal::freeze:
      return SIGSTOP;
    case Signal::thaw:
      return SIGCONT;
  }
  return 0;
}

}  // namespace

struct ChildProcess::Running {
  pid_t id = 0;
  int output = 0;
};

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const Launch& launch) {
  const auto failure = [&](int error) {
    return fail(launch.program.string(),
                "cannot be run: " + std::generic_category().message(error));
  };
  std::vector<std::string> words{launch.program.string()};
  words.insert(words.end(), launch.arguments.begin(), launch.arguments.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  int read_end = 0;
  int write_end = 0;
  if (access(argv.front(), X_OK) != 0 || !kernel::open_pipe(read_end, write_end))
    return failure(errno);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) become(argv, write_end, launch.error_file.c_str(), parent);
  const int error = errno;
  close(write_end);
  if (child > 0)
    return std::make_unique<ChildProcess>(std::make_unique<Running>(Running{child, read_end}));
  close(read_end);
  return failure(error);
}

ChildProcess::ChildProcess(std::unique_ptr<Running> running) : running_(std::move(running)) {}

ChildProcess::~ChildProcess() {
  signal(Signal::terminate);
  if (!wait(5s)) {
    signal(Signal::kill);
    waitpid(running_->id, nullptr, 0);
  }
  close(running_->output);
}

std::optional<std::string> ChildProcess::read_line(std::chrono::milliseconds timeout) const {
  std::string line;
  pollfd readable{running_->output, POLLIN, 0};
  char letter = 0;
  while (poll(&readable, 1, static_cast<int>(timeout.count())) == 1 &&
         read(running_->output, &letter, 1) == 1) {
    if (letter == '\n') return line;
    line += letter;
  }
  return std::nullopt;
}

std::optional<int> ChildProcess::wait(std::chrono::milliseconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!status_) {
    if (int status = 0; waitpid(running_->id, &status, WNOHANG) == running_->id) {
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (std::chrono::steady_clock::now() >= deadline) {
      break;
    } else {
      std::this_thread::sleep_for(5ms);
    }
  }
  return status_;
}

// Once the child has been reaped, its pid may belong to another process.
void ChildProcess::signal(Signal signal) const {
  if (!status_) kill(running_->id, number_of(signal));
}

}  // namespace redoubt::platform
