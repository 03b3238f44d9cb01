// The files from which one match can be resumed. docs/storage.md describes them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/store/journal_file.hpp"
#include "server/store/origin.hpp"
#include "server/store/packed_map.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::store {

// A game, and in `head` its tick, its company and their receipts.
struct Save {
  Entry head;
  game::Checkpoint game;
};

// It holds only names, so any thread may use it.
class MatchFolder {
 public:
  using Path = std::filesystem::path;

  MatchFolder(Path data_dir, std::string match_id);
  // Those that are on disk.
  [[nodiscard]] static std::vector<MatchFolder> all_in(const Path& data_dir);

  [[nodiscard]] const std::string& match_id() const { return match_id_; }
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Path journal_path(Tick start) const;
  [[nodiscard]] Path checkpoint_path(Tick tick) const;
  // The ticks that name them, in rising order.
  [[nodiscard]] std::vector<Tick> journals() const;
  [[nodiscard]] std::vector<Tick> checkpoints() const;
  [[nodiscard]] std::uintmax_t bytes() const;

  // Makes the folder, and stores the map unless another match has. The origin's file is not synced.
  [[nodiscard]] Result<std::unique_ptr<platform::AppendFile>> create(const Origin& origin,
                                                                     const PackedMap& map) const;
  [[nodiscard]] Result<Origin> read_origin() const;
  [[nodiscard]] Result<PackedMap> read_map(std::uint64_t digest) const;

  // Then removes all that is older than the checkpoint before it, which stays as a fallback.
  [[nodiscard]] Result<> write_checkpoint(const Save& save) const;
  [[nodiscard]] Result<Save> read_checkpoint(Tick tick) const;

  // Counts an attempt at recovery before it is made, and returns how many others never ended.
  [[nodiscard]] std::uintmax_t begin_attempt() const;
  void end_attempt() const;

  // Moves the files, or with none the whole folder, to where nothing removes them. Returns where.
  [[nodiscard]] Result<Path> set_aside(const std::vector<Path>& files = {}) const;
  void remove() const;

 private:
  [[nodiscard]] Path map_path(std::uint64_t digest) const;

  Path data_dir_;
  std::string match_id_;
  Path path_;
};

}  // namespace redoubt::store
