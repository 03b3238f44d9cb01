#include "server/serve/replay_service.hpp"

namespace redoubt::serve {
namespace {

std::filesystem::path folder_of(const config::Settings& settings) {
  return settings.data_dir.empty() ? "" : std::filesystem::path(settings.data_dir) / "replays";
}

std::unique_ptr<replay::Archive> open_archive(const config::Settings& settings) {
  if (settings.data_dir.empty() || settings.replay_max_mb == 0) return nullptr;
  return std::make_unique<replay::Archive>(replay::ArchiveOptions{
      folder_of(settings), static_cast<std::uint64_t>(settings.replay_max_mb) << 20U,
      std::chrono::days(settings.replay_max_days)});
}

}  // namespace

ReplayService::ReplayService(const config::Settings& settings, net::Server& server,
                             sql::Postgres* /*database*/)
    : archive_(open_archive(settings)), routes_(folder_of(settings), [this](const std::string& id) {
        return archive_ && archive_->is_recording(id);
      }) {
  server.add_routes(net::Listener::play, std::ref(routes_));
}

match::MakeObserver ReplayService::make_observer() const {
  return [this](const auto& origin, const auto& map, std::optional<Tick> recovered_from,
                std::int64_t /*epoch*/) {
    return archive_ ? archive_->record(origin, map, recovered_from) : nullptr;
  };
}

void ReplayService::flush() {
  if (archive_) archive_->write_all();
}

void ReplayService::add_readings(telemetry::Readings& readings) const {
  if (!archive_) return;
  readings.replay_bytes = archive_->bytes();
  readings.replay_write_errors = archive_->write_errors();
}

}  // namespace redoubt::serve
