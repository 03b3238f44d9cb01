#include "server/stream/broadcaster.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <utility>

#include "server/stream/message_pool.hpp"
#include "server/stream/region_feed.hpp"
#include "server/stream/stream_selector.hpp"
#include "shared/core/check.hpp"
#include "shared/core/hash.hpp"

namespace redoubt::stream {
namespace {

// Long enough for a budget to save up for whole frames.
constexpr Tick kTicksPerPausedSnapshot = kTicksPerSecond / 2;

struct Viewer {
  ViewerId id = 0;
  MessageSink* sink = nullptr;
  StreamSelector streams;
  bool restarts = true;  // its next snapshot builds on none before
  bool skipped = false;  // from being found congested until a beat finds it clear
  bool stale = true;     // its view has not been sent on a beat yet
  bool renews = false;   // renew() is pending until its next beat
};

// A viewer that gets the snapshot being made.
struct Recipient {
  std::uint64_t key = 0;  // equal for those that get the same message
  Viewer* viewer = nullptr;
};

// Recipients of one message.
struct ViewerGroup {
  std::span<const Recipient> members;
  MessagePool::Buffer message;

  [[nodiscard]] const Viewer& first() const { return *members.front().viewer; }
};

bool get_the_same(const Viewer& a, const Viewer& b) {
  return a.restarts == b.restarts &&
         std::ranges::equal(a.streams.subscriptions(), b.streams.subscriptions());
}

}  // namespace

struct Broadcaster::Parts {
  // The thread that moves this from `captured` owns the viewers and encoders until it is `empty`.
  enum class Handover : std::uint32_t { empty, captured, publishing };

  explicit Parts(const terrain::Terrain& terrain)
      : grid(PartitionGrid::covering(terrain.size_m)), regions(grid, !terrain.mesh.empty()) {}

  PartitionGrid grid;
  SnapshotWriter write_snapshot;
  RegionFeed regions;
  std::vector<Viewer> viewers;  // by id
  ViewerId last_viewer = 0;
  std::atomic<std::uint64_t> bytes_published = 0;
  std::atomic<Handover> handover = Handover::empty;
  MessagePool messages;

  std::optional<Tick> last_snapshot;
  Tick ticks_held = 0;  // budgets grow through a pause too
  bool beat = false;
  std::vector<Recipient> recipients;
  std::vector<ViewerGroup> groups;

