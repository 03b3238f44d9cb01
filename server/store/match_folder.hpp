// The files from which one match can be resumed. docs/storage.md describes them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/store/file_system.hpp"
#include "server/store/journal_file.hpp"
#include "server/store/origin.hpp"
#include "server/store/packed_map.hpp"

namespace redoubt::store {

// In both, `head` has the tick, the roster state and the receipts.
struct Save {
  Entry head;
  game::StateEncoder encode_state;
};

// Memory that a large match's checkpoints reuse, since faulting it in costs more than filling it.
struct CheckpointBuffers {
  Bytes state;
  Bytes file;
};

struct Checkpoint {
  Entry head;
  Bytes state;
};

// Holds only paths, so any thread may use it.
class MatchFolder {
 public:
  using Path = std::filesystem::path;

  struct Contents {
    // The ticks in the file names, ascending.
    std::vector<Tick> journals;
    std::vector<Tick> checkpoints;
    std::uintmax_t bytes = 0;
  };

  MatchFolder(Path data_dir, std::string match_id, FileSystem& files = local_file_system());

  [[nodiscard]] FileSystem& files() const { return *files_; }
  [[nodiscard]] const std::string& match_id() const { return match_id_; }
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path journal_path(Tick start) const;
  [[nodiscard]] Path checkpoint_path(Tick tick) const;
  // A file of this name says that the server crashed in this match's code.
  [[nodiscard]] Path crash_mark_path() const { return path_ / "crashed"; }
  [[nodiscard]] Result<Contents> contents() const;

  // Atomically creates the folder with its origin and first journal. Call sync_name() next.
  [[nodiscard]] Result<> create(const Origin& origin, ByteView first_journal) const;
  [[nodiscard]] Result<> sync_name() const;
  // These two write the file unless it already has the right contents.
  [[nodiscard]] Result<> store_origin(const Origin& origin) const;
  [[nodiscard]] Result<> store_map(const PackedMap& map) const;
  [[nodiscard]] Result<Origin> read_origin() const;
  [[nodiscard]] Result<PackedMap> read_map(std::uint64_t digest) const;

  [[nodiscard]] Result<> write_checkpoint(const Save& save, CheckpointBuffers& buffers) const;
  [[nodiscard]] Result<Checkpoint> read_checkpoint(Tick tick) const;
  // Removes the journals and checkpoints from before that tick.
  void prune(Tick before) const;

  // How many consecutive server runs, up to two, have left a crash mark. Call once per start.
  [[nodiscard]] int count_crashes() const;

  // These move or copy files to a folder that is never pruned, and return its path.
  [[nodiscard]] Result<Path> set_aside() const;
  [[nodiscard]] Result<Path> keep_copies(const std::vector<Path>& originals) const;
  [[nodiscard]] Result<> remove() const;

 private:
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
