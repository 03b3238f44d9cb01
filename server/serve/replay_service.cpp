#include "server/serve/replay_service.hpp"

#include "server/replay/folder_store.hpp"
#include "server/replay/postgres_store.hpp"

namespace redoubt::serve {
namespace {

constexpr std::size_t kMaxReplaysInCluster = 1'000'000;
constexpr std::chrono::seconds kReplayFlushTimeout{2};

std::unique_ptr<replay::Archive> open_archive(const config::Settings& settings,
                                              replay::ReplayStore* store, bool is_cluster,
                                              replay::Archive::KeptLongest kept_longest) {
  if (store == nullptr || settings.replay_max_mb == 0) return nullptr;
  replay::ArchiveOptions options{static_cast<std::uint64_t>(settings.replay_max_mb) << 20U,
                                 std::chrono::days(settings.replay_max_days)};
  if (is_cluster) options.max_replays = kMaxReplaysInCluster;
  return std::make_unique<replay::Archive>(*store, options, std::move(kept_longest));
}

}  // namespace

std::unique_ptr<replay::ReplayStore> open_replay_store(const config::Settings& settings,
                                                       sql::Postgres* database) {
  if (database != nullptr) return std::make_unique<replay::PostgresStore>(*database);
  if (settings.data_dir.empty()) return nullptr;
  return std::make_unique<replay::FolderStore>(std::filesystem::path(settings.data_dir) /
                                               replay::kReplayFolder);
}

ReplayService::ReplayService(const config::Settings& settings, net::Server& server,
                             sql::Postgres* database, replay::Archive::KeptLongest kept_longest)
    : store_(open_replay_store(settings, database)),
      archive_(open_archive(settings, store_.get(), database != nullptr, std::move(kept_longest))),
      routes_(store_.get()) {
  server.add_routes(net::Listener::play, std::ref(routes_));
}

match::MakeObserver ReplayService::make_observer() const {
  return [this](const auto& origin, const auto& map, std::optional<Tick> recovered_from,
                std::int64_t epoch) {
    return archive_ ? archive_->record(origin, map, recovered_from, epoch) : nullptr;
  };
}

void ReplayService::flush() {
  if (archive_) archive_->flush_ended(kReplayFlushTimeout);
}

void ReplayService::flush_match(const std::string& id) {
  if (archive_) archive_->flush({id}, kReplayFlushTimeout);
}

void ReplayService::add_readings(telemetry::Readings& readings) const {
  if (!archive_) return;
  readings.replay_bytes = archive_->bytes();
  readings.replay_write_errors = archive_->write_errors();
}

}  // namespace redoubt::serve