  std::vector<Viewer>::iterator find(ViewerId id);
  void list_recipients(bool only_stale);
  void capture_for_recipients(const Scene& scene, Fork& fork);
  void capture_regions(const Scene& scene, Fork& fork);
  void revise_subscriptions(const Scene& scene, Fork& fork);
  void form_groups();
  void send_to(ViewerGroup& group);
};

std::vector<Viewer>::iterator Broadcaster::Parts::find(ViewerId id) {
  const auto found = std::ranges::lower_bound(viewers, id, {}, &Viewer::id);
  REDOUBT_CHECK(found != viewers.end() && found->id == id);
  return found;
}

void Broadcaster::Parts::list_recipients(bool only_stale) {
  recipients.clear();
  for (Viewer& viewer : viewers) {
    viewer.skipped =
        viewer.sink->congested() || (viewer.skipped && !beat) || (only_stale && !viewer.stale);
    if (viewer.skipped || only_stale) {
      viewer.streams.abandon();
      viewer.restarts = true;
    }
    if (viewer.skipped) continue;
    recipients.push_back({.viewer = &viewer});
    if (beat) viewer.stale = false;
  }
}

void Broadcaster::Parts::capture_for_recipients(const Scene& scene, Fork& fork) {
  if (recipients.empty()) {
    groups.clear();
    regions.drop_all();
    return;
  }
  fork.invoke([&] { write_snapshot = scene.capture_status(); },
              [&](Fork& nested) { capture_regions(scene, nested); });
  handover = Handover::captured;
}

void Broadcaster::Parts::capture_regions(const Scene& scene, Fork& fork) {
  const auto bin = [&] { regions.bin_bodies_and_events(scene); };
  const auto gather_demands = [&] {
    form_groups();
    for (const ViewerGroup& group : groups) regions.demand(group.first().streams.subscriptions());
    regions.update_encoders(beat);
  };
  if (beat) {
    bin();
    revise_subscriptions(scene, fork);
    gather_demands();
  } else {
    fork.invoke(bin, gather_demands);
  }
  regions.capture(scene, beat, fork);
}

void Broadcaster::Parts::revise_subscriptions(const Scene& scene, Fork& fork) {
  const std::span counts = regions.count_entities(scene);
  fork.each(recipients.size(), [&](std::size_t i) {
    Viewer& viewer = *recipients[i].viewer;
    viewer.streams.revise(scene.tick() + ticks_held, counts);
    if (!std::exchange(viewer.renews, false)) return;
    viewer.streams.rejoin();
    viewer.restarts = true;
  });
}

void Broadcaster::Parts::form_groups() {
  groups.clear();
  for (auto& [key, viewer] : recipients) {
    key = hash_bytes(std::as_bytes(viewer->streams.subscriptions())) + (viewer->restarts ? 1 : 0);
  }
  std::ranges::sort(recipients, {}, &Recipient::key);
  for (auto first = recipients.begin(); first != recipients.end();) {
    const auto last = std::find_if(first + 1, recipients.end(), [&](const Recipient& other) {
      return other.key != first->key || !get_the_same(*first->viewer, *other.viewer);
    });
    groups.push_back({{first, last}, messages.take()});
    first = last;
  }
}

void Broadcaster::Parts::send_to(ViewerGroup& group) {
  thread_local replication::Bytes records;
  const bool restart = group.first().restarts;
  const std::size_t steady_bytes = regions.write(group.first().streams.subscriptions(),
                                                 {.beat = beat, .restart = restart}, records);
  thread_local flatbuffers::FlatBufferBuilder builder;
  builder.Clear();
  const auto snapshot = write_snapshot(builder, builder.CreateVector(records), restart);
  builder.Finish(wire::CreateServerMessage(builder, wire::ServerBody::Snapshot, snapshot.Union()));
  const std::span bytes(builder.GetBufferPointer(), builder.GetSize());
  group.message->clear();
  if (bytes.size() > group.message->capacity()) group.message->reserve(2 * bytes.size());
  group.message->insert(group.message->end(), bytes.begin(), bytes.end());
  const SharedMessage message = std::move(group.message);
  for (const auto& [key, viewer] : group.members) {
    viewer->sink->send(message);
    viewer->streams.settle(message->size(), steady_bytes);
    viewer->restarts = false;
  }
  bytes_published += message->size() * group.members.size();
}

Broadcaster::Broadcaster(const terrain::Terrain& terrain)
    : parts_(std::make_unique<Parts>(terrain)) {}

Broadcaster::~Broadcaster() = default;

ViewerId Broadcaster::add_viewer(MessageSink& sink, std::size_t bytes_per_second) {
  flush();
  parts_->messages.plan_for(parts_->viewers.size() + 1);
  parts_->viewers.push_back(
      {++parts_->last_viewer, &sink, StreamSelector(parts_->grid, bytes_per_second)});
  return parts_->last_viewer;
}

void Broadcaster::remove_viewer(ViewerId viewer) {
  flush();
  parts_->viewers.erase(parts_->find(viewer));
  parts_->messages.plan_for(parts_->viewers.size());
}

void Broadcaster::set_view(ViewerId viewer, View view) {
  Viewer& found = *parts_->find(viewer);
  found.streams.look_at(view);
  found.stale = true;
}

void Broadcaster::renew(ViewerId viewer) { parts_->find(viewer)->renews = true; }

// The streams are shared, so viewers skipped here restart when play resumes.
void Broadcaster::hold(const Scene& scene) {
  flush();
  Parts& parts = *parts_;
  const bool due = ++parts.ticks_held % kTicksPerPausedSnapshot == 0;
  if (!due || std::ranges::none_of(parts.viewers, &Viewer::stale)) return;

  SerialFork fork;
  parts.beat = true;
  parts.list_recipients(/*only_stale=*/true);
  parts.capture_for_recipients(scene, fork);
  flush();
}

std::uint64_t Broadcaster::bytes_published() const { return parts_->bytes_published; }

void Broadcaster::capture(const Scene& scene, Fork& fork) {
  Parts& parts = *parts_;

  const Tick tick = scene.tick();
  if (tick == parts.last_snapshot) return;
  if (!parts.viewers.empty()) parts.regions.keep_events(scene);
  if (tick % replication::kTicksPerSnapshot != 0 || parts.handover != Parts::Handover::empty)
    return;

  const auto beat_of = [](Tick t) { return t / replication::kTicksPerBeat; };
  parts.beat = !parts.last_snapshot || beat_of(tick) != beat_of(*parts.last_snapshot);
  parts.last_snapshot = tick;

  parts.list_recipients(/*only_stale=*/false);
  parts.capture_for_recipients(scene, fork);
}

void Broadcaster::publish(Fork& fork) {
  Parts& parts = *parts_;
  Parts::Handover expected = Parts::Handover::captured;
  if (!parts.handover.compare_exchange_strong(expected, Parts::Handover::publishing)) return;
  parts.regions.encode(fork);
  fork.each(parts.groups.size(), [&](std::size_t i) { parts.send_to(parts.groups[i]); });
  parts.handover = Parts::Handover::empty;
  parts.handover.notify_all();
}

void Broadcaster::flush() {
  SerialFork fork;
  publish(fork);
  parts_->handover.wait(Parts::Handover::publishing);
}

}  // namespace redoubt::stream
