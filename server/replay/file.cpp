#include "server/replay/file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "protocol/replay_generated.h"
#include "server/store/compression.hpp"

namespace redoubt::replay {
namespace {

constexpr std::size_t kAlignment = 8;  // also the size of the length prefix
constexpr std::size_t kMaxNameBytes = 256;
constexpr std::size_t kMaxCommandsPerTick = 4096;

std::size_t padded(std::size_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

template <class Number>
void append_number(store::Bytes& bytes, Number number) {
  bytes.resize(bytes.size() + sizeof number);
  std::memcpy(&bytes[bytes.size() - sizeof number], &number, sizeof number);
}

std::int32_t packed(std::optional<Tick> tick) {
  return tick ? static_cast<std::int32_t>(*tick) : -1;
}

std::optional<Tick> unpacked(std::int32_t tick) {
  return tick < 0 ? std::nullopt : std::optional<Tick>(tick);
}

Summary unpacked(const stored::Summary& stored) {
  Summary summary{.first_tick = unpacked(stored.first_tick()),
                  .last_tick = stored.last_tick(),
                  .start_tick = unpacked(stored.start_tick()),
                  .closed = stored.closed()};
  if (stored.outcome() <= stored::Outcome::MAX) {
    summary.outcome = static_cast<Outcome>(stored.outcome());
  }
  store::for_each_in(stored.players(), [&](const flatbuffers::String* name) {
    if (summary.players.size() == kNoPlayer) return;
    summary.players.emplace_back(name->string_view().substr(0, kMaxNameBytes));
  });
  return summary;
}

flatbuffers::Offset<stored::Summary> write_summary(flatbuffers::FlatBufferBuilder& builder,
                                                   const Summary& summary) {
  return stored::CreateSummary(builder, builder.CreateVectorOfStrings(summary.players),
                               static_cast<stored::Outcome>(summary.outcome),
                               packed(summary.first_tick), summary.last_tick,
                               packed(summary.start_tick), summary.closed);
}

bool is_valid(const Chunk& chunk) {
  Tick next = chunk.from_tick;
  for (const store::Step& step : chunk.steps) {
    if (step.tick < next || step.tick >= chunk.to_tick) return false;
    if (step.commands.size() > kMaxCommandsPerTick) return false;
    next = step.tick + 1;
  }
  const Summary& summary = chunk.summary;
  return chunk.from_tick <= chunk.to_tick && chunk.to_tick <= kMaxReplayTicks &&
         summary.first_tick.value_or(0) <= summary.last_tick &&
         chunk.reel_tick.value_or(0) <= summary.last_tick && summary.last_tick <= kMaxReplayTicks;
}

}  // namespace

void Summary::add_snapshot(Tick tick) {
  if (!first_tick) first_tick = tick;
  last_tick = tick;
}

Tick Summary::opening_tick() const {
  return std::clamp(start_tick.value_or(0), first_tick.value_or(0), last_tick);
}

store::Bytes pack_summary(const Summary& summary) {
  flatbuffers::FlatBufferBuilder builder;
  const store::ByteView bytes = store::finish(builder, write_summary(builder, summary));
  return {bytes.begin(), bytes.end()};
}

std::optional<Summary> unpack_summary(store::ByteView bytes) {
  const auto* stored = store::verified<stored::Summary>(bytes);
  return stored != nullptr ? std::optional(unpacked(*stored)) : std::nullopt;
}

void frame_message(store::Bytes& framed, store::ByteView message) {
  append_number(framed, std::uint64_t{message.size()});
  framed.insert(framed.end(), message.begin(), message.end());
  framed.resize(padded(framed.size()));
}

std::optional<std::vector<store::ByteView>> split_messages(store::ByteView framed) {
  if (framed.size() % kAlignment != 0) return std::nullopt;
  std::vector<store::ByteView> messages;
  while (!framed.empty()) {
    std::uint64_t length = 0;
    std::memcpy(&length, framed.data(), sizeof length);
    framed = framed.subspan(sizeof length);
    if (length > framed.size() ||
        store::verified<wire::ServerMessage>(framed.first(length)) == nullptr) {
      return std::nullopt;
    }
    messages.push_back(framed.first(length));
    framed = framed.subspan(padded(length));
  }
  return messages;
}

const wire::Snapshot* as_snapshot(store::ByteView message) {
  return flatbuffers::GetRoot<wire::ServerMessage>(message.data())->body_as_Snapshot();
}

store::Bytes replay_preamble(const store::Origin& origin, store::ByteView packed_map,
                             store::ByteView welcome) {
  store::Bytes file = store::file_header(kReplayFormat);
  store::append_record(file, store::pack_origin(origin));
  store::append_record(file, packed_map);
  store::append_record(file, store::compress(welcome));
  return file;
}

void append_chunk(store::Bytes& file, const Chunk& chunk) {
  flatbuffers::FlatBufferBuilder builder(chunk.messages.size() + 1024);
  std::vector<flatbuffers::Offset<stored::Step>> steps;
  steps.reserve(chunk.steps.size());
  for (const store::Step& step : chunk.steps) steps.push_back(store::write_step(builder, step));
  const auto summary = write_summary(builder, chunk.summary);
  const store::ByteView table = store::finish(
      builder, stored::CreateChunkDirect(builder, chunk.simulation, chunk.from_tick, chunk.to_tick,
                                         &steps, &chunk.messages, packed(chunk.reel_tick), summary,
                                         chunk.final_hash));
  store::Bytes payload(table.begin(), table.end());
  append_number(payload, static_cast<ChunkSize>(store::kRecordHeaderBytes + payload.size() +
                                                sizeof(ChunkSize)));
  store::append_record(file, payload);
}

std::optional<Chunk> unpack_chunk(store::ByteView payload) {
  const auto* stored = store::verified<stored::Chunk>(payload);
  if (stored == nullptr || stored->summary() == nullptr) return std::nullopt;
  Chunk chunk{.simulation = stored->simulation(),
              .from_tick = stored->from_tick(),
              .to_tick = stored->to_tick(),
              .reel_tick = unpacked(stored->reel_tick()),
              .summary = unpacked(*stored->summary()),
              .final_hash = stored->final_hash()};
  if (const auto* messages = stored->messages())
    chunk.messages.assign(messages->data(), messages->data() + messages->size());
  std::size_t budget_bytes = payload.size();
  store::for_each_in(stored->steps(), [&](const stored::Step* stored_step) {
    std::optional<store::Step> step = store::read_step(*stored_step, budget_bytes);
    if (step) chunk.steps.push_back(std::move(*step));
    chunk.steps_known = chunk.steps_known && step;
  });
  return is_valid(chunk) ? std::optional(std::move(chunk)) : std::nullopt;
}

}  // namespace redoubt::replay
