#include "server/replay/archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "server/replay/folder.hpp"
#include "server/replay/recorder.hpp"
#include "server/store/compression.hpp"
#include "server/stream/welcome.hpp"
#include "shared/platform/disk.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::replay {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kWritePeriod{1};
constexpr std::chrono::minutes kSweepPeriod{1};

}  // namespace

struct Archive::Recording {
  store::Origin origin;
  std::shared_ptr<const store::PackedMap> map;
  fs::path path;
  std::shared_ptr<ReplayBuffer> buffer;
  // The match sets these two before the buffer has anything to collect.
  stream::SplitMessage welcome;
  std::uint64_t simulation = 0;
  std::unique_ptr<platform::AppendFile> file;
  std::uint64_t bytes = 0;

  // Opens the file, and truncates it to `bytes`.
  [[nodiscard]] Result<> open() {
    std::error_code shown_by_open;
    fs::create_directories(path.parent_path(), shown_by_open);
    return platform::AppendFile::open(path, bytes).map([&](auto opened) {
      file = std::move(opened);
    });
  }

  // Appends all of the bytes or none.
  [[nodiscard]] Result<> append(store::ByteView more) {
    Result<> appended = file ? Result<>() : open();
    if (appended) appended = file->append(more);
    std::error_code ignored;  // a torn end is readable too
    if (appended) {
      bytes += more.size();
    } else if (bytes == 0) {
      fs::remove(path, ignored);
    } else {
      fs::resize_file(path, bytes, ignored);
    }
    return appended;
  }
};

