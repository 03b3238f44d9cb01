// The files from which one match can be resumed. docs/storage.md describes them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/store/file_system.hpp"
#include "server/store/match_store.hpp"

namespace redoubt::store {

// It holds only paths.
class MatchFolder final : public MatchStore {
 public:
  using Path = std::filesystem::path;

  MatchFolder(Path data_dir, std::string match_id, FileSystem& files = local_file_system());

  [[nodiscard]] FileSystem& files() const { return *files_; }
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path journal_path(Tick start) const { return path_of(Part::journal(start)); }
  [[nodiscard]] Path checkpoint_path(Tick tick) const { return path_of(Part::checkpoint(tick)); }
  // A file of this name says that the server crashed in this match's code.
  [[nodiscard]] Path crash_mark_path() const { return path_ / "crashed"; }

  // Atomically creates the folder with its origin and first journal. Call sync_name() next.
  [[nodiscard]] Result<> create(const Origin& origin, ByteView first_journal) const;
  [[nodiscard]] Result<> sync_name() const;
  // These two write the file unless it already has the right contents.
  [[nodiscard]] Result<> store_origin(const Origin& origin) const;
  [[nodiscard]] Result<> store_map(const PackedMap& map) const;

  [[nodiscard]] const std::string& match_id() const override { return match_id_; }
  [[nodiscard]] std::string place(Part part) const override { return path_of(part).string(); }
  [[nodiscard]] std::string crash_mark() const override { return crash_mark_path().string(); }
  [[nodiscard]] int count_crashes() const override;
  [[nodiscard]] Result<Contents> contents() const override;
  [[nodiscard]] Result<Bytes> read(Part part) const override { return files_->read(path_of(part)); }
  [[nodiscard]] Result<> write_checkpoint(Tick tick, const Bytes& file,
                                          Tick keep_from) const override;
  void discard(std::span<const Part> parts, bool preserves) const override;
  [[nodiscard]] Result<std::string> keep_copies(std::span<const Part> parts) const override;
  [[nodiscard]] Result<std::string> set_aside() const override;
  [[nodiscard]] Result<> remove() const override;

 private:
  [[nodiscard]] Path path_of(Part part) const;
  void prune(Tick before) const;
  [[nodiscard]] Path draft_path() const;
  [[nodiscard]] Result<Path> unused_place_aside() const;

  FileSystem* files_;
  Path data_dir_;
  std::string match_id_;
  Path path_;
};

// Lists the stored matches, and removes what a crash left unfinished and the maps that no match
// uses. Call it before any match is opened.
[[nodiscard]] Result<std::vector<MatchFolder>> find_stored_matches(
    const std::filesystem::path& data_dir, FileSystem& files = local_file_system());

}  // namespace redoubt::store
