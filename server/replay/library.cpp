#include "server/replay/library.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

namespace redoubt::replay {
namespace {

// The list considers only this many of the most recently written files.
constexpr std::size_t kMaxFilesConsidered = 1000;
constexpr std::size_t kMaxIndexes = 32;

// Replays are requested by file name, so that is the id even if the operator renamed the file.
ListEntry card_of(const std::string& id, store::Origin origin, Summary summary) {
  origin.match_id = id;
  origin.rules = {{origin.rules.front().name}};
  return {std::move(origin), std::move(summary)};
}

}  // namespace

template <class Read>
auto Library::with_reader(const std::string& id, Read read) const {
  std::ifstream stream(replay_path(folder_, id), std::ios::binary);
  Result<ReplayReader> reader = ReplayReader::open(stream, "replay " + id);
  return reader.and_then(read);
}

std::vector<ListEntry> Library::list() {
  std::vector<ReplayFile> files = list_replay_files(folder_);
  files.resize(std::min(files.size(), kMaxFilesConsidered));
  std::map<std::string, CachedEntry> known = std::exchange(entry_cache_, {});
  std::vector<ListEntry> cards;
  for (const ReplayFile& file : files) {
    CachedEntry& shelved = entry_cache_[file.id] = std::move(known[file.id]);
    if (shelved.file != file) shelved = {file, entry_for_list(file.id)};
    if (shelved.card) cards.push_back(*shelved.card);
  }
  std::ranges::stable_sort(cards, std::greater(),
                           [](const ListEntry& card) { return card.origin.opened_unix_s; });
  cards.resize(std::min(cards.size(), kMaxListed));
  return cards;
}

std::optional<ListEntry> Library::entry_for_list(const std::string& id) const {
  Result<ListEntry> card = with_reader(id, [&](ReplayReader& reader) {
    return reader.summary().map(std::bind_front(card_of, id, reader.origin()));
  });
  if (!card || card->origin.is_private) return std::nullopt;
  if (!card->summary.first_tick || !card->summary.start_tick) return std::nullopt;
  return std::move(*card);
}

bool Library::has(const std::string& id) const {
  std::error_code absent;
  return store::is_match_id(id) &&
         std::filesystem::is_regular_file(replay_path(folder_, id), absent);
}

Result<const ReplayIndex*> Library::index_of(const std::string& id, ReplayReader& reader) {
  ReplayIndex earlier;
  if (const auto found = std::ranges::find(indexes_, id, &Indexed::id); found != indexes_.end()) {
    earlier = std::move(found->index);
    indexes_.erase(found);
  }
  Result<ReplayIndex> index = reader.index(std::move(earlier));
  if (!index) return fail(index.error());
  if (indexes_.size() == kMaxIndexes) indexes_.pop_back();
  indexes_.push_front({id, std::move(*index)});
  return &indexes_.front().index;
}

Result<std::pair<ListEntry, const ReplayIndex*>> Library::describe(const std::string& id) {
  return with_reader(id, [&](ReplayReader& reader) {
    return index_of(id, reader).map([&](const ReplayIndex* index) {
      return std::pair(card_of(id, reader.origin(), index->summary), index);
    });
  });
}

Result<store::Bytes> Library::welcome(const std::string& id) const {
  return with_reader(id, &ReplayReader::welcome);
}

Result<store::Bytes> Library::reel(const std::string& id, std::size_t number) {
  return with_reader(id, [&](ReplayReader& reader) {
    return index_of(id, reader).and_then([&](const ReplayIndex* index) {
      return number < index->reels.size() ? reader.reel(*index, number) : store::Bytes{};
    });
  });
}

}  // namespace redoubt::replay
