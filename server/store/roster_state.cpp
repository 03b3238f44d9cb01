#include "server/store/roster_state.hpp"

#include <bitset>
#include <utility>

#include "protocol/journal_generated.h"
#include "server/store/records.hpp"

namespace redoubt::store {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
using Status = Participant::Status;

static_assert(static_cast<int>(Status::invited) == static_cast<int>(stored::Status::MAX));

flatbuffers::Offset<stored::Participant> write_participant(Builder& builder,
                                                           const Participant& each) {
  return stored::CreateParticipantDirect(
      builder, each.id, each.name.c_str(), each.colour, each.token_digest.c_str(),
      each.key_digest.c_str(), each.account.c_str(), each.network.c_str(), each.name_is_fixed,
      static_cast<stored::Status>(each.status), each.seat, each.has_played);
}

flatbuffers::Offset<stored::MatchBan> write_ban(Builder& builder, const MatchBan& ban) {
  const auto identifiers = builder.CreateVectorOfStrings(ban.identifiers);
  return stored::CreateMatchBan(builder, identifiers, ban.farewell,
                                builder.CreateString(ban.message));
}

// Any number of fields can share one string or list in a record, but each gets a copy of it. So
// this stops copying once it has copied more than the record could hold.
class RosterStateReader {
 public:
  explicit RosterStateReader(std::size_t record_bytes) : budget_(record_bytes) {}

  std::optional<RosterState> read(const stored::RosterState& stored) {
    roster_state_.paused = stored.paused();
    roster_state_.opener = text(stored.opener());
    roster_state_.rematch_id = text(stored.rematch_id());
    roster_state_.admission = {.locked = stored.locked(),
                               .last_id = stored.last_participant(),
                               .opener_identifier = text(stored.opener_identifier()),
                               .opener_id = stored.opener_id()};
    for_each_in(stored.participants(), [&](const auto* each) { read_participant(*each); });
    for_each_in(stored.bans(), [&](const auto* each) { read_ban(*each); });
    for_each_in(stored.last_sequences(), [&](const stored::LastSequence* each) {
      roster_state_.last_sequences[each->participant()] = each->sequence();
    });
    for_each_in(stored.seats(), [&](const auto* each) { read_version_1_seat(*each); });
    for_each_in(stored.barred(), [&](const auto* identifier) {
      MatchBan& ban = roster_state_.admission.bans.emplace_back();
      ban.identifiers.push_back(text(identifier));
      ban.message = "You were kicked from this match.";
    });
    return valid_ ? std::optional(std::move(roster_state_)) : std::nullopt;
  }

 private:
  // A string takes at least this in a record, besides its characters.
  static constexpr std::size_t kStringOverhead = 4;

  std::string text(const flatbuffers::String* stored) {
    if (stored == nullptr) return {};
    const std::size_t bytes = stored->size() + kStringOverhead;
    valid_ = valid_ && bytes <= budget_;
    if (!valid_) return {};
    budget_ -= bytes;
    return stored->str();
  }

  void read_participant(const stored::Participant& each) {
    valid_ = valid_ && each.status() <= stored::Status::MAX;
    add({{text(each.name()), each.colour(), text(each.token_digest()), text(each.key_digest()),
          text(each.account()), text(each.network()), each.name_is_fixed()},
         each.id(),
         static_cast<Status>(each.status()),
         each.seat(),
         each.has_played()});
  }

  // Each seat's holder becomes the participant of that number.
  void read_version_1_seat(const stored::Seat& seat) {
    const std::size_t place = roster_state_.participants.size();
    valid_ = valid_ && place < game::kMaxSeats;
    Participant holder{{.name = text(seat.name()),
                        .colour = seat.colour(),
                        .token_digest = text(seat.token_digest()),
                        .account = text(seat.account()),
                        .network = text(seat.network())}};
    holder.name_is_fixed = !holder.account.empty();
    holder.id = roster_state_.admission.last_id = static_cast<ParticipantId>(place + 1);
    holder.status = holder.token_digest.empty() ? Status::kicked : Status::seated;
    holder.seat = static_cast<PlayerId>(place);
    holder.has_played = true;
    roster_state_.admission.opener_id = 1;
    add(std::move(holder));
  }

  void add(Participant participant) {
    std::vector<Participant>& all = roster_state_.participants;
    const ParticipantId previous = all.empty() ? kNobody : all.back().id;
    valid_ =
        valid_ && participant.id > previous && participant.id <= roster_state_.admission.last_id;
    if (participant.is_seated()) {
      valid_ = valid_ && participant.seat < taken_.size() && !taken_[participant.seat];
      if (valid_) taken_.set(participant.seat);
    }
    if (valid_) all.push_back(std::move(participant));
  }

  void read_ban(const stored::MatchBan& stored) {
    if (!valid_) return;
    MatchBan& ban = roster_state_.admission.bans.emplace_back(
        MatchBan{.farewell = stored.farewell(), .message = text(stored.message())});
    for_each_in(stored.identifiers(),
                [&](const auto* identifier) { ban.identifiers.push_back(text(identifier)); });
  }

  RosterState roster_state_;
  std::size_t budget_;
  std::bitset<game::kMaxSeats> taken_;
  bool valid_ = true;
};

}  // namespace

flatbuffers::Offset<stored::RosterState> write_roster_state(Builder& builder,
                                                            const RosterState& roster_state) {
  const Admission& admission = roster_state.admission;
  std::vector<flatbuffers::Offset<stored::Participant>> participants;
  participants.reserve(roster_state.participants.size());
  for (const Participant& each : roster_state.participants) {
    participants.push_back(write_participant(builder, each));
  }
  std::vector<flatbuffers::Offset<stored::MatchBan>> bans;
  bans.reserve(admission.bans.size());
  for (const MatchBan& ban : admission.bans) bans.push_back(write_ban(builder, ban));
  std::vector<stored::LastSequence> sequences;
  sequences.reserve(roster_state.last_sequences.size());
  for (const auto& [id, sequence] : roster_state.last_sequences)
    sequences.emplace_back(id, sequence);
  return stored::CreateRosterStateDirect(
      builder, /*seats=*/nullptr, /*barred=*/nullptr, roster_state.paused,
      roster_state.opener.c_str(), roster_state.rematch_id.c_str(), &participants, &bans,
      admission.locked, admission.last_id, admission.opener_identifier.c_str(), admission.opener_id,
      &sequences);
}

std::optional<RosterState> read_roster_state(const stored::RosterState& stored,
                                             std::size_t record_bytes) {
  return RosterStateReader(record_bytes).read(stored);
}

}  // namespace redoubt::store
