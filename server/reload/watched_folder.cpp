#include "server/reload/watched_folder.hpp"

#include <ranges>
#include <set>
#include <utility>

#include "server/content/content.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::reload {

WatchedFolder::WatchedFolder(std::filesystem::path folder, List list, FileWatch::FilesOf files_of,
                             Load load)
    : folder_(std::move(folder)),
      list_(std::move(list)),
      files_of_(files_of),
      load_(std::move(load)) {}

WatchedFolder::WatchedFolder(const std::filesystem::path& file, FileWatch::FilesOf files_of,
                             Load load)
    : files_of_(files_of), load_(std::move(load)), listed_{file} {}

void WatchedFolder::poll(const Poll& poll) {
  if (list_) list();
  follow_listing();
  for (auto& listed : entries_) {
    if (poll.stop.stop_requested()) return;
    Entry& entry = listed.second;
    if (entry.is_missing) continue;
    if (entry.watch.poll(poll.waits)) {
      entry.retry = {};
    } else if (entry.watch.has_pending_change() || !entry.retry.is_due(poll.now())) {
      continue;
    }
    LoadAttempt attempt = attempt_load([&] { return load_(listed.first, poll); });
    if (poll.stop.stop_requested()) return;
    entry.retry.note(attempt.may_pass, poll.now());
    if (attempt.content) entry.in_use = entry.watch.files();
    entry.source.take(std::move(attempt.content));
    poll.loaded();
  }
}

std::optional<host::ContentNote> WatchedFolder::note() const {
  if (!error_) return std::nullopt;
  return host::ContentNote{.file = folder_.string(), .message = error_->message()};
}

// A listing may read every file, so it is made only when one has changed.
void WatchedFolder::list() {
  const bool is_missing = content::is_missing(folder_);
  Result<Paths> files = is_missing ? Paths() : content::files_in(folder_);
  std::optional<FileStamps> stamps;
  if (files) stamps = stamps_of(*files);
  if (stamps && stamps == listed_at_) return;
  listed_at_ = std::move(stamps);
  if (files && !is_missing) files = list_(folder_);
  error_ = files ? std::nullopt : std::optional(files.error());
  if (files) listed_ = std::move(*files);
}

// A map with a syntax error names no files, and its terrain must not then become a map itself.
void WatchedFolder::follow_listing() {
  std::set<std::filesystem::path> wanted(listed_.begin(), listed_.end());
  for (auto each = entries_.begin(); each != entries_.end();) {
    const bool was_missing = each->second.is_missing;
    each->second.is_missing = !wanted.contains(each->first);
    if (was_missing && each->second.is_missing) {
      log::info("no longer using {:?}", each->first.string());
      each = entries_.erase(each);
    } else {
      ++each;
    }
  }
  std::set<std::filesystem::path> in_use;
  for (const Entry& entry : std::views::values(entries_)) {
    for (const auto& file : entry.in_use) in_use.insert(file.lexically_normal());
  }
  for (const std::filesystem::path& path : wanted) {
    if (in_use.contains(path.lexically_normal())) continue;
    entries_.try_emplace(path, Entry{FileWatch(path, files_of_), Source{path.string()}});
  }
}

}  // namespace redoubt::reload
