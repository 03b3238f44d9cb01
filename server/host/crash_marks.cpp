#include "server/host/crash_marks.hpp"

#include <array>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "shared/platform/fatal_signals.hpp"
#include "shared/platform/sleep.hpp"

namespace redoubt::host {

struct CrashScope::Slot {
  std::atomic<const char*> path = nullptr;  // null while the slot is free
  std::atomic<bool> has_crashed = false;
  std::mutex mutex;  // guards the other fields, and freeing the slot
  std::optional<Clock::time_point> since;
  bool marked = false;
};

namespace {

// Exceeds the maximum number of tick and recovery threads. A signal handler cannot take a lock, so
// the table is fixed.
std::array<CrashScope::Slot, 300> slots;

void mark_at_crash() {
  if (const char* own_path = engine::JobLabel::current()) {
    platform::touch_file(own_path);
    return;
  }
  for (const CrashScope::Slot& slot : slots) {
    if (const char* path = slot.path) platform::touch_file(path);
  }
}

std::atomic<std::chrono::milliseconds> crash_grace;

void flag_at_crash() {
  const char* own_path = engine::JobLabel::current();
  bool has_suspect = false;
  for (CrashScope::Slot& slot : slots) {
    const char* path = slot.path;
    if (path == nullptr || (own_path != nullptr && own_path != path)) continue;
    slot.has_crashed = has_suspect = true;
  }
  if (has_suspect) std::this_thread::sleep_for(crash_grace.load());
}

}  // namespace

CrashScope::CrashScope(const std::string& mark_path, Clock::time_point now)
    : label_(mark_path.empty() ? nullptr : mark_path.c_str()) {
  if (mark_path.empty()) return;
  for (Slot& slot : slots) {
    const char* free = nullptr;
    if (!slot.path.compare_exchange_strong(free, mark_path.c_str())) continue;
    slot_ = &slot;
    const std::scoped_lock lock(slot.mutex);
    slot.since = now;
    return;
  }
}

CrashScope::~CrashScope() {
  if (slot_ == nullptr) return;
  const std::scoped_lock lock(slot_->mutex);
  std::error_code ignored;
  if (std::exchange(slot_->marked, false)) std::filesystem::remove(slot_->path.load(), ignored);
  slot_->since.reset();
  slot_->has_crashed = false;
  slot_->path = nullptr;
}

void mark_long_scopes(Clock::time_point now) {
  for (CrashScope::Slot& slot : slots) {
    if (slot.path == nullptr) continue;
    const std::scoped_lock lock(slot.mutex);
    if (!slot.since || now - *slot.since < kSuspiciousTick) continue;
    if (!std::exchange(slot.marked, true)) platform::touch_file(slot.path);
  }
}

void watch_crash_scopes(const std::stop_token& stop) {
  static std::once_flag installed;
  std::call_once(installed, platform::on_fatal_signal, mark_at_crash);
  while (platform::sleep_unless_stopped(std::chrono::milliseconds(250), stop)) {
    mark_long_scopes(Clock::now());
  }
}

void linger_at_crash(std::chrono::milliseconds grace) {
  crash_grace = grace;
  static std::once_flag installed;
  std::call_once(installed, platform::on_fatal_signal, flag_at_crash);
}

std::vector<std::string> suspect_scopes(Clock::time_point now) {
  std::vector<std::string> marks;
  for (CrashScope::Slot& slot : slots) {
    if (slot.path == nullptr) continue;
    const std::scoped_lock lock(slot.mutex);
    if (slot.since && (slot.has_crashed || now - *slot.since >= kSuspiciousTick)) {
      marks.emplace_back(slot.path.load());
    }
  }
  return marks;
}

}  // namespace redoubt::host
