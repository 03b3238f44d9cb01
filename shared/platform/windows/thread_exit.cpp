// MinGW keeps two lists for a thread that ends: thread_local objects to destroy, and their memory
// to free. It goes through them in the order that the process first used them, which left alone
// is the wrong one. So this uses the list of destructors before anything else runs.
#include <cxxabi.h>

extern "C" [[gnu::constructor(101)]] void redoubt_order_thread_exit() {
  abi::__cxa_thread_atexit([](void* /*object*/) {}, nullptr, nullptr);
}
