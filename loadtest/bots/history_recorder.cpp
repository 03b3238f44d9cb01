#include "loadtest/bots/history_recorder.hpp"

#include <nlohmann/json.hpp>
#include <utility>

namespace redoubt::loadtest {
namespace {

using EventFields = nlohmann::ordered_json;

constexpr std::size_t kCommandsRepeated = 8;
constexpr std::chrono::milliseconds kStall{200};  // three snapshots

double stamp(Clock::time_point time) { return seconds_in(time.time_since_epoch()); }

EventFields fields_of(const wire::Answer& answer) {
  return {{"sequence", answer.sequence()},
          {"tick", answer.tick()},
          {"refusal", wire::EnumNameRefusal(answer.refusal())},
          {"structure", answer.structure()},
          {"durable", answer.durable()}};
}

}  // namespace

std::vector<client::Bytes> HistoryRecorder::on_welcome(const wire::Welcome& welcome,
                                                       Clock::time_point now) {
  write("welcome", now, {{"seat", welcome.player()}, {"last_sequence", welcome.last_sequence()}});
  last_sight_.reset();
  repeats_.clear();
  std::vector<client::Bytes> messages;
  for (const auto& [sequence, message] : durable_) {
    repeats_.insert(sequence);
    messages.push_back(message);
  }
  return messages;
}

// A recovered match may go back a little, so only the next snapshot shows that it is running.
void HistoryRecorder::on_snapshot(Tick tick, Clock::time_point now) {
  if (std::exchange(tick_, tick) >= tick && advanced_) return;
  poll(now);
  if (advanced_ && std::exchange(is_stalled_, false))
    write("resume", now, {{"since", stamp(*advanced_)}});
  advanced_ = now;
}

void HistoryRecorder::on_answer(const wire::Answer& answer, const client::Bytes& command,
                                Clock::time_point sent, Clock::time_point now) {
  const wire::Action action =
      flatbuffers::GetRoot<wire::ClientMessage>(command.data())->body_as_Command()->action_type();
  EventFields fields = fields_of(answer);
  fields["action"] = wire::EnumNameAction(action);
  fields["sent"] = stamp(sent);
  write("answer", now, fields);

  // Chat has a rate limit that counts repeats, and a refusal may never have reached the journal.
  if (!answer.durable() || answer.refusal() != wire::Refusal::Accepted ||
      action == wire::Action::Chat)
    return;
  durable_.push_back({answer.sequence(), command});
  if (durable_.size() > kCommandsRepeated) durable_.pop_front();
}

bool HistoryRecorder::on_repeated_answer(const wire::Answer& answer, Clock::time_point now) {
  if (repeats_.erase(answer.sequence()) == 0) return false;
  write("repeat", now, fields_of(answer));
  // An answer with tick 0 comes from a rate limit, and not from the match.
  if (last_sight_ && answer.durable() && answer.tick() != 0) write_leave(*last_sight_, true, now);
  last_sight_.reset();
  return true;
}

void HistoryRecorder::on_socket_closed(std::string_view why, Clock::time_point now) {
  write("close", now, {{"why", why}});
}

void HistoryRecorder::on_give_up(std::string_view why, Clock::time_point now) {
  write("give_up", now, {{"why", why}});
}

void HistoryRecorder::poll(Clock::time_point now) {
  if (advanced_ && now - *advanced_ >= kStall && !std::exchange(is_stalled_, true))
    write("stall", now, {{"since", stamp(*advanced_)}});
}

std::optional<client::Bytes> HistoryRecorder::leave(const client::World& world,
                                                    Clock::time_point now) {
  if (has_left_ || !repeats_.empty()) return std::nullopt;
  LastSight sight{world.status()};
  for (const auto& [id, structure] : world.structures()) {
    if (structure.owner() == world.welcome()->player()) sight.own_structures.push_back(id);
  }
  if (durable_.empty()) {
    write_leave(sight, false, now);
    return std::nullopt;
  }
  last_sight_ = std::move(sight);
  repeats_.insert(durable_.back().sequence);
  return durable_.back().message;
}

void HistoryRecorder::write_leave(const LastSight& sight, bool is_durable, Clock::time_point now) {
  write("leave", now,
        {{"tick", sight.status.tick},
         {"elapsed_ticks", sight.status.elapsed_ticks},
         {"phase", wire::EnumNamePhase(sight.status.phase)},
         {"structures", sight.own_structures},
         {"durable", is_durable}});
  has_left_ = true;
}

void HistoryRecorder::write(std::string_view event, Clock::time_point now,
                            const EventFields& fields) {
  if (has_left_) return;
  EventFields line{{"event", event}, {"at", stamp(now)}, {"match", match_id_}, {"client", client_}};
  line.update(fields);
  file_.append(line.dump(-1, ' ', false, EventFields::error_handler_t::replace));
}

}  // namespace redoubt::loadtest
