// A single server's matches, in its data folder.
#pragma once

#include <filesystem>

#include "server/store/commit_log.hpp"
#include "server/store/storage.hpp"

namespace redoubt::store {

class FolderStorage final : public Storage {
 public:
  explicit FolderStorage(const std::filesystem::path& data_dir,
                         FileSystem& files = local_file_system(),
                         std::uint64_t segment_bytes = kCommitLogSegmentBytes);

  // The writing threads mostly block, and file systems batch concurrent syncs.
  [[nodiscard]] Tuning tuning() const override { return {8, std::chrono::milliseconds(8)}; }
  [[nodiscard]] Result<MatchStores> inherited_matches() override;
  [[nodiscard]] Result<UnreadyMatches> prepare_recovery() override { return log_.mend_journals(); }
  [[nodiscard]] std::shared_ptr<const MatchStore> add_match(const std::string& id,
                                                            const std::string& opener) override;
  [[nodiscard]] std::unique_ptr<JournalWriter> open_journal(const MatchStore& match,
                                                            JournalStart start) override;
  [[nodiscard]] Result<RefusedMatches> commit() override;
  void close() override { log_.close(); }

 private:
  const std::filesystem::path data_dir_;
  FileSystem& files_;
  CommitLog log_;
};

}  // namespace redoubt::store
