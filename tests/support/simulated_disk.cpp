#include "tests/support/simulated_disk.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::match {

using store::Bytes;

// As programs see it, and as it is on the disk.
struct SimulatedDisk::Node {
  bool is_folder = false;
  std::map<std::string, SharedNode> children;
  std::map<std::string, SharedNode> synced_children;
  Bytes bytes;
  Bytes synced_bytes;
  std::size_t clean = 0;  // no sync writes the bytes before this again
};

class SimulatedDisk::OpenFile final : public File {
 public:
  OpenFile(SimulatedDisk& disk, SharedNode node, Path path)
      : disk_(disk), node_(std::move(node)), path_(std::move(path)) {}

  Result<> append(store::ByteView bytes) override {
    if (disk_.dead_ || bytes.empty()) return disk_.end_change(true, path_);
    const bool works = disk_.begin_change() && !disk_.full_;
    const store::ByteView written = works ? bytes : bytes.first(disk_.random_() % bytes.size());
    node_->bytes.insert(node_->bytes.end(), written.begin(), written.end());
    return disk_.end_change(works, path_);
  }

  // As on Linux, a sync that fails leaves its pages marked as clean.
  Result<> sync() override {
    if (!disk_.begin_change()) return disk_.end_change(false, path_);
    const bool works = !disk_.full_ || disk_.random_() % 2 == 0;
    Node& node = *node_;
    if (works) {
      node.synced_bytes.resize(node.bytes.size());
      const auto clean = static_cast<std::ptrdiff_t>(node.clean);
      std::copy(node.bytes.begin() + clean, node.bytes.end(), node.synced_bytes.begin() + clean);
    }
    node.clean = node.bytes.size();
    return disk_.end_change(works, path_);
  }

 private:
  SimulatedDisk& disk_;
  SharedNode node_;
  Path path_;
};

SimulatedDisk::SimulatedDisk(std::uint32_t seed)
    : random_(seed), root_(std::make_shared<Node>(Node{.is_folder = true})) {
  root_->children["data"] = root_->synced_children["data"] =
      std::make_shared<Node>(Node{.is_folder = true});
}

void SimulatedDisk::revive() {
  dead_ = false;
  changes_left_.reset();
}

bool SimulatedDisk::cut_power() {
  for (const Move& change : std::exchange(unsynced_moves_, {})) {
    if (random_() % 2 == 0) make_durable(change);
  }
  return revert(*root_);
}

bool SimulatedDisk::revert(Node& node) {
  bool has_hole = false;
  node.children = node.synced_children;
  for (const auto& [name, child] : node.children) has_hole = revert(*child) || has_hole;

  const auto same = static_cast<std::size_t>(
      std::ranges::mismatch(node.bytes, node.synced_bytes).in1 - node.bytes.begin());
  const auto somewhere = [&] {
    return node.bytes.begin() +
           static_cast<std::ptrdiff_t>(same + (random_() % (node.bytes.size() - same + 1)));
  };
  const auto tear = somewhere();
  const auto hole_end = std::max(tear, somewhere());
  const bool was_only_added_to = same == node.synced_bytes.size();
  switch (was_only_added_to ? random_() % 8 : 0) {
    case 1:
    case 2:
      node.bytes.erase(tear, node.bytes.end());
      break;
    case 3:
      std::fill(tear, node.bytes.end(), 0);
      break;
    case 4:
      std::fill(tear, hole_end, 0);
      has_hole = has_hole || tear != hole_end;
      break;
    case 5:
      break;
    default:
      node.bytes = node.synced_bytes;
  }
  node.synced_bytes = node.bytes;
  node.clean = node.bytes.size();
  return has_hole;
}

std::vector<SimulatedDisk::Path> SimulatedDisk::files_under(const Path& folder) const {
  std::vector<Path> files;
  const SharedNode node = find(folder);
  if (!node) return files;
  for (const auto& [name, child] : node->children) {
    if (!child->is_folder) files.push_back(folder / name);
    for (Path& file : files_under(folder / name)) files.push_back(std::move(file));
  }
  return files;
}

void SimulatedDisk::flip_bit(const Path& file, std::size_t bit) {
  const SharedNode node = find(file);
  for (Bytes* bytes : {&node->bytes, &node->synced_bytes}) {
    if (bit / 8 < bytes->size()) (*bytes)[bit / 8] ^= 1U << (bit % 8);
  }
}

