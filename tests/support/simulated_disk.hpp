// An in-memory disk with only POSIX's guarantees. It can fill up, corrupt data and lose power.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "server/store/file_system.hpp"

namespace redoubt::match {

// It starts with one folder, "data". One thread at a time uses it.
class SimulatedDisk final : public store::FileSystem {
 public:
  explicit SimulatedDisk(std::uint32_t seed);

  // Writes then fail part of the way, new names are refused, and syncs may fail and drop their
  // data.
  void set_full(bool full) { full_ = full; }
  // Simulates a crash during the change after this many more. All later calls fail.
  void die_after(int changes) { changes_left_ = changes; }
  [[nodiscard]] bool is_dead() const { return dead_; }
  // Simulates a new process. Unsynced data stays unsynced.
  void revive();
  // Each change to a name that was not synced is kept or not, and each file's new bytes are kept,
  // dropped or torn. True if that left a hole before bytes that were kept.
  bool cut_power();

  [[nodiscard]] std::vector<Path> files_under(const Path& folder) const;
  // Damage that reaches the disk at once.
  void flip_bit(const Path& file, std::size_t bit);
  void empty(const Path& file);
  void lose(const Path& file);

  Result<std::unique_ptr<File>> open(const Path& file, std::uint64_t keep_bytes) override;
  Result<store::Bytes> read(const Path& file) override;
  Result<std::vector<Child>> list(const Path& folder) override;
  bool exists(const Path& path) override { return find(path) != nullptr; }
  Result<> make_folder(const Path& folder) override;
  Result<> sync_folder(const Path& folder) override;
  Result<> rename(const Path& from, const Path& to) override;
  Result<> remove(const Path& path) override;

 private:
  struct Node;
  class OpenFile;
  using SharedNode = std::shared_ptr<Node>;
  struct Name {
    SharedNode folder;  // null for none
    std::string text;
  };
  struct Move {
    SharedNode node;
    Name from;
    Name to;
  };

  [[nodiscard]] SharedNode find(const Path& path) const;
  [[nodiscard]] Name name_of(const Path& path) const;
  // Whether the change takes effect. The change during which the process dies may or may not.
  [[nodiscard]] bool begin_change();
  [[nodiscard]] Result<> end_change(bool works, const Path& path) const;
  void move(const Move& change);
  static void make_durable(const Move& change);
  bool revert(Node& node);

  std::mt19937 random_;
  SharedNode root_;
  std::vector<Move> unsynced_moves_;
  std::optional<int> changes_left_;
  bool dead_ = false;
  bool full_ = false;
};

}  // namespace redoubt::match
