#include "shared/platform/child_process.hpp"

#include <array>
#include <cstddef>
#include <thread>
#include <utility>
#include <vector>

#include "shared/platform/windows/api.hpp"

namespace redoubt::platform {
namespace {

using namespace std::chrono_literals;

constexpr UINT kKilled = 128 + 9;  // as a shell reports SIGKILL

// The C runtime splits a command line at spaces outside quotes. Backslashes are special only before
// a quote, where they count double.
void append_quoted(std::wstring& line, const std::wstring& word) {
  line += line.empty() ? L"\"" : L" \"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : word) {
    if (letter == L'"') line.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    line += letter;
  }
  line.append(backslashes, L'\\');
  line += L'"';
}

std::wstring command_line(const Launch& launch) {
  std::wstring line;
  append_quoted(line, std::filesystem::path(launch.program).make_preferred().wstring());
  for (const std::string& word : launch.arguments)
    append_quoted(line, std::filesystem::path(word).wstring());
  return line;
}

// Inheritable. Null if the file cannot be made, or if it has no name and we have no standard error.
Handle open_error_stream(const std::filesystem::path& file) {
  if (file.empty()) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_ERROR_HANDLE), GetCurrentProcess(), &copy,
                    0, TRUE, DUPLICATE_SAME_ACCESS);
    return own(copy);
  }
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return own(CreateFileW(file.c_str(), GENERIC_WRITE,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                         CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
}

// The handles that a child inherits. Without a list it would inherit every socket too, and hold
// them open.
class InheritedHandles {
 public:
  InheritedHandles(HANDLE output, HANDLE errors) : handles_{output, errors} {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    memory_.resize(size);
    InitializeProcThreadAttributeList(list(), 1, 0, &size);
    UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(),
                              (errors == nullptr ? 1 : 2) * sizeof(HANDLE), nullptr, nullptr);
  }
  InheritedHandles(const InheritedHandles&) = delete;
  InheritedHandles& operator=(const InheritedHandles&) = delete;
  ~InheritedHandles() { DeleteProcThreadAttributeList(list()); }

  [[nodiscard]] LPPROC_THREAD_ATTRIBUTE_LIST list() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory_.data());
  }

 private:
  std::array<HANDLE, 2> handles_;
  std::vector<std::byte> memory_;
};

// Processes in this job are killed when its last handle closes, which happens however we exit.
Handle make_job() {
  Handle job = own(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

Handle make_signal_event(DWORD process_id, Signal signal) {
  return own(CreateEventW(nullptr, FALSE, FALSE, signal_event_name(process_id, signal).c_str()));
}

// Only ntdll can suspend every thread of a process at once.
void call_kernel(const char* name, HANDLE process) {
  const auto address = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name);
  if (address != nullptr)
    reinterpret_cast<LONG(NTAPI*)(HANDLE)>(reinterpret_cast<void*>(address))(process);
}

}  // namespace

struct ChildProcess::Running {
  Handle job;
  Handle process;
  Handle output;
  // Created before the child runs, so that an early signal is not lost.
  Handle interrupt;
  Handle terminate;
};

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const Launch& launch) {
  const auto failure = [&] { return last_failure(launch.program, "cannot be run"); };
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  std::array<HANDLE, 2> ends{};
  if (!CreatePipe(ends.data(), &ends[1], &inherited, 0)) return failure();
  Handle read_end(ends[0]);
  const Handle write_end(ends[1]);
  SetHandleInformation(read_end.get(), HANDLE_FLAG_INHERIT, 0);
  const Handle errors = open_error_stream(launch.error_file);

  InheritedHandles bequest(write_end.get(), errors.get());
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdOutput = write_end.get(),
                                         .hStdError = errors.get()},
                         .lpAttributeList = bequest.list()};
  PROCESS_INFORMATION child{};
  // In its own process group the child misses the console's Ctrl-C, and its parent stops it
  // instead.
  if (!CreateProcessW(nullptr, command_line(launch).data(), nullptr, nullptr, TRUE,
                      CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT,
                      nullptr, nullptr, &startup.StartupInfo, &child)) {
    return failure();
  }
  auto running =
      std::make_unique<Running>(Running{make_job(), Handle(child.hProcess), std::move(read_end),
                                        make_signal_event(child.dwProcessId, Signal::interrupt),
                                        make_signal_event(child.dwProcessId, Signal::terminate)});
  AssignProcessToJobObject(running->job.get(), child.hProcess);
  ResumeThread(Handle(child.hThread).get());
  return std::make_unique<ChildProcess>(std::move(running));
}

ChildProcess::ChildProcess(std::unique_ptr<Running> running) : running_(std::move(running)) {}

ChildProcess::~ChildProcess() {
  signal(Signal::terminate);
  if (wait(5s)) return;
  signal(Signal::kill);
  WaitForSingleObject(running_->process.get(), INFINITE);
}

// An anonymous pipe cannot be waited on, so it is polled.
std::optional<std::string> ChildProcess::read_line(std::chrono::milliseconds timeout) const {
  HANDLE pipe = running_->output.get();
  auto deadline = std::chrono::steady_clock::now() + timeout;
  std::string line;
  for (DWORD count = 0; PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr);) {
    if (count == 0) {
      if (std::chrono::steady_clock::now() >= deadline) break;
      std::this_thread::sleep_for(5ms);
      continue;
    }
    for (char letter = 0; count > 0; --count) {
      if (DWORD taken = 0; !ReadFile(pipe, &letter, 1, &taken, nullptr)) return std::nullopt;
      if (letter == '\n') return line;
      line += letter;
    }
    deadline = std::chrono::steady_clock::now() + timeout;
  }
  return std::nullopt;
}

std::optional<int> ChildProcess::wait(std::chrono::milliseconds timeout) {
  HANDLE process = running_->process.get();
  if (DWORD status = 0;
      WaitForSingleObject(process, static_cast<DWORD>(timeout.count())) == WAIT_OBJECT_0 &&
      GetExitCodeProcess(process, &status)) {
    status_ = static_cast<int>(status);
  }
  return status_;
}

void ChildProcess::signal(Signal signal) const {
  if (status_) return;
  switch (signal) {
    case Signal::interrupt:
      SetEvent(running_->interrupt.get());
      break;
    case Signal::terminate:
      SetEvent(running_->terminate.get());
      break;
    case Signal::kill:
      TerminateProcess(running_->process.get(), kKilled);
      break;
    case Signal::freeze:
      call_kernel("NtSuspendProcess", running_->process.get());
      break;
    case Signal::thaw:
      call_kernel("NtResumeProcess", running_->process.get());
      break;
  }
}

}  // namespace redoubt::platform
