#include "server/store/folder_storage.hpp"

#include <ranges>
#include <utility>

#include "server/store/journal_appender.hpp"

namespace redoubt::store {

FolderStorage::FolderStorage(const std::filesystem::path& data_dir, FileSystem& files,
                             std::uint64_t segment_bytes)
    : data_dir_(data_dir), files_(files), log_(data_dir, files, segment_bytes) {}

Result<MatchStores> FolderStorage::inherited_matches() {
  return find_stored_matches(data_dir_, files_).map([](const std::vector<MatchFolder>& folders) {
    std::multimap<std::uintmax_t, MatchStores::value_type> by_size;
    for (const MatchFolder& folder : folders) {
      by_size.emplace(folder.contents().value_or(MatchStore::Contents{}).bytes,
                      std::make_shared<MatchFolder>(folder));
    }
    const auto sorted = std::views::values(by_size);
    return MatchStores(sorted.begin(), sorted.end());
  });
}

std::shared_ptr<const MatchStore> FolderStorage::add_match(const std::string& id,
                                                           const std::string& /*opener*/) {
  return std::make_shared<MatchFolder>(data_dir_, id, files_);
}

std::unique_ptr<JournalWriter> FolderStorage::open_journal(const MatchStore& match,
                                                           JournalStart start) {
  return std::make_unique<JournalAppender>(MatchFolder(data_dir_, match.match_id(), files_),
                                           std::move(start), log_);
}

Result<RefusedMatches> FolderStorage::commit() {
  return log_.commit().map([] { return RefusedMatches{}; });
}

}  // namespace redoubt::store
