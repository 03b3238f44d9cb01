// The program that the tests of ChildProcess start. It prints each argument on a line. With none,
// it waits for a signal, and ends with its number.
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "shared/platform/process.hpp"

int main(int argc, char** argv) {
  redoubt::platform::prepare_process();
  for (int i = 1; i < argc; ++i) std::puts(argv[i]);
  std::fputs("err\n", stderr);
  if (argc > 1) return 3;

  static std::atomic<int> received = 0;
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int it) { received = it; });
  std::puts("waiting");
  std::fflush(stdout);
  for (int i = 0; i < 6000 && received == 0; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return received;
}
