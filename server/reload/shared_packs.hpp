// Keeps a cluster's table of mode packs in step with this server's folder, and loads the packs that
// other servers put there. docs/cluster.md has the rules.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/reload/loader.hpp"
#include "server/reload/watched_folder.hpp"
#include "server/sql/postgres.hpp"

namespace redoubt::reload {

// This server's files, by their names in the table.
using LocalPacks = std::map<std::string, WatchedFolder::Entry*>;

class SharedPacks {
 public:
  explicit SharedPacks(sql::Postgres& database) : database_(database) {}

  // After an error it offers what it did before, and the next call catches up.
  void sync(const LocalPacks& local, Loader& loader, const Poll& poll);

  // The packs to offer, in order of name. It adds notes on those of `local` that are not shared.
  [[nodiscard]] std::vector<Source*> sources(const LocalPacks& local,
                                             std::vector<host::ContentNote>& notes);

 private:
  struct Version {
    std::int64_t modified_unix_s = 0;
    std::string digest;

    auto operator<=>(const Version&) const = default;
  };
  using Versions = std::map<std::string, Version>;

  struct Shared {
    std::string digest;  // of the last one that was loaded, or failed to
    Source source;
    bool is_missing = false;
    Retry retry;
  };

  struct FailedUpload {
    Error error;
    Retry retry;
  };

  [[nodiscard]] Result<Versions> list();
  // These three return whether they may have changed the table.
  [[nodiscard]] Result<bool> withdraw(const LocalPacks& local);
  [[nodiscard]] bool publish(const LocalPacks& local, const Versions& table, const Poll& poll);
  [[nodiscard]] Result<bool> upload(const std::string& name, const std::filesystem::path& file,
                                    const std::string& digest, const Versions& table);
  [[nodiscard]] Result<> follow(const Versions& table, const LocalPacks& local, Loader& loader,
                                const Poll& poll);

  sql::Postgres& database_;
  std::map<std::string, std::string> held_;  // the digest that each local file had at the last sync
  std::map<std::string, Shared> shared_;
  std::map<std::string, FailedUpload> failed_uploads_;  // by digest
  std::optional<Error> error_;
};

}  // namespace redoubt::reload
