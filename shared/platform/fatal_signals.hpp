// Runs a handler when the process crashes on a bad address, a bad instruction or abort().
#pragma once

namespace redoubt::platform {

// The handler runs on the thread that crashed, and the process then dies as it would have. It may
// use lock-free atomics and the function below, and nothing else. Call this once.
void on_fatal_signal(void (*handler)());

// Makes an empty file, if it can. It is safe in a signal handler.
void touch_file(const char* path);

}  // namespace redoubt::platform
