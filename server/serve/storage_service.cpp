#include "server/serve/storage_service.hpp"

#include <utility>

#include "server/host/crash_marks.hpp"
#include "server/sql/migrations.hpp"
#include "server/store/folder_storage.hpp"

namespace redoubt::serve {

Result<std::unique_ptr<sql::Postgres>> open_database(const config::Settings& settings) {
  if (settings.database_url.empty()) return nullptr;
  return sql::open_cluster_database(settings.database_url).map_error([&](Error error) {
    if (error.place.empty()) error.place = settings.places.at("database_url");
    return error;
  });
}

Result<StorageService> StorageService::open(const config::Settings& settings,
                                            sql::Postgres* database, net::Server& server,
                                            store::PostgresStorage::Flush flush) {
  if (database != nullptr) {
    return ClusterMember::join(settings, *database, server, std::move(flush))
        .map([](std::unique_ptr<ClusterMember> member) {
          return StorageService{std::move(member)};
        });
  }
  if (settings.data_dir.empty()) return StorageService{};
  return StorageService{nullptr, std::make_unique<store::FolderStorage>(settings.data_dir),
                        std::jthread(host::watch_crash_scopes)};
}

}  // namespace redoubt::serve