void SimulatedDisk::empty(const Path& file) { *find(file) = {}; }

void SimulatedDisk::lose(const Path& file) {
  move({find(file), name_of(file), {}});
  make_durable(unsynced_moves_.back());
}

Result<std::unique_ptr<store::FileSystem::File>> SimulatedDisk::open(const Path& file,
                                                                     std::uint64_t keep_bytes) {
  SharedNode node = find(file);
  const bool can_be_made = name_of(file).folder && (!full_ || random_() % 2 == 0);
  const bool works = begin_change() && (node || can_be_made);
  if (works) {
    if (!node) move({node = std::make_shared<Node>(), {}, name_of(file)});
    node->bytes.resize(keep_bytes);
    node->clean = std::min<std::size_t>(node->clean, keep_bytes);
  }
  if (const Result<> done = end_change(works, file); !done) return fail(done.error());
  return std::make_unique<OpenFile>(*this, node, file);
}

Result<Bytes> SimulatedDisk::read(const Path& file) {
  const SharedNode node = find(file);
  if (!node) return fail(file.string(), "no such file");
  return node->bytes;
}

Result<std::vector<store::FileSystem::Child>> SimulatedDisk::list(const Path& folder) {
  std::vector<Child> children;
  if (const SharedNode node = find(folder)) {
    for (const auto& [name, child] : node->children) {
      children.push_back({folder / name, child->is_folder, child->bytes.size()});
    }
  }
  return children;
}

Result<> SimulatedDisk::make_folder(const Path& folder) {
  if (exists(folder)) return {};
  const bool works = begin_change() && !full_ && name_of(folder).folder;
  if (works) move({std::make_shared<Node>(Node{.is_folder = true}), {}, name_of(folder)});
  return end_change(works, folder);
}

Result<> SimulatedDisk::sync_folder(const Path& folder) {
  const SharedNode node = find(folder);
  const bool works = begin_change() && node;
  for (const Move& change : std::exchange(unsynced_moves_, {})) {
    if (works && (change.from.folder == node || change.to.folder == node)) {
      make_durable(change);
    } else {
      unsynced_moves_.push_back(change);
    }
  }
  return end_change(works, folder);
}

Result<> SimulatedDisk::rename(const Path& from, const Path& to) {
  const bool works = begin_change() && exists(from) && name_of(to).folder;
  if (works) move({find(from), name_of(from), name_of(to)});
  return end_change(works, from);
}

Result<> SimulatedDisk::remove(const Path& path) {
  if (!exists(path)) return {};
  for (const Child& child : list(path).value_or(std::vector<Child>{})) {
    if (Result<> removed = remove(child.path); !removed) return removed;
  }
  const bool works = begin_change();
  if (works) move({find(path), name_of(path), {}});
  return end_change(works, path);
}

SimulatedDisk::SharedNode SimulatedDisk::find(const Path& path) const {
  SharedNode node = root_;
  for (const Path& part : path) {
    const auto child = node->children.find(part.string());
    if (child == node->children.end()) return nullptr;
    node = child->second;
  }
  return node;
}

SimulatedDisk::Name SimulatedDisk::name_of(const Path& path) const {
  return {find(path.parent_path()), path.filename().string()};
}

bool SimulatedDisk::begin_change() {
  if (dead_) return false;
  dead_ = changes_left_ && (*changes_left_)-- == 0;
  return !dead_ || random_() % 2 == 0;
}

Result<> SimulatedDisk::end_change(bool works, const Path& path) const {
  if (works && !dead_) return {};
  return fail(path.string(), "the disk refuses");
}

void SimulatedDisk::move(const Move& change) {
  if (change.from.folder) change.from.folder->children.erase(change.from.text);
  if (change.to.folder) change.to.folder->children[change.to.text] = change.node;
  unsynced_moves_.push_back(change);
}

void SimulatedDisk::make_durable(const Move& change) {
  if (change.from.folder) change.from.folder->synced_children.erase(change.from.text);
  if (change.to.folder) change.to.folder->synced_children[change.to.text] = change.node;
}

}  // namespace redoubt::match
