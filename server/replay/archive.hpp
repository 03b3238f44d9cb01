// Records every match into one folder, from one thread, and keeps that folder within its limits.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/match/observer.hpp"
#include "server/replay/buffer.hpp"

namespace redoubt::replay {

struct ArchiveOptions {
  std::filesystem::path folder;  // made when there is something to put in it
  std::uint64_t max_bytes = 0;
  std::chrono::days max_age{30};
  std::uint64_t max_file_bytes = std::uint64_t{512} << 20U;
  std::size_t max_files = 10'000;
  std::function<std::filesystem::file_time_type()> now =
      std::filesystem::file_time_type::clock::now;
};

// Thread-safe. It must outlive its observers, and writes their remaining data when destroyed.
class Archive {
 public:
  explicit Archive(ArchiveOptions options);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive();

  // A MakeObserver. Null if the match's replay is finished, or its file cannot be appended to.
  [[nodiscard]] std::unique_ptr<match::MatchObserver> record(
      const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
      std::optional<Tick> recovered_from);

  // The archive's thread calls write_all() every second and sweep() every minute.
  void write_all();
  void sweep();

  // These three never wait for the disk.
  [[nodiscard]] bool is_recording(const std::string& id) const;
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t write_errors() const { return write_errors_; }

 private:
  struct Recording;
  using Clock = std::chrono::steady_clock;
  using SharedRecording = std::shared_ptr<Recording>;

  void run(const std::stop_token& stop);
  void request_flush(const std::string& id);
  [[nodiscard]] std::vector<std::string> wait_for_flush_requests(const std::stop_token& stop,
                                                                 Clock::time_point deadline);
  [[nodiscard]] SharedRecording find(const std::string& id) const;

  // Call these with `disk_` locked.
  [[nodiscard]] Result<ReplayIndex> reopen(Recording& recording, std::optional<Tick> tick);
  void write(Recording& recording);
  [[nodiscard]] Result<> append(Recording& recording,
                                std::vector<ReplayBuffer::PendingChunk> chunks);
  [[nodiscard]] Result<> make_room(const Recording& recording, std::uint64_t bytes);
  void sweep_down_to(std::uint64_t bytes);
  void report(const std::string& id, const Error& error);

  const ArchiveOptions options_;
  std::mutex disk_;  // locked before `mutex_`
  mutable std::mutex mutex_;
  std::map<std::string, SharedRecording> recordings_;
  std::vector<std::string> flush_requested_;  // recordings to write ahead of schedule
  std::condition_variable_any flush_requested_cv_;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> write_errors_ = 0;
  std::jthread thread_;
};

}  // namespace redoubt::replay
