#include "client/cpp/mode.hpp"

namespace redoubt::client {
namespace {

using flatbuffers::GetString;

template <class Table, class Item>
std::vector<Item> read_each(const flatbuffers::Vector<flatbuffers::Offset<Table>>* sent,
                            Item (*read)(const Table&)) {
  std::vector<Item> items;
  if (sent == nullptr) return items;
  for (const Table* table : *sent) items.push_back(read(*table));
  return items;
}

Mode::Objective read_objective(const wire::Objective& sent) {
  return {GetString(sent.text()),
          sent.progress() < 0 ? std::nullopt : std::optional(sent.progress())};
}

Mode::Area read_area(const wire::Area& sent) {
  const wire::Vec3 at = sent.at() == nullptr ? wire::Vec3() : *sent.at();
  return {GetString(sent.label()), {at.x(), at.y(), at.z()}, sent.radius_m(), sent.colour()};
}

Mode::Option read_option(const wire::Option& sent) {
  return {GetString(sent.title()), GetString(sent.text())};
}

Mode::Choice read_choice(const wire::Choice& sent) {
  return {sent.id(), sent.player(), GetString(sent.prompt()),
          read_each(sent.options(), read_option), sent.expires_tick()};
}

}  // namespace

Mode read_mode(const wire::Mode& sent) {
  return {read_each(sent.objectives(), read_objective), read_each(sent.areas(), read_area),
          read_each(sent.choices(), read_choice), GetString(sent.ending()), sent.failed()};
}

}  // namespace redoubt::client
