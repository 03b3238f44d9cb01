#include "server/replay/reader.hpp"

#include <fmt/format.h>

#include <istream>
#include <utility>

#include "protocol/limits.hpp"
#include "server/store/compression.hpp"

namespace redoubt::replay {
namespace {

bool every_chunk(const Chunk& /*chunk*/) { return true; }

bool follows(const Chunk& chunk, const ReplayIndex& index) {
  const bool reels_ascend =
      !chunk.reel_tick || index.reels.empty() || *chunk.reel_tick > index.reels.back().tick;
  return chunk.from_tick >= index.to_tick && reels_ascend;
}

// Trims the chunk to end at `tick`. `before` is the previous chunk's summary.
Chunk trimmed(Chunk chunk, Summary before, Tick tick) {
  if (chunk.to_tick > tick) chunk.final_hash.reset();
  chunk.to_tick = std::min(chunk.to_tick, tick);
  std::erase_if(chunk.steps, [&](const store::Step& step) { return step.tick >= tick; });
  if (chunk.summary.start_tick <= tick) before.start_tick = chunk.summary.start_tick;
  before.players = std::move(chunk.summary.players);
  chunk.summary = std::move(before);
  if (chunk.reel_tick > tick) {
    chunk.reel_tick.reset();
    chunk.messages.clear();
  }

  const store::Bytes framed = ReplayReader::decompress_messages(chunk).value_or(store::Bytes{});
  store::Bytes kept;
  for (const store::ByteView message :
       split_messages(framed).value_or(std::vector<store::ByteView>{})) {
    if (const wire::Snapshot* snapshot = as_snapshot(message)) {
      if (snapshot->tick() > tick || snapshot->tick() < chunk.summary.last_tick) break;
      chunk.summary.add_snapshot(snapshot->tick());
    }
    frame_message(kept, message);
  }
  // The messages may contradict the chunk, and an invalid remnant would hide every later chunk.
  if (chunk.reel_tick > chunk.summary.last_tick) chunk.reel_tick.reset();
  chunk.messages = kept.empty() ? store::Bytes{} : store::compress(kept);
  return chunk;
}

}  // namespace

Result<ReplayReader> ReplayReader::open(std::istream& stream, std::string place) {
  if (const auto version = store::read_file_header(stream, kReplayFormat, place); !version) {
    return fail(version.error());
  }
  store::RecordReader records(stream);
  Result<store::Origin> origin =
      store::unpack_origin(records.next().value_or(store::Bytes{}), place);
  if (!origin) return fail(origin.error());
  return ReplayReader(stream, std::move(place), std::move(*origin), records.offset());
}

ReplayReader::ReplayReader(std::istream& stream, std::string place, store::Origin origin,
                           std::uint64_t map_offset)
    : stream_(&stream),
      place_(std::move(place)),
      origin_(std::move(origin)),
      map_offset_(map_offset) {}

store::RecordReader ReplayReader::records_from(std::uint64_t offset) {
  stream_->clear();
  stream_->seekg(static_cast<std::streamoff>(offset));
  return store::RecordReader(*stream_);
}

Result<store::Bytes> ReplayReader::take(store::RecordReader& records,
                                        const std::string& part) const {
  if (std::optional<store::Bytes> record = records.next()) return std::move(*record);
  return fail(place_, records.ending() == store::Ending::damaged
                          ? fmt::format("the {} at byte {} is damaged", part, records.offset())
                          : fmt::format("the file ends within its {}", part));
}

Result<store::Bytes> ReplayReader::packed_map() {
  store::RecordReader records = records_from(map_offset_);
  return take(records, "map");
}

Result<store::Bytes> ReplayReader::welcome() {
  store::RecordReader records = records_from(map_offset_);
  if (Result<store::Bytes> map = take(records, "map"); !map) return map;
  return take(records, "Welcome").and_then([&](const store::Bytes& record) -> Result<store::Bytes> {
    store::Bytes plain =
        store::decompress(record, wire::kMaxServerMessageBytes).value_or(store::Bytes{});
    const auto* message = store::verified<wire::ServerMessage>(plain);
    if (message != nullptr && message->body_as_Welcome() != nullptr) return plain;
    return fail(place_, "the Welcome is damaged");
  });
}

std::optional<Chunk> ReplayReader::chunk_between(std::uint64_t offset, std::uint64_t end) {
  store::RecordReader records = records_from(offset);
  const std::optional<store::Bytes> record = records.next();
  return record && records.offset() == end ? unpack_chunk(*record) : std::nullopt;
}

std::optional<ReplayIndex> ReplayReader::index_of_last_chunk() {
  ChunkSize size = 0;
  stream_->clear();
  stream_->seekg(-std::streamoff{sizeof size}, std::ios::end);
  stream_->read(reinterpret_cast<char*>(&size), sizeof size);
  const std::streamoff end = stream_->tellg();
  std::optional<Chunk> last =
      std::cmp_greater(end, size) ? chunk_between(end - size, end) : std::nullopt;
  if (!last) return std::nullopt;
  return ReplayIndex{.summary = std::move(last->summary),
                     .to_tick = last->to_tick,
                     .simulation = last->simulation,
                     .last_chunk = static_cast<std::uint64_t>(end - size),
                     .end = static_cast<std::uint64_t>(end)};
}

Result<Summary> ReplayReader::summary() { return index_with({}).map(&ReplayIndex::summary); }

Result<ReplayIndex> ReplayReader::index_with(std::vector<Reel> reels) {
  std::optional<ReplayIndex> found = index_of_last_chunk();
  if (!found) return index();
  found->reels = std::move(reels);
  return std::move(*found);
}

void ReplayReader::extend(ReplayIndex& index, const Visit& visit) {
  store::RecordReader records = records_from(index.end);
  while (const std::optional<store::Bytes> record = records.next()) {
    std::optional<Chunk> chunk = unpack_chunk(*record);
    if (!chunk || !follows(*chunk, index)) {
      index.ending = store::Ending::damaged;
      return;
    }
    if (!visit(*chunk)) break;
    if (chunk->reel_tick) index.reels.push_back({*chunk->reel_tick, index.end});
    index.summary = std::move(chunk->summary);
    index.to_tick = chunk->to_tick;
    index.simulation = chunk->simulation;
    index.last_chunk = std::exchange(index.end, records.offset());
  }
  index.ending = records.ending();
}

Result<ReplayIndex> ReplayReader::scan(const Visit& visit) {
  store::RecordReader records = records_from(map_offset_);
  for (const char* part : {"map", "Welcome"}) {
    if (const Result<store::Bytes> record = take(records, part); !record)
      return fail(record.error());
  }
  ReplayIndex index{.end = records.offset()};
  extend(index, visit);
  return index;
}

Result<ReplayIndex> ReplayReader::index(ReplayIndex earlier) {
  // A recovery may have cut the file, and written other chunks in place of those indexed.
  const std::optional<Chunk> last =
      earlier.last_chunk == 0 ? std::nullopt : chunk_between(earlier.last_chunk, earlier.end);
  if (!last || last->to_tick != earlier.to_tick) return scan(every_chunk);
  extend(earlier, every_chunk);
  return earlier;
}

std::optional<store::Bytes> ReplayReader::decompress_messages(const Chunk& chunk) {
  if (chunk.messages.empty()) return store::Bytes{};
  std::optional<store::Bytes> framed = store::decompress(chunk.messages, kMaxReelBytes);
  if (framed && !split_messages(*framed)) framed.reset();
  return framed;
}

Result<store::Bytes> ReplayReader::reel(const ReplayIndex& index, std::size_t number) {
  const bool is_last = number + 1 == index.reels.size();
  const std::uint64_t end = is_last ? index.end : index.reels.at(number + 1).offset;
  store::RecordReader records = records_from(index.reels.at(number).offset);
  store::Bytes reel;
  while (records.offset() < end) {
    const std::uint64_t offset = records.offset();
    const std::optional<Chunk> chunk = unpack_chunk(records.next().value_or(store::Bytes{}));
    const std::optional<store::Bytes> framed = chunk ? decompress_messages(*chunk) : std::nullopt;
    if (!framed) return fail(place_, fmt::format("the record at byte {} is damaged", offset));
    if (reel.size() + framed->size() > kMaxReelBytes) {
      return fail(place_, fmt::format("reel {} is larger than {} bytes", number, kMaxReelBytes));
    }
    reel.insert(reel.end(), framed->begin(), framed->end());
  }
  return reel;
}

Result<Rewind> ReplayReader::rewind(Tick tick, std::vector<Reel> reels) {
  std::optional<Chunk> astride;
  const Visit is_kept = [&](const Chunk& chunk) {
    if (chunk.to_tick <= tick && chunk.summary.last_tick <= tick) return true;
    if (chunk.from_tick <= tick) astride = chunk;
    return false;
  };
  // Start from a reel whose first chunk is kept, since the remnant needs the summary before it.
  std::erase_if(reels, [&](const Reel& reel) { return reel.tick > tick; });
  Result<ReplayIndex> kept;
  while (!reels.empty() && kept->last_chunk == 0) {
    const std::uint64_t start = reels.back().offset;
    reels.pop_back();
    kept = ReplayIndex{.reels = reels, .end = start};
    extend(*kept, is_kept);
  }
  if (kept->last_chunk == 0) kept = scan(is_kept);
  if (!kept) return fail(kept.error());
  if (astride) astride = trimmed(std::move(*astride), kept->summary, tick);
  return Rewind{std::move(*kept), std::move(astride)};
}

}  // namespace redoubt::replay