Archive::Archive(ArchiveOptions options)
    : options_(std::move(options)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

Archive::~Archive() = default;

std::unique_ptr<match::MatchObserver> Archive::record(
    const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
    std::optional<Tick> recovered_from) {
  if (recovered_from >= kMaxReplayTicks) return nullptr;
  const std::string& id = origin.match_id;
  const auto recording =
      std::make_shared<Recording>(Recording{origin, map, replay_path(options_.folder, id)});

  const std::scoped_lock disk(disk_);
  if (const SharedRecording earlier = find(id)) {  // left by an abandoned recovery
    earlier->buffer->end(/*for_good=*/false);
    write(*earlier);
  }
  const Result<ReplayIndex> held = reopen(*recording, recovered_from);
  if (!held) report(id, held.error());
  if (!held || held->summary.closed) return nullptr;

  recording->buffer = std::make_shared<ReplayBuffer>(
      *held, recovered_from.value_or(0), std::bind_front(&Archive::request_flush, this, id));
  const std::scoped_lock lock(mutex_);
  recordings_[id] = recording;
  const auto opened = [weak = std::weak_ptr(recording)](const game::Game& game) {
    const SharedRecording alive = weak.lock();
    if (!alive) return;
    alive->welcome = game.welcome({.match_id = alive->origin.match_id});
    alive->simulation = game.type().simulation_version();
  };
  return std::make_unique<Recorder>(recording->buffer, recovered_from.has_value(), opened);
}

Result<ReplayIndex> Archive::reopen(Recording& recording, std::optional<Tick> tick) {
  std::error_code absent;
  const std::uint64_t size = fs::file_size(recording.path, absent);
  if (absent || size == 0) return {};
  if (!tick) return fail(recording.path.string(), "an earlier match had the same id");

  std::ifstream stream(recording.path, std::ios::binary);
  Result<ReplayReader> reader = ReplayReader::open(stream, recording.path.string());
  if (!reader) return fail(reader.error());
  Result<Rewind> rewind = reader->rewind(*tick);
  if (!rewind) return fail(rewind.error());
  if (rewind->kept.summary.closed) return std::move(rewind->kept);

  recording.bytes = rewind->kept.end;
  Result<> done = recording.open();
  if (const std::optional<Chunk>& remnant = rewind->remnant; done && remnant) {
    store::Bytes bytes;
    append_chunk(bytes, *remnant);
    done = recording.append(bytes);
  }
  bytes_ = bytes_ - std::min<std::uint64_t>(bytes_, size) + recording.bytes;
  return done.and_then([&] { return reader->index(std::move(rewind->kept)); });
}

void Archive::run(const std::stop_token& stop) {
  platform::name_thread("replays");
  Clock::time_point next_write = Clock::now() + kWritePeriod;
  Clock::time_point next_sweep = Clock::now();
  while (!stop.stop_requested()) {
    if (Clock::now() >= next_sweep) {
      sweep();
      next_sweep = Clock::now() + kSweepPeriod;
    }
    for (const std::string& id : wait_for_flush_requests(stop, next_write)) {
      const std::scoped_lock disk(disk_);
      if (const SharedRecording recording = find(id)) write(*recording);
    }
    if (Clock::now() >= next_write) {
      write_all();
      next_write = Clock::now() + kWritePeriod;
    }
  }
  write_all();
}

void Archive::request_flush(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  flush_requested_.push_back(id);
  flush_requested_cv_.notify_one();
}

std::vector<std::string> Archive::wait_for_flush_requests(const std::stop_token& stop,
                                                          Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  flush_requested_cv_.wait_until(lock, stop, deadline,
                                 [this] { return !flush_requested_.empty(); });
  return std::exchange(flush_requested_, {});
}

void Archive::write_all() {
  const std::scoped_lock disk(disk_);
  // The map changes only under `disk_`, and write() may erase the current element.
  for (auto next = recordings_.begin(); next != recordings_.end();) {
    const SharedRecording recording = (next++)->second;
    write(*recording);
  }
}

void Archive::write(Recording& recording) {
  auto [chunks, state] = recording.buffer->collect();
  Result<> written = chunks.empty() ? Result<>() : append(recording, std::move(chunks));
  if (written && state == ReplayBuffer::State::overflowed) {
    written = fail(recording.path.string(), "the disk is too slow");
  }
  if (written && state == ReplayBuffer::State::recording) return;

  if (!written) report(recording.origin.match_id, written.error());
  recording.buffer->end(/*for_good=*/false);
  const std::scoped_lock lock(mutex_);
  recordings_.erase(recording.origin.match_id);
}

Result<> Archive::append(Recording& recording, std::vector<ReplayBuffer::PendingChunk> chunks) {
  store::Bytes bytes;
  if (recording.bytes == 0) {
    bytes = replay_preamble(recording.origin, recording.map->bytes, *recording.welcome.joined());
  }
  for (auto& [chunk, messages] : chunks) {
    chunk.simulation = recording.simulation;
    if (!messages.empty()) chunk.messages = store::compress(messages, store::Effort::low);
    append_chunk(bytes, chunk);
  }
  return make_room(recording, bytes.size())
      .and_then([&] { return recording.append(bytes); })
      .map([&] { bytes_ += bytes.size(); });
}

Result<> Archive::make_room(const Recording& recording, std::uint64_t bytes) {
  const std::uint64_t limit = std::min(options_.max_file_bytes, options_.max_bytes);
  if (recording.bytes + bytes > limit) {
    return fail(recording.path.string(), fmt::format("a replay may have at most {} bytes", limit));
  }
  if (bytes_ + bytes <= options_.max_bytes) return {};
  // Free some extra, or every later write would have to list the folder.
  sweep_down_to(options_.max_bytes - std::max(bytes, options_.max_bytes / 20));
  if (bytes_ + bytes <= options_.max_bytes) return {};
  return fail(options_.folder.string(), "the matches being recorded fill it",
              "raise replay_max_mb");
}

void Archive::sweep() {
  const std::scoped_lock disk(disk_);
  sweep_down_to(options_.max_bytes);
}

void Archive::sweep_down_to(std::uint64_t bytes) {
  const Retention retention{bytes, options_.max_files, options_.now() - options_.max_age};
  bytes_ = sweep_replays(options_.folder, retention, std::bind_front(&Archive::is_recording, this));
}

void Archive::report(const std::string& id, const Error& error) {
  ++write_errors_;
  log::warn(log::MatchId{id}, "recording stops: {}", error.message());
}

bool Archive::is_recording(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return recordings_.contains(id);
}

Archive::SharedRecording Archive::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = recordings_.find(id);
  return found == recordings_.end() ? nullptr : found->second;
}

}  // namespace redoubt::replay
