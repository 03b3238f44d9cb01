#include "shared/replication/events.hpp"

#include "shared/replication/format.hpp"

namespace redoubt::replication {
namespace {

// `to` from the region's centre, the radius, then `from` less `to`. Most events end in zeros, which
// are not sent.
using Fields = std::array<std::int32_t, 7>;

Fields fields_of(const Event& event, Vec2 centre) {
  const Vec3 to = event.to - at_height(centre, 0);
  const Vec3 from = event.from - at_height(centre, 0);
  const auto offset = [](float a, float b) { return to_units(a) - to_units(b); };
  return {to_units(to.x),       to_units(to.z),       to_units(to.y),      to_units(event.radius_m),
          offset(from.x, to.x), offset(from.z, to.z), offset(from.y, to.y)};
}

void set_places(Event& event, const Fields& fields, Vec2 centre) {
  const auto point = [&](std::size_t i) {
    return Vec3{to_metres(fields[i]), to_metres(fields[i + 2]), to_metres(fields[i + 1])};
  };
  event.to = point(0) + at_height(centre, 0);
  event.radius_m = to_metres(fields[3]);
  event.from = event.to + point(4);
}

}  // namespace

void write_events(std::span<const Event> events, Tick now, Vec2 centre, Bytes& payload) {
  BitWriter out(payload);
  if (events.empty()) return;
  events = events.first(std::min(events.size(), kMaxRecordEvents));

  Checksum checksum;
  out.code(static_cast<std::uint32_t>(events.size()), kCountOrder);
  for (const Event& event : events) {
    std::uint32_t hash = 0;
    const auto put = [&](std::uint32_t value, int order) {
      out.code(value, order);
      hash = Checksum::fold(hash, value);
    };
    const Fields fields = fields_of(event, centre);
    auto count = static_cast<std::uint32_t>(fields.size());
    while (count > 0 && fields[count - 1] == 0) --count;

    put(now - event.tick, kCountOrder);
    put(static_cast<std::uint32_t>(event.kind), kCountOrder);
    put(event.source, kSourceOrder);
    put(count, kCountOrder);
    for (std::uint32_t i = 0; i < count; ++i) put(zigzag(fields[i]), kFieldOrder);
    checksum.add(hash);
  }
  out.bits(checksum.value(), Checksum::kBits);
  out.finish();
}

bool read_events(std::span<const std::uint8_t> payload, Tick now, Vec2 centre,
                 std::vector<Event>& events) {
  const std::size_t before = events.size();
  BitReader in(payload);
  Checksum checksum;
  const std::uint32_t total = in.code(kCountOrder);
  if (total > kMaxRecordEvents) return false;

  for (std::uint32_t e = 0; e < total && in.ok(); ++e) {
    std::uint32_t hash = 0;
    const auto take = [&](int order, std::size_t most = UINT32_MAX) {
      const std::uint32_t value = in.code(order);
      if (value > most) in.fail();
      hash = Checksum::fold(hash, value);
      return value;
    };
    Event& event = events.emplace_back();
    event.tick = now - take(kCountOrder, now);
    event.kind = static_cast<EventKind>(take(kCountOrder, UINT8_MAX));
    event.source = take(kSourceOrder);
    const std::uint32_t count = take(kCountOrder, kMaxEventFields);
    Fields fields{};
    for (std::uint32_t i = 0; i < count && in.ok(); ++i) {
      const std::int32_t field = unzigzag(take(kFieldOrder));
      if (i < fields.size()) fields[i] = field;
    }
    set_places(event, fields, centre);
    checksum.add(hash);
  }

  if (in.bits(Checksum::kBits) == checksum.value() && in.ok()) return true;
  events.resize(before);
  return false;
}

}  // namespace redoubt::replication
