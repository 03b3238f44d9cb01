#include "server/replay/library.hpp"

#include <algorithm>
#include <utility>

namespace redoubt::replay {
namespace {

constexpr std::size_t kMaxIndexes = 32;

}  // namespace

template <class T, class Read>
StoreResult<T> Library::with_reader(const std::string& id, Read read) {
  return store_.read(id).and_then([&](const std::unique_ptr<StoredReplay>& stored) {
    return stored->with_stream([&](std::istream& stream) -> Result<T> {
      Result<ReplayReader> reader = ReplayReader::open(stream, "replay " + id);
      if (!reader) return fail(reader.error());
      return read(*reader, stored->facts());
    });
  });
}

Result<ReplayIndex> Library::index_of(const std::string& id, ReplayReader& reader,
                                      const StoredReplay::Facts& facts) {
  if (!facts.reels.empty()) return reader.index_with(facts.reels);
  ReplayIndex earlier;
  if (const auto found = std::ranges::find(indexes_, id, &Indexed::id); found != indexes_.end()) {
    earlier = std::move(found->index);
    indexes_.erase(found);
  }
  Result<ReplayIndex> index = reader.index(std::move(earlier));
  if (!index) return index;
  if (indexes_.size() == kMaxIndexes) indexes_.pop_back();
  indexes_.push_front({id, *index});
  return index;
}

StoreResult<Library::Description> Library::describe(const std::string& id) {
  return with_reader<Description>(id, [&](ReplayReader& reader, const StoredReplay::Facts& facts) {
    return index_of(id, reader, facts).map([&](ReplayIndex index) {
      return Description{ListEntry(id, reader.origin()).origin, std::move(index),
                         facts.is_recording};
    });
  });
}

StoreResult<store::Bytes> Library::welcome(const std::string& id) {
  return with_reader<store::Bytes>(
      id, [](ReplayReader& reader, const StoredReplay::Facts&) { return reader.welcome(); });
}

StoreResult<store::Bytes> Library::reel(const std::string& id, std::size_t number) {
  return with_reader<store::Bytes>(id, [&](ReplayReader& reader, const StoredReplay::Facts& facts) {
    return index_of(id, reader, facts).and_then([&](const ReplayIndex& index) {
      return number < index.reels.size() ? reader.reel(index, number) : store::Bytes{};
    });
  });
}

}  // namespace redoubt::replay
