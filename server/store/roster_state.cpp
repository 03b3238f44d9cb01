#include "server/store/roster_state.hpp"

#include <bitset>
#include <utility>

#include "protocol/journal_generated.h"
#include "server/games/defense/rules.hpp"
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

flatbuffers::Offset<stored::Bar> write_bar(Builder& builder, const Bar& bar) {
  const auto marks = builder.CreateVectorOfStrings(bar.marks);
  return stored::CreateBar(builder, marks, bar.farewell, builder.CreateString(bar.message));
}

// Any number of fields can share one string or list in a record, but each gets a copy of it. So
// this stops copying once it has copied more than the record could hold.
class CompanyReader {
 public:
  explicit CompanyReader(std::size_t record_bytes) : budget_(record_bytes) {}

  std::optional<Company> read(const stored::Company& stored) {
    company_.paused = stored.paused();
    company_.opener = text(stored.opener());
    company_.rematch_id = text(stored.rematch_id());
    company_.admission = {.locked = stored.locked(),
                          .last_id = stored.last_participant(),
                          .opener_mark = text(stored.opener_mark()),
                          .opener_id = stored.opener_id()};
    for_each_in(stored.participants(), [&](const auto* each) { read_participant(*each); });
    for_each_in(stored.bars(), [&](const auto* each) { read_bar(*each); });
    for_each_in(stored.last_sequences(), [&](const stored::LastSequence* each) {
      company_.last_sequences[each->participant()] = each->sequence();
    });
    for_each_in(stored.seats(), [&](const auto* each) { read_version_1_seat(*each); });
    for_each_in(stored.barred(), [&](const auto* mark) {
      company_.admission.bars.push_back(
          {.marks = {text(mark)}, .message = "You were kicked from this match."});
    });
    return sound_ ? std::optional(std::move(company_)) : std::nullopt;
  }

 private:
  // A string takes at least this in a record, besides its characters.
  static constexpr std::size_t kStringOverhead = 4;

  std::string text(const flatbuffers::String* stored) {
    if (stored == nullptr) return {};
    const std::size_t bytes = stored->size() + kStringOverhead;
    sound_ = sound_ && bytes <= budget_;
    if (!sound_) return {};
    budget_ -= bytes;
    return stored->str();
  }

  void read_participant(const stored::Participant& each) {
    sound_ = sound_ && each.status() <= stored::Status::MAX;
    add({{text(each.name()), each.colour(), text(each.token_digest()), text(each.key_digest()),
          text(each.account()), text(each.network()), each.name_is_fixed()},
         each.id(),
         static_cast<Status>(each.status()),
         each.seat(),
         each.has_played()});
  }

  // Each seat's holder becomes the participant of that number.
  void read_version_1_seat(const stored::Seat& seat) {
    const std::size_t place = company_.participants.size();
    sound_ = sound_ && place < defense::kMaxPlayers;
    Participant holder{{.name = text(seat.name()),
                        .colour = seat.colour(),
                        .token_digest = text(seat.token_digest()),
                        .account = text(seat.account()),
                        .network = text(seat.network())}};
    holder.name_is_fixed = !holder.account.empty();
    holder.id = company_.admission.last_id = static_cast<ParticipantId>(place + 1);
    holder.status = holder.token_digest.empty() ? Status::kicked : Status::seated;
    holder.seat = static_cast<PlayerId>(place);
    holder.has_played = true;
    company_.admission.opener_id = 1;
    add(std::move(holder));
  }

  void add(Participant participant) {
    std::vector<Participant>& all = company_.participants;
    const ParticipantId previous = all.empty() ? kNobody : all.back().id;
    sound_ = sound_ && participant.id > previous && participant.id <= company_.admission.last_id;
    if (participant.is_seated()) {
      sound_ = sound_ && participant.seat < taken_.size() && !taken_[participant.seat];
      if (sound_) taken_.set(participant.seat);
    }
    if (sound_) all.push_back(std::move(participant));
  }

  void read_bar(const stored::Bar& stored) {
    if (!sound_) return;
    Bar& bar = company_.admission.bars.emplace_back(
        Bar{.farewell = stored.farewell(), .message = text(stored.message())});
    for_each_in(stored.marks(), [&](const auto* mark) { bar.marks.push_back(text(mark)); });
  }

  Company company_;
  std::size_t budget_;
  std::bitset<defense::kMaxPlayers> taken_;
  bool sound_ = true;
};

}  // namespace

flatbuffers::Offset<stored::Company> write_company(Builder& builder, const Company& company) {
  const Admission& admission = company.admission;
  std::vector<flatbuffers::Offset<stored::Participant>> participants;
  participants.reserve(company.participants.size());
  for (const Participant& each : company.participants) {
    participants.push_back(write_participant(builder, each));
  }
  std::vector<flatbuffers::Offset<stored::Bar>> bars;
  bars.reserve(admission.bars.size());
  for (const Bar& bar : admission.bars) bars.push_back(write_bar(builder, bar));
  std::vector<stored::LastSequence> sequences;
  sequences.reserve(company.last_sequences.size());
  for (const auto& [id, sequence] : company.last_sequences) sequences.emplace_back(id, sequence);
  return stored::CreateCompanyDirect(
      builder, /*seats=*/nullptr, /*barred=*/nullptr, company.paused, company.opener.c_str(),
      company.rematch_id.c_str(), &participants, &bars, admission.locked, admission.last_id,
      admission.opener_mark.c_str(), admission.opener_id, &sequences);
}

std::optional<Company> read_company(const stored::Company& stored, std::size_t record_bytes) {
  return CompanyReader(record_bytes).read(stored);
}

}  // namespace redoubt::store
