#include "server/store/file_system.hpp"

#include <fstream>
#include <tuple>
#include <utility>

#include "shared/platform/disk.hpp"
#include "shared/platform/system.hpp"

namespace redoubt::store {
namespace {

namespace fs = std::filesystem;

Result<> outcome(const std::error_code& error, const fs::path& path, const std::string& verb) {
  if (error) return fail(path.string(), "cannot " + verb + ": " + error.message());
  return {};
}

class LocalFile final : public FileSystem::File {
 public:
  explicit LocalFile(std::unique_ptr<platform::AppendFile> file) : file_(std::move(file)) {}

  Result<> append(ByteView bytes) override { return file_->append(bytes); }
  Result<> sync() override { return file_->sync(); }

 private:
  std::unique_ptr<platform::AppendFile> file_;
};

class LocalFileSystem final : public FileSystem {
 public:
  Result<std::unique_ptr<File>> open(const Path& file, std::uint64_t keep_bytes) override {
    auto opened = platform::AppendFile::open(file, keep_bytes);
    if (!opened) return fail(opened.error());
    return std::make_unique<LocalFile>(std::move(*opened));
  }

  Result<Bytes> read(const Path& file) override {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) return fail(outcome(error, file, "read the file").error());
    if (size > 2 * kMaxRecordBytes) return fail(file.string(), "the file is larger than 2 GiB");
    Bytes bytes(size);
    std::ifstream stream(file, std::ios::binary);
    stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
    if (!stream) return fail(file.string(), "cannot read the file");
    return bytes;
  }

  Result<std::vector<Child>> list(const Path& folder) override {
    std::vector<Child> children;
    std::error_code error;
    for (fs::directory_iterator next(folder, error), end; !error && next != end;
         next.increment(error)) {
      std::error_code no_size;
      const std::uintmax_t bytes = next->file_size(no_size);
      children.push_back({next->path(), false, no_size ? 0 : bytes});
      children.back().is_folder = next->is_directory(no_size);
    }
    if (error == std::errc::no_such_file_or_directory) return children;
    return outcome(error, folder, "list the folder").map([&] { return std::move(children); });
  }

  bool exists(const Path& path) override {
    std::error_code ignored;
    return fs::exists(path, ignored);
  }

  Result<> make_folder(const Path& folder) override {
    std::error_code error;
    fs::create_directory(folder, error);
    return outcome(error, folder, "make the folder");
  }

  Result<> sync_folder(const Path& folder) override { return platform::sync_folder(folder); }

  Result<> rename(const Path& from, const Path& to) override {
    return platform::rename_over(from, to);
  }

  Result<> remove(const Path& path) override {
    std::error_code error;
    fs::remove_all(path, error);
    return outcome(error, path, "remove it");
  }
};

}  // namespace

FileSystem& local_file_system() {
  static LocalFileSystem files;
  return files;
}

Result<> write_synced(FileSystem& files, const fs::path& file, ByteView bytes) {
  return files.open(file, 0).and_then([&](const std::unique_ptr<FileSystem::File>& opened) {
    return opened->append(bytes).and_then([&] { return opened->sync(); });
  });
}

Result<> write_atomically(FileSystem& files, const fs::path& file, ByteView bytes, fs::path draft) {
  if (draft.empty()) draft = fs::path(file) += kDraftExtension;
  Result<> done =
      write_synced(files, draft, bytes).and_then([&] { return files.rename(draft, file); });
  if (done) return files.sync_folder(file.parent_path());
  std::ignore = files.remove(draft);
  return done;
}

}  // namespace redoubt::store
